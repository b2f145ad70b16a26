"""A mask for one photo."""

import torch

from suffice.data.sample import Sample
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker


def with_mask(sample: Sample, options: MaskOptions, device: torch.device) -> Sample:
    """The sample with a model-made mask. What the detector cannot name becomes numbered regions."""
    return Masker(options, device, 1, numbered=True)(sample)
