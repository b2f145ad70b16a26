"""Time and memory of `suffice rules --json`, on given files and on 100,000 made-up records of 1,000 classes.

python benchmarks/rule_scale.py [RECORDS.jsonl ...]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

CONCEPTS = [f"concept_{number}" for number in range(3000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(CONCEPTS) + 1)))


def made_up(count, classes):
    """As in real scenes: about 11 concepts and 5 sets an image, a few concepts everywhere, most sets seen once."""
    random = Random(0)
    typical = [random.sample(CONCEPTS, 8) for _ in range(classes)]
    for number in range(count):
        which = random.randrange(classes)
        held = sorted({*random.sample(typical[which], 4), *random.choices(CONCEPTS, cum_weights=ZIPF, k=8)})
        drawn = {
            frozenset(random.sample(held, random.choice((1, 2, 3, 3, 4, 4)))) for _ in range(random.randint(1, 14))
        }
        minimal = sorted(sorted(one) for one in drawn if not any(other < one for other in drawn))
        yield {
            "image": f"{number}.jpg",
            "split": "support" if number % 5 else "validation",
            "label": f"class_{which}",
            "predicted": f"class_{which}",
            "score": 0.9,
            "blank_score": 0.01,
            "concepts": held,
            "sufficient": [{"concepts": one, "score": 0.9} for one in minimal],
            "queries": 60,
        }


def measure(path):
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "suffice", "rules", path, "--json"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"suffice rules failed on {path}")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{path.name}: {wall:.1f} s ({cpu:.1f} s of CPU), {usage.ru_maxrss / 1024:.0f} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="*")
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--classes", type=int, default=1000)
    arguments = parser.parse_args()
    for path in arguments.records:
        measure(path)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{arguments.images}-images-{arguments.classes}-classes.jsonl")
        with path.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in made_up(arguments.images, arguments.classes))
        measure(path)


if __name__ == "__main__":
    main()
