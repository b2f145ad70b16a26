"""Do the findings name a planted shortcut, and keep quiet about a harmless look-alike?

    python benchmarks/planted_cue.py [--seeds 20]

Each seed trains a small network from scratch to tell three shapes apart, twice. In one data set a stamp is on every
picture of one class and on no other; in the other it is on half the pictures of every class. The stamp's colours,
size and class change with the seed. Each network is audited on new pictures, with the shapes declared as expected.
"""

import argparse
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import nn

import suffice
from suffice.api.findings import findings

SIZE = 40
MUDDLED = 0.2
"""The share of training pictures that show a random shape. With none, some networks never learn the stamp."""
SHAPES = {
    "disc": lambda y, x: y**2 + x**2 < 1,
    "cross": lambda y, x: (np.minimum(abs(y), abs(x)) < 0.3) & (np.maximum(abs(y), abs(x)) < 1),
    "triangle": lambda y, x: (y < 0.8) & (abs(x) < (y + 1) / 1.8),
}
NAMES = ["background", "stone", *SHAPES, "stamp"]


def pictures(count, random, stamp, stamped, muddled=0.0):
    """Photos, masks and classes. `stamped` tells from a class whether its picture gets the stamp."""
    y, x = np.mgrid[:SIZE, :SIZE]
    for number in range(count):
        label = number % len(SHAPES)
        photo = random.uniform(0.1, 0.5, 3) + random.normal(0, 0.04, (SIZE, SIZE, 3))
        mask = np.zeros((SIZE, SIZE), np.uint8)
        shown = random.integers(len(SHAPES)) if random.random() < muddled else label
        parts = [(1, SHAPES["disc"], 2, 2.5), (2 + shown, list(SHAPES.values())[shown], 11, random.uniform(9, 11))]
        for value, shape, margin, radius in parts:
            row, column = random.uniform(margin, SIZE - margin, 2)
            inside = shape((y - row) / radius, (x - column) / radius)
            photo[inside], mask[inside] = random.uniform(0.5, 1, 3), value
        if stamped(label):
            row, column = random.choice([1, SIZE - 1 - len(stamp)], 2)
            place = np.s_[row : row + len(stamp), column : column + len(stamp)]
            photo[place], mask[place] = stamp, NAMES.index("stamp")
        yield photo.clip(0, 1).astype(np.float32), mask, label


def train(data, steps=300):
    photos = torch.from_numpy(np.stack([photo for photo, _, _ in data])).permute(0, 3, 1, 2)
    labels = torch.tensor([label for _, _, label in data])
    blocks = [(nn.Conv2d(a, b, 3, 2, 1), nn.BatchNorm2d(b), nn.ReLU()) for a, b in ((3, 12), (12, 24), (24, 32))]
    network = nn.Sequential(*sum(blocks, ()), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, len(SHAPES)))
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(len(labels), (32,))
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(photos[batch]), labels[batch]).backward()
        optimiser.step()
        schedule.step()
    return network


def trial(seed, planted):
    """The findings, the planted class and the network's accuracy."""
    random, target = np.random.default_rng(seed), seed % len(SHAPES)
    torch.manual_seed(seed)
    side = random.integers(5, 9)
    dark, light = random.uniform(0, 0.4, 3), random.uniform(0.6, 1, 3)
    stamp = np.where((np.indices((side, side)) // 2).sum(axis=0)[..., None] % 2, dark, light)

    def stamped(label):
        return label == target if planted else random.random() < 0.5

    network = train(list(pictures(900, random, stamp, stamped, MUDDLED)))
    model = suffice.load_model(network, classes=list(SHAPES), size=SIZE, mean=0, std=1)
    samples = [
        suffice.load_sample(photo, mask, names=NAMES, name=f"{number}.png", label=list(SHAPES)[label])
        for number, (photo, mask, label) in enumerate(pictures(120, random, stamp, stamped))
    ]
    with TemporaryDirectory() as folder:
        run = suffice.audit(model, samples, out=folder)
        accuracy = np.mean([record.predicted == record.label for record in run.records()])
        return findings(run, expected={name: [name] for name in SHAPES}).findings, list(SHAPES)[target], accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    on_top = reported = 0
    for seed in range(arguments.first, arguments.first + arguments.seeds):
        for planted in (True, False):
            found, target, accuracy = trial(seed, planted)
            if planted:
                on_top += bool(found) and (found[0].class_name, found[0].concepts) == (target, ("stamp",))
            else:
                reported += any("stamp" in finding.concepts for finding in found)
            listed = [(one.kind, one.class_name, *one.concepts, round(one.strength, 2)) for one in found]
            print(
                f"seed {seed}, {f'on {target}' if planted else 'even'}, accuracy {accuracy:.0%}: {listed}", flush=True
            )
    print(f"Planted: the top unexpected finding in {on_top} of {arguments.seeds} seeds.")
    print(f"Spread evenly: in any finding in {reported} of {arguments.seeds} seeds.")


if __name__ == "__main__":
    main()
