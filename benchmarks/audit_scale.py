"""Show that an audit's time per image and its memory do not grow with the number of images.

    python benchmarks/audit_scale.py [2000 20000]

The model is trivial, so all that is timed is the product: decoding, masking, search, the run store and the report.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import suffice

SIDE = 32


def draw(folder, count):
    """Photos of four stripes, each of a random colour and concept."""
    rng = np.random.default_rng(0)
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    (folder / "concepts.txt").write_text("\n".join(f"thing{index}" for index in range(12)))
    stripes = np.arange(SIDE).repeat(SIDE).reshape(SIDE, SIDE) * 4 // SIDE
    for index in range(count):
        Image.fromarray(rng.integers(0, 256, (4, 3), np.uint8)[stripes]).save(folder / f"images/{index}.png")
        Image.fromarray(rng.permutation(12).astype(np.uint8)[stripes]).save(folder / f"masks/{index}.png")


def measure(folder):
    model = suffice.load_model(lambda images: 20 * images.mean((1, 2)), size=SIDE, outputs="logits")
    start = time.perf_counter()
    count = suffice.audit(model, folder / "data", out=folder / "run", fill="zero").planned
    each, peak = (time.perf_counter() - start) / count, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"| {count:,} | {1000 * each:.1f} ms | {peak / 1024:.0f} MiB |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]))
    else:
        print("| Images | Time per image | Peak memory |", flush=True)
        for images in sys.argv[1:] or (2000, 20000):
            with tempfile.TemporaryDirectory() as scratch:
                draw(Path(scratch, "data"), int(images))
                subprocess.run([sys.executable, __file__, "--measure", scratch], check=True)
