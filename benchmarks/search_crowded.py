"""The guided search against the width-10 beam on photos with too many concepts for a table. Takes minutes.

    python -m benchmarks.search_crowded DATA MODEL [--images 8] [--concepts 16]

The truth is unknown there, so a set stands if neither search queried a sufficient subset of it.
"""

import argparse
import time
from itertools import islice

import suffice
from suffice.data.plan import plan
from suffice.masking.blend import Blender
from suffice.masking.view import frame
from suffice.records.settings import Settings
from suffice.search.subsets import members, smallest
from suffice.search.sufficient import answer, sufficient_sets


def compare(model, view):
    blender, known = Blender(view, Settings(), model.device), {}
    target = model.scores(blender.pictures([view.full]))[0].argmax()

    def score(subsets):
        new = [subset for subset in subsets if subset not in known]
        for start in range(0, len(new), 16):
            batch = new[start : start + 16]
            known.update(zip(batch, model.scores(blender.pictures(batch))[:, target].tolist(), strict=True))
        return [known[subset] for subset in subsets]

    guided = answer(sufficient_sets(view.areas, Settings()), score)
    beam = answer(sufficient_sets(view.areas, Settings(search="beam", beam_width=10), line_20=False), score)
    start = time.process_time()
    answer(sufficient_sets(view.areas, Settings()), score)
    own = 1000 * (time.process_time() - start) / guided.queries
    sufficient = [subset for subset, value in known.items() if value >= 0.95 * known[view.full]]
    standing = {frozenset(members(subset)) for subset in smallest(sufficient)}
    cells = [f"{r.queries} | {len(standing & set(r.sets))} of {len(r.sets)}" for r in (guided, beam)]
    return f"| {len(view.areas)} | {cells[0]} | {own:.2f} | {cells[1]} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("model")
    parser.add_argument("--images", type=int, default=8)
    parser.add_argument("--concepts", type=int, default=16, help="the fewest that a photo may have")
    arguments = parser.parse_args()
    model = suffice.load_model(arguments.model)
    entries = plan(suffice.load_dataset(arguments.data))
    views = (frame(entry.load(), model.preprocessing, Settings()) for entry in entries)
    print("| Concepts | Guided: queries | Sets that stand | Own ms per query | Width 10: queries | Sets that stand |")
    print("|---" * 6 + "|")
    for view in islice((view for view in views if len(view.areas) >= arguments.concepts), arguments.images):
        print(compare(model, view), flush=True)


if __name__ == "__main__":
    main()
