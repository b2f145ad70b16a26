"""How good are masks that are spread from examples, and how far do their rules agree with those of real masks?

    python benchmarks/unmasked_examples.py DATA WORK [--model MODEL --real RUN] [--examples 100] [--photos 400]

DATA has masks that people drew. The examples and the photos are disjoint, stratified samples of it. The photos' masks
are made from the examples and compared with the real ones. With a model, the photos are audited with those masks. RUN
is that model's audit of all DATA: it gives the settings, the rules of the same photos with real masks, and those of a
second sample, which show how far rules differ by sampling alone. Work in the folder WORK is reused.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

import suffice
from suffice.data.plan import plan
from suffice.records.mask_options import MaskOptions
from suffice.segment.many import with_masks

SHOWN_GAIN = 0.03


def named(sample):
    return np.array(sample.concepts)[sample.mask]


def mask_quality(real, made):
    right = labelled = 0
    found, true = [], []
    for a, b in zip(real, made, strict=True):
        people = named(a)
        right += ((people == named(b)) & (people != "background")).sum()
        labelled += (people != "background").sum()
        ours, theirs = set(b.concepts) - {"background"}, set(a.concepts) - {"background"}
        true += [name in theirs for name in ours]
        found += [name in ours for name in theirs]
    print(f"labelled pixels named right: {right / labelled:.1%} on {len(real)} photos")
    print(f"real concepts found: {np.mean(found):.0%}; made concepts that are real: {np.mean(true):.0%}")


def agreement(title, real, other):
    rows = []
    for name in real.classes.keys() & other.classes.keys():
        a, b = real.classes[name], other.classes[name]
        if a.clauses and b.clauses:
            theirs = {clause.concepts for clause in b.clauses}
            shown = [clause for clause in a.clauses if clause.gain >= SHOWN_GAIN]
            recovered = np.average([c.concepts in theirs for c in shown], weights=[c.gain for c in shown])
            core = len(set(a.core[:3]) & set(b.core[:3])) / len(a.core[:3])
            rows.append((a.clauses[0].concepts == b.clauses[0].concepts, a.core[0] in b.core[:3], core, recovered))
    first, needed, core, recovered = np.mean(rows, 0)
    print(
        f"{title}, {len(rows)} classes: same first clause {first:.0%}; most needed concept among the first three"
        f" {needed:.0%}; first three core concepts shared {core:.0%}; clauses recovered, by gain {recovered:.0%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--real")
    parser.add_argument("--examples", type=int, default=100)
    parser.add_argument("--photos", type=int, default=400)
    args = parser.parse_args()
    data = suffice.load_dataset(args.data)
    order = replace(data, entries=tuple(plan(data)))
    examples, rest = order[: args.examples], order[args.examples :]
    real, second = rest[: args.photos], rest[args.photos : 2 * args.photos]
    entries = with_masks(real.entries, args.work / "masks", MaskOptions(examples=examples), torch.device("cpu"))
    made = replace(real, entries=tuple(entries))
    mask_quality(real, made)
    if args.model:
        real_run = suffice.Run(args.real)
        run = suffice.audit(args.model, made, out=args.work / "run", **asdict(real_run.info.settings))
        records = {record.image: record for record in real_run.records()}
        rules = {
            key: suffice.learn_rules([records[entry.name] for entry in part.entries])
            for key, part in (("real", real), ("second", second))
        }
        rules["made"] = suffice.learn_rules(run)
        agreement("made masks, same photos", rules["real"], rules["made"])
        agreement("real masks, other photos", rules["real"], rules["second"])
        for key, found in rules.items():
            print(f"{key}: the rule list agrees with the model on {found.list.agreement}")


if __name__ == "__main__":
    main()
