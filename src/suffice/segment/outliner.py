"""Segment Anything, run on a smaller input than it was made for."""

from typing import Any

import torch
from PIL import Image
from torch.nn.functional import interpolate

from suffice.segment.networks import Fast, pretrained, squashed

SIDE = 448
"""Exactly 2 × 2 of the encoder's windows. Its own 1024 takes ten times as long, for outlines little better."""
_PROMPTS_AT_ONCE = 16


class Outliner:
    """Encodes a picture once, then outlines what any number of boxes or points show. Coordinates run from 0 to 1."""

    def __init__(self, name: str, device: torch.device, photos: int) -> None:
        from transformers import SamModel

        self._model = pretrained(SamModel, name, device)
        _shrink(self._model)
        # The half-precision form ends in float32, so the neck that follows is kept out of it.
        encoder = self._model.vision_encoder
        neck, encoder.neck = encoder.neck, torch.nn.Identity()
        self._encoder = Fast(encoder, lambda output: neck(output.last_hidden_state.float()), photos)

    def encode(self, picture: Image.Image) -> torch.Tensor:
        return self._encoder(squashed(picture, SIDE))

    def in_boxes(self, encoded: torch.Tensor, boxes: torch.Tensor) -> torch.Tensor:
        """(n, rows, columns) logits of the object in each (left, top, right, bottom) box."""
        return self._decode(encoded, "input_boxes", boxes, several=False)[0]

    def at_points(self, encoded: torch.Tensor, points: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Three outlines for each (x, y) point, such as a whole and its parts: their logits and predicted IoU."""
        return self._decode(encoded, "input_points", points[:, None], several=True)

    @torch.no_grad()
    def _decode(
        self, encoded: torch.Tensor, kind: str, prompts: torch.Tensor, *, several: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        outputs = [
            self._model(image_embeddings=encoded, multimask_output=several, **{kind: batch[None] * SIDE})
            for batch in prompts.to(encoded.device).split(_PROMPTS_AT_ONCE)
        ]
        logits = torch.cat([output.pred_masks.flatten(0, 2) for output in outputs])
        return logits.cpu(), torch.cat([output.iou_scores.flatten() for output in outputs]).cpu()


def _shrink(model: Any) -> None:
    """Make the model take `SIDE` pixels. Its relative positions adapt by themselves; the absolute ones are resized."""
    encoder, prompts = model.vision_encoder, model.prompt_encoder
    cells = SIDE // encoder.config.patch_size
    positions = interpolate(encoder.pos_embed.data.permute(0, 3, 1, 2), cells, mode="bicubic")
    encoder.pos_embed.data = positions.permute(0, 2, 3, 1).contiguous()
    encoder.patch_embed.image_size = SIDE, SIDE
    prompts.input_image_size, prompts.image_embedding_size = SIDE, (cells, cells)
    model.config.prompt_encoder_config.image_embedding_size = cells
