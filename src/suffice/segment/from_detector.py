"""Masks with no examples: a detector names objects, and Segment Anything outlines them."""

import numpy as np
import torch
from PIL import Image
from torchvision.ops import box_convert

from suffice.records.record import BACKGROUND
from suffice.segment import regions
from suffice.segment.labels import Labels, enlarged, size_of, without_specks
from suffice.segment.networks import Fast, pretrained, squashed
from suffice.segment.outliner import Outliner

DETECTOR = "facebook/detr-resnet-50"
OUTLINER = "facebook/sam-vit-base"
SIDE = 640
"""Finds as many objects as the 800 that DETR was trained at; 512 loses some."""
LEAST_CONFIDENCE = 0.9
"""High, since a wrong name misleads, while a missed object is still explained as a region."""
_NO_NAME = "N/A"
"""DETR's name for an id that is not in use."""


class FromDetector:
    """Objects get the detector's names. The rest is split by position, or into regions if `numbered`."""

    def __init__(self, device: torch.device, photos: int, *, numbered: bool) -> None:
        from transformers import DetrForObjectDetection

        detector = pretrained(DetrForObjectDetection, DETECTOR, device)
        self._detect = Fast(detector, lambda output: torch.cat([output.pred_boxes, output.logits], -1), photos)
        self._outliner, self._numbered = Outliner(OUTLINER, device, photos), numbered
        objects = {index: name for index, name in sorted(detector.config.id2label.items()) if name != _NO_NAME}
        self._classes = list(objects)
        self.names = [BACKGROUND, *objects.values(), *(regions.NUMBERED if numbered else regions.POSITIONS)]

    def __call__(self, picture: Image.Image) -> Labels:
        size = size_of(picture)
        boxes, classes = self._objects(picture)
        labels = np.zeros(size, np.int32)
        if len(boxes) or self._numbered:
            encoded = self._outliner.encode(picture)
        if len(boxes):
            outlines = self._outliner.in_boxes(encoded, boxes)
            # Largest first, so that the smaller of two overlapping objects wins, as it does in a data set.
            for index in (outlines > 0).sum((1, 2)).argsort(descending=True, stable=True):
                labels[(enlarged(outlines[index][None], size)[0] > 0).numpy()] = classes[index] + 1
            labels = without_specks(labels)
        free = labels == 0
        if not self._numbered:
            rest = regions.by_position(size)
        elif len(points := regions.points_on(free)):
            rest = regions.by_outline(free, *self._outliner.at_points(encoded, points))
        else:
            rest = np.zeros(size, np.int32)
        return without_specks(np.where(free, rest + len(self._classes) + 1, labels))

    def _objects(self, picture: Image.Image) -> tuple[torch.Tensor, torch.Tensor]:
        """The boxes of what the detector is sure of, from 0 to 1, and their indices among its named classes."""
        found = self._detect(squashed(picture, SIDE))[0].cpu()
        confidence, classes = found[:, 4:].softmax(-1)[:, self._classes].max(-1)
        sure = confidence >= LEAST_CONFIDENCE
        return box_convert(found[sure, :4], "cxcywh", "xyxy").clamp(0, 1), classes[sure]
