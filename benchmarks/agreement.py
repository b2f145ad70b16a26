"""Compare a run's sufficient sets with another implementation's records of the same photos.

    python benchmarks/agreement.py RUN RECORDS.jsonl

Each set that only one side has is put down to the first cause that fits it.
"""

import sys
from collections import Counter
from pathlib import Path

import suffice
from suffice.records.jsonl import read_records

NEAR = 0.01


def cause(name, mine, theirs, tau):
    ours, others = ({frozenset(s.concepts): s.score / r.score for s in r.sufficient} for r in (mine, theirs))
    ratios = ours | others
    if mine.grown:
        return "the image has a grown concept"
    if any(
        ratio < tau + NEAR for found, ratio in ratios.items() if found <= name and (found in ours) != (found in others)
    ):
        return "it, or a subset, is within 0.01 of the threshold"
    if name not in ours and len(name) > 2:
        return "only they report it, with three or more concepts (line 20, or the beam's path)"
    return "other (the beam's path)"


if __name__ == "__main__":
    run, reference = suffice.Run(sys.argv[1]), {record.image: record for record in read_records(Path(sys.argv[2]))}
    counts, causes, gap = Counter(), Counter(), 0.0
    for record in run.records():
        other = reference[record.image]
        first, second = ({frozenset(s.concepts) for s in r.sufficient} for r in (record, other))
        counts.update(images=1, same_class=record.predicted == other.predicted, same_sets=first == second)
        counts.update(our_sets=len(first), their_sets=len(second), shared_sets=len(first & second))
        causes.update(cause(name, record, other, run.info.settings.tau) for name in first ^ second)
        gap = max(gap, abs(record.score - other.score))
    print(dict(counts), f"largest difference of a full image's score: {gap:.1e}", *causes.most_common(), sep="\n")
