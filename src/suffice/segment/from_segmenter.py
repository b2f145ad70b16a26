"""Masks from a transformers semantic or panoptic segmentation model, with its own class names."""

from typing import Any

import torch
from PIL import Image

from suffice.errors import ModelError
from suffice.models.hub import fetch
from suffice.records.record import BACKGROUND
from suffice.segment.labels import Labels, size_of, winners
from suffice.segment.networks import Fast, pretrained, unusable

UNCLAIMED = 0.25
"""The background's score against a panoptic model's segments: an even chance of the class times one of the pixel."""


class FromSegmenter:
    """Class `i` of the model is label `i + 1`, since a model's class 0 is a real one, such as ADE20K's `wall`."""

    def __init__(self, name: str, device: torch.device, photos: int) -> None:
        import transformers

        try:
            config = transformers.AutoConfig.from_pretrained(fetch(name), trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise unusable(name, error) from error
        if type(config) in transformers.MODEL_FOR_SEMANTIC_SEGMENTATION_MAPPING:
            kind, read = transformers.AutoModelForSemanticSegmentation, _pixel_scores
        elif type(config) in transformers.MODEL_FOR_UNIVERSAL_SEGMENTATION_MAPPING and config.model_type != "oneformer":
            kind, read = transformers.AutoModelForUniversalSegmentation, _segment_scores
        else:
            raise ModelError(
                f"{name} is a {config.model_type} model, which cannot be a --segmenter. Give a semantic or panoptic"
                " segmentation model that takes only a picture, such as SegFormer or Mask2Former."
            )
        self._network = Fast(pretrained(kind, name, device, safetensors_only=False), read, photos)
        try:
            self._processor = transformers.AutoImageProcessor.from_pretrained(fetch(name), trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise ModelError(f"{name} has no usable preprocessor_config.json. Save its image processor too.") from error
        self.names = [BACKGROUND, *(config.id2label[index] for index in range(config.num_labels))]

    def __call__(self, picture: Image.Image) -> Labels:
        # Some processors crop or pad, which would shift the mask. So they only choose the size, which the photo fills.
        height, width = self._processor(picture, return_tensors="pt")["pixel_values"].shape[2:]
        whole = picture.resize((width, height), Image.Resampling.BILINEAR)
        inputs = self._processor(whole, do_resize=False, do_center_crop=False, return_tensors="pt")["pixel_values"]
        scores = self._network(inputs)[0]
        if len(scores) == 1:  # One logit tells the model's one class from the background.
            scores = torch.cat([torch.zeros_like(scores), scores])
        return winners(scores, size_of(picture)) + (len(self.names) - len(scores))


def _pixel_scores(output: Any) -> torch.Tensor:
    logits: torch.Tensor = output.logits
    return logits


def _segment_scores(output: Any) -> torch.Tensor:
    """Scores of the background and of each class, summed over segments: instances of one name are one concept.

    The library's own panoptic step is not used, as it can give two classes one id when it fuses instances.
    """
    detr = "pred_masks" in output
    classes = output.logits if detr else output.class_queries_logits
    masks = output.pred_masks if detr else output.masks_queries_logits
    scores = torch.einsum("bqc,bqhw->bchw", classes.float().softmax(-1)[..., :-1], masks.float().sigmoid())
    return torch.cat([torch.full_like(scores[:, :1], UNCLAIMED), scores], 1)
