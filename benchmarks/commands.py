"""Time every command, start-up included, on a small and a large input.

    python benchmarks/commands.py PHOTOS

Small is the demo: 180 drawings of about 5 concepts and its own network. Large is four of PHOTOS, enlarged to 12
megapixels and cut into 60 concepts each, with the 1,000-class timm/resnet18.a1_in1k.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

SIZE = (4000, 3000)
CONCEPTS = 60


def enlarge(photos, folder):
    rng = np.random.default_rng(0)
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    (folder / "concepts.txt").write_text("\n".join(f"part {index}" for index in range(CONCEPTS)))
    grid = np.stack(np.mgrid[:300, :400], -1)[:, :, None]
    for index, photo in enumerate(sorted(photos.rglob("*.jpg"))[:4]):
        Image.open(photo).convert("RGB").resize(SIZE).save(folder / f"images/{index}.jpg", quality=92)
        cells = np.linalg.norm(grid - rng.uniform((20, 70), (280, 330), (CONCEPTS, 2)), axis=-1).argmin(-1)
        Image.fromarray(cells.astype(np.uint8)).resize(SIZE, Image.Resampling.NEAREST).save(
            folder / f"masks/{index}.png"
        )


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "suffice", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - start:.2f} s"


def commands(data, model, run):
    photo = min((data / "images").iterdir())
    one = [photo, "--mask", data / f"masks/{photo.stem}.png", "--names", data / "concepts.txt", "--model", model]
    return {
        "inspect": seconds("inspect", data),
        "explain": seconds("explain", *one),
        "explain --out why.png": seconds("explain", *one, "--out", run.with_suffix(".png")),
        "audit": seconds("audit", data, "--model", model, "--out", run),
        "audit, with nothing left to do": seconds("audit", data, "--model", model, "--out", run),
        **{name: seconds(name, run) for name in ("rules", "findings", "report", "export", "verify")},
        "compare": seconds("compare", run, run),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        print(f"--help: {seconds('--help')}; demo: {seconds('demo', '--out', work / 'demo')}")
        enlarge(Path(sys.argv[1]), work / "large")
        small = commands(work / "demo/data", work / "demo/model", work / "small-run")
        large = commands(work / "large", "timm/resnet18.a1_in1k", work / "large-run")
    print("| Command | Small | Large |", *(f"| `{name}` | {small[name]} | {large[name]} |" for name in small), sep="\n")
