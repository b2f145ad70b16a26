"""Time to open large data sets and to load large photos, all generated here.

python benchmarks/data_speed.py [--images 100000]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from suffice.data.load import load_dataset
from suffice.data.plan import plan

SHAPES_PER_IMAGE = 7
"""As in COCO's train2017."""
LARGE = (4000, 3000)
SHAPES_ON_LARGE = 40


def polygons(count, size):
    """Star-shaped outlines of 25 points."""
    random = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 25, endpoint=False)
    for _ in range(count):
        radii = random.uniform(0.02, 0.2) * random.uniform(0.6, 1, (25, 1))
        points = random.uniform(0.2, 0.8, 2) + radii * np.column_stack([np.cos(angles), np.sin(angles)])
        yield np.round(points * size, 2).ravel().tolist()


def write_coco(folder, names, size, shapes):
    outlines = [json.dumps([outline]) for outline in polygons(1000, size)]
    images = [{"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(names)]
    categories = [{"id": n, "name": f"thing {n}"} for n in range(80)]
    with (folder / "annotations.json").open("w") as file:
        file.write(json.dumps({"images": images, "categories": categories})[:-1] + ', "annotations": [')
        for n in range(len(names) * shapes):
            file.write(
                f'{"," * bool(n)}{{"id": {n}, "image_id": {n % len(names)}, "category_id": {n % 80}, "iscrowd": 0,'
                f' "area": 702.1, "bbox": [47.3, 39.5, 38.6, 28.6], "segmentation": {outlines[n % 1000]}}}'
            )
        file.write("]}")


def write_data(folder, count, size, shapes):
    """One folder in two formats. Its files are links to a few, to be quick to make."""
    random = np.random.default_rng(0)
    photo = Image.fromarray(random.integers(0, 256, (size[1] // 8, size[0] // 8, 3), np.uint8)).resize(size)
    mask = Image.new("L", size)
    for value, outline in enumerate(polygons(shapes, size), 1):
        ImageDraw.Draw(mask).polygon(outline, fill=value)
    for kind, suffix, picture in (("images", "jpg", photo), ("masks", "png", mask)):
        (folder / kind).mkdir(parents=True)
        for n in range(count):
            if n % 1000:
                os.link(folder / kind / f"{n - n % 1000}.{suffix}", folder / kind / f"{n}.{suffix}")
            else:
                picture.save(folder / kind / f"{n}.{suffix}")
    (folder / "labels.csv").write_text("image,label\n" + "".join(f"{n}.jpg,class {n % 10}\n" for n in range(count)))
    write_coco(folder, [f"{n}.jpg" for n in range(count)], size, shapes)


def measure(folder, format):
    start = time.perf_counter()
    data = load_dataset(folder, format=format)
    opened = time.perf_counter()
    entries = plan(data)
    planned = time.perf_counter()
    loads = []
    for entry in entries[:20]:
        before = time.perf_counter()
        height, width = entry.load().mask.shape
        loads.append(time.perf_counter() - before)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(
        f"| {format} | {len(data):,} of {width}×{height} | {opened - start:.2f} s | {planned - opened:.2f} s"
        f" | {np.median(loads) * 1000:.0f} ms | {peak:,.0f} MiB |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(*arguments.measure)
        return
    print(
        "| Format | Photos | Open | Split and order | Load one | Peak memory |\n|---|---|---|---|---|---|", flush=True
    )
    for count, size, shapes in ((arguments.images, (640, 480), SHAPES_PER_IMAGE), (9, LARGE, SHAPES_ON_LARGE)):
        with tempfile.TemporaryDirectory() as folder:
            write_data(Path(folder), count, size, shapes)
            for format in ("coco", "masks"):
                # A process each, so that peak memory is that of one data set.
                subprocess.run([sys.executable, __file__, "--measure", folder, format], check=True)
            print(f"COCO file: {Path(folder, 'annotations.json').stat().st_size / 2**20:.1f} MiB", file=sys.stderr)


if __name__ == "__main__":
    main()
