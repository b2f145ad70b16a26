"""Seconds per photo for each way to make masks.

    python benchmarks/unmasked_time.py DATA

DATA has about ten ordinary photos with masks; three of them serve as the examples. Each figure is the median over the
other photos, decoding included, in the form that a long job would choose. The segmenter has the shape and input of
SegFormer-B0 for ADE20K, with random weights.
"""

import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import torch

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker


def seconds(step):
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def measure(title, options, data, *, photos=1000, numbered=False):
    masker = Masker(options, torch.device("cpu"), photos, numbered=numbered)
    first, *rest = (seconds(lambda entry=entry: masker(entry.load())) for entry in data.entries)
    print(f"{title}: {median(rest):.2f} s a photo; the first, with loading, {first:.1f} s", flush=True)


def main():
    from transformers import SegformerConfig, SegformerForSemanticSegmentation, SegformerImageProcessor

    data = suffice.load_dataset(sys.argv[1])
    measure("detector, audit", MaskOptions(), data[:8])
    measure("detector, one photo", MaskOptions(), data[:4], photos=1, numbered=True)
    measure("examples", MaskOptions(examples=data[:3]), data[3:10])
    with TemporaryDirectory() as folder:
        SegformerForSemanticSegmentation(SegformerConfig(num_labels=150)).save_pretrained(folder)
        SegformerImageProcessor().save_pretrained(folder)
        measure("segmenter", MaskOptions(segmenter=folder), data[:6])


if __name__ == "__main__":
    main()
