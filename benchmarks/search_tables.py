"""Queries, recall and precision of each search, on tables that hold the score of every subset.

    python -m benchmarks.search_tables TABLES [--half tuning|held-out|all] [--peers]

TABLES is a folder of FAMILY.npz files with `images`, and `scores_i` and `areas_i` for each table i. Tables whose
blank suffices are left out. Of the rest, in file order, the even ones are the tuning half.
"""

import argparse
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from suffice.records.settings import Settings
from suffice.search.subsets import members
from suffice.search.sufficient import answer, sufficient_sets

HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}


@dataclass(frozen=True)
class Table:
    family: str
    scores: np.ndarray
    areas: np.ndarray
    minimal: set[frozenset[int]]


def minimal_sets(scores, tau=0.95):
    """By brute force: the sufficient sets with no sufficient proper subset."""
    sufficient = scores >= tau * scores[-1]
    above = np.zeros_like(sufficient)
    for j in range(len(scores).bit_length() - 1):
        above.reshape(-1, 2, 1 << j)[:, 1] |= (sufficient | above).reshape(-1, 2, 1 << j)[:, 0]
    return {frozenset(members(subset)) for subset in np.flatnonzero(sufficient & ~above).tolist()}


def load_tables(folder):
    tables = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            for i in range(len(arrays["images"])):
                scores = arrays[f"scores_{i}"].astype(float)
                tables.append(Table(path.stem, scores, arrays[f"areas_{i}"], minimal_sets(scores)))
    return [table for table in tables if frozenset() not in table.minimal]


def search(table, *, line_20=True, **settings):
    return answer(sufficient_sets(table.areas, Settings(**settings), line_20=line_20), lambda s: table.scores[s])


def peer(method, table):
    k = len(table.areas)
    return method(lambda kept: table.scores[kept @ (1 << np.arange(k))], k)


def measure(tables, run):
    start = time.process_time()
    results = [run(table) for table in tables]
    seconds = time.process_time() - start
    right = np.array([len(table.minimal & set(result.sets)) for table, result in zip(tables, results, strict=True)])
    true = np.array([len(table.minimal) for table in tables])
    queries = sum(result.queries for result in results)
    return {
        "queries": queries / len(tables),
        "recall": (right / true).mean(),
        "share": right.sum() / true.sum(),
        "precision": right.sum() / sum(len(result.sets) for result in results),
        "ms": 1000 * seconds / queries,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--peers", action="store_true", help="also run Captum's Shapley sampling and LIME")
    arguments = parser.parse_args()
    tables = load_tables(arguments.tables)[HALVES[arguments.half]]
    prose = partial(search, search="beam", line_20=False)
    width_10 = partial(prose, beam_width=10)
    runs = {
        "guided": search,
        "Algorithm 1, width 10": width_10,
        "Algorithm 1, width 3": prose,
        "Algorithm 1, width 3, 5 successors": partial(prose, successors=5),
    }
    if all(len(table.areas) <= 16 for table in tables):
        runs["exact"] = partial(search, search="exact")
    if arguments.peers:
        from benchmarks.peers import lime, shapley

        runs |= {"Captum Shapley sampling": partial(peer, shapley), "Captum LIME": partial(peer, lime)}

    row = "{queries:.1f} | {recall:.3f} | {share:.3f} | {precision:.3f}"
    print(f"{len(tables)} tables\n\n| Search | Queries | Recall | All sets | Precision | Own ms per query |")
    print("|---" * 6 + "|")
    for name, run in runs.items():
        print(f"| {name} | {row} | {{ms:.3f}} |".format(**measure(tables, run)))
    print("\n| Family | Tables | Queries | Recall | All sets | Precision | Width 10: queries | Width 10: recall |")
    print("|---" * 8 + "|")
    for family in sorted({table.family for table in tables}):
        chosen = [table for table in tables if table.family == family]
        ours, beam = row.format(**measure(chosen, search)), measure(chosen, width_10)
        print(f"| {family} | {len(chosen)} | {ours} | {beam['queries']:.1f} | {beam['recall']:.3f} |")


if __name__ == "__main__":
    main()
