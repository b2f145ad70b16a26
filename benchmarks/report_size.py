"""Size, build time and opening time of the reports of given runs, and of 100,000 made-up images of 1,000 classes.

python benchmarks/report_size.py [RUN ...]

Needs Chromium on the PATH. The runs' own reports are left as they are.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from rule_scale import made_up

from suffice.records.record import Record
from suffice.records.run import Preview, RunInfo
from suffice.records.settings import Settings
from suffice.records.writer import Explained, writing

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def made_up_preview():
    """224 pixels of coloured blotches, which compress about as a photo does, and four concepts."""
    photo, mask = BytesIO(), BytesIO()
    blotches = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    Image.fromarray(blotches).resize((224, 224)).save(photo, "JPEG", quality=60)
    Image.fromarray(blotches[:8, :8, 0] % 4).resize((224, 224), Image.Resampling.NEAREST).save(mask, "PNG")
    return Preview(photo.getvalue(), mask.getvalue())


def write_made_up_run(folder, images, classes):
    names = [f"class_{number}" for number in range(classes)]
    info = RunInfo(Settings(), "made up", names, {}, "made up", "masks", images, 0, None, {}, "2025-01-01")
    preview = made_up_preview()
    with writing(folder, info) as writer:
        # A run that is thrown away need not survive a crash, and 100,000 commits would take minutes.
        writer._database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")
        writer.plan([f"{number}.jpg" for number in range(images)])
        for values in made_up(images, classes):
            writer.save(Explained(Record.from_json(values), values["image"], preview))
        writer.note("finished", True)


def build(run, out):
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "suffice", "report", run, "--out", out], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"suffice report failed on {run}")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{out.stat().st_size / 1e6:.1f} MB, built in {wall:.1f} s ({cpu:.1f} s of CPU, {usage.ru_maxrss >> 10} MiB)"


def open_report(browser, path):
    """Usable means that the script has run and the first picture is painted."""
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.as_uri(), wait_until="domcontentloaded")
    page.wait_for_function("() => document.querySelector('.current canvas:not([aria-busy])')", polling=20)
    usable = time.perf_counter()
    page.evaluate("location.hash = 'images'")
    page.wait_for_function("() => document.querySelector('#grid canvas:not([aria-busy])')", polling=20)
    browsing = time.perf_counter()
    held = page.inner_text("#tally")
    page.close()
    return f"usable in {usable - start:.1f} s; its browser of {held} opens in {browsing - usable:.1f} s more"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="*")
    parser.add_argument("--images", type=int, default=100_000, help="of the made-up run; 0 leaves it out")
    parser.add_argument("--classes", type=int, default=1000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        runs, out = arguments.runs, Path(folder, "report.html")
        if arguments.images:
            runs.append(Path(folder, f"{arguments.images}-images-{arguments.classes}-classes"))
            write_made_up_run(runs[-1], arguments.images, arguments.classes)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, "--no-first-run"])
        for run in runs:
            print(f"{run.name}: {build(run, out)}; {open_report(browser, out)}", flush=True)


if __name__ == "__main__":
    main()
