"""How close are the detector's masks to those that people drew?

    python benchmarks/unmasked_detector.py DATA [DATA ...]

Each DATA uses COCO's names. Only names that the detector knows are judged, pixel by pixel.
"""

import sys

import numpy as np
import torch

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker
from suffice.segment.regions import POSITIONS


def main():
    samples = [sample for path in sys.argv[1:] for sample in suffice.load_dataset(path)]
    masker = Masker(MaskOptions(), torch.device("cpu"), len(samples))
    objects = [name for name in masker.segmenter.names[1:] if name not in POSITIONS]
    numbers = {name: number for number, name in enumerate(objects, 1)}
    shares, overlaps = [], []
    for sample in samples:
        real, made = (np.array([numbers.get(c, 0) for c in s.concepts])[s.mask] for s in (sample, masker(sample)))
        shares.append([((real == made) & (real > 0)).mean(), (real > 0).mean(), (made > 0).mean()])
        for number in np.unique(real[real > 0]):
            overlaps.append(((real == number) & (made == number)).sum() / ((real == number) | (made == number)).sum())
    right, drawn, named = np.sum(shares, 0)
    found = [overlap for overlap in overlaps if overlap > 0]
    print(f"{len(samples)} photos: {right / drawn:.0%} of objects' pixels named right")
    print(f"{right / named:.0%} of named pixels are right")
    print(f"{len(found)} of {len(overlaps)} concepts found, with a mean IoU of {np.mean(found):.2f}")


if __name__ == "__main__":
    main()
