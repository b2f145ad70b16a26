"""Compare a run's sufficient sets with another implementation's records of the same photos.

    python benchmarks/agreement.py RUN RECORDS.jsonl

Each set that only one side has is put down to the first cause that fits it.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import suffice
from suffice.records.jsonl import read_records


def sufficient_queries(run, record, digest):
    """Every queried set of this image that suffices."""
    stored = json.loads(run.stored_scores(digest))
    scores = dict(stored["fast"]) | {subset: score for subset, score, _ in stored["exact"]}
    passing = [subset for subset, score in scores.items() if score >= run.info.settings.tau * record.score]
    return [{name for bit, name in enumerate(record.concepts) if subset >> bit & 1} for subset in passing]


def cause(found, record, sufficient):
    if record.grown:
        return "the image has a grown concept"
    return "a queried subset suffices (line 20)" if any(other < found for other in sufficient) else "other"


if __name__ == "__main__":
    run, reference = suffice.Run(sys.argv[1]), {record.image: record for record in read_records(Path(sys.argv[2]))}
    counts, causes, digests, gap = Counter(), Counter(), run.digests(), 0.0
    for record in run.records():
        other, sufficient = reference[record.image], sufficient_queries(run, record, digests[record.image])
        ours, theirs = ({frozenset(found.concepts) for found in side.sufficient} for side in (record, other))
        counts.update(images=1, same_class=int(record.predicted == other.predicted), same_sets=int(ours == theirs))
        counts.update(our_sets=len(ours), their_sets=len(theirs), shared_sets=len(ours & theirs))
        causes.update(cause(found, record, sufficient) for found in ours ^ theirs)
        gap = max(gap, abs(record.score - other.score))
    print(dict(counts), f"Largest difference of a full image's score: {gap:.1e}", *causes.most_common(), sep="\n")
