"""Time a whole `suffice audit` against plain Algorithm 1 and Captum, on one seeded sample of a data set.

    python benchmarks/audit_speed.py DATA MODEL --images 40 [--seed 0] [--peers]

Each method runs in a fresh process. `command` is all of that process's time. `work` leaves out the imports and the
loading of the model, which all methods share; for the audit it includes choosing the engine, transplants, the run
store and the report. The baseline is the prose reading of Algorithm 1 in eager float32, with cached queries and one
batch per depth. It is given the product's own masking, so it too blurs once per image.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

import suffice
from suffice.data.plan import plan
from suffice.masking.blend import Blender
from suffice.masking.view import frame
from suffice.models import model as models
from suffice.search.sufficient import answer, sufficient_sets


def scorers(model, data, arguments):
    """For each sampled image: its name, its view, and a function from subsets to the predicted class's scores."""
    for entry in plan(data, seed=arguments.seed, limit=arguments.images):
        view = frame(entry.load(), model.preprocessing, suffice.Settings())
        blender, top = Blender(view, suffice.Settings()), []

        def score(subsets, blender=blender, top=top):
            table = model.scores(blender.pictures(subsets))
            top[:] = top or [table[0].argmax()]
            return table[:, top[0]].tolist()

        yield entry.name, view, score


def named(result, view):
    return result.queries, [[view.concepts[j] for j in sorted(subset)] for subset in result.sets]


def beam(width, model, data, arguments):
    settings, found = suffice.Settings(search="beam", beam_width=width), {}
    for name, view, score in scorers(model, data, arguments):
        found[name] = named(answer(sufficient_sets(view.areas, settings, line_20=False), score), view)
    return found


def peer(method, model, data, arguments):
    import peers

    found = {}
    for name, view, score in scorers(model, data, arguments):

        def batched(kept, score=score):
            subsets = [sum(1 << int(j) for j in np.flatnonzero(row)) for row in kept]
            return [value for start in range(0, len(subsets), 8) for value in score(subsets[start : start + 8])]

        found[name] = named(getattr(peers, method)(batched, len(view.concepts)), view)
    return found


def audit(model, data, arguments, **settings):
    with tempfile.TemporaryDirectory() as folder:
        run = suffice.audit(model, data, out=folder, limit=arguments.images, seed=arguments.seed, **settings)
        return {r.image: (r.queries, [list(found.concepts) for found in r.sufficient]) for r in run.records()}


METHODS = {"suffice audit": audit, "beam, width 3": partial(beam, 3), "beam, width 10": partial(beam, 10)}
PEERS = {
    "suffice audit --budget 150": partial(audit, budget=150),
    "Shapley sampling": partial(peer, "shapley"),
    "LIME": partial(peer, "lime"),
}


def measure(arguments):
    """Run one method in this process."""
    model, forward, call = suffice.load_model(arguments.model, device="cpu"), [], models.call

    def timed(*inputs):
        start = time.perf_counter()
        table = call(*inputs)
        forward.append(time.perf_counter() - start)
        return table

    models.call, data = timed, suffice.load_dataset(arguments.data)
    if arguments.most_concepts:
        small = (
            entry for entry in plan(data, seed=arguments.seed) if len(entry.load().concepts) <= arguments.most_concepts
        )
        data = replace(data, entries=tuple(islice(small, arguments.images)))
    start = time.perf_counter()
    found = (METHODS | PEERS)[arguments.only](model, data, arguments)
    work = time.perf_counter() - start
    outside = 1 - sum(forward) / work
    print(json.dumps({"work": work, "outside": outside, "found": found}))


def compare(arguments):
    results = {}
    for name in METHODS | (PEERS if arguments.peers else {}):
        start = time.perf_counter()
        child = subprocess.run([sys.executable, *sys.argv, "--only", name], stdout=subprocess.PIPE, check=True)
        results[name] = json.loads(child.stdout) | {"command": time.perf_counter() - start}
    ours = results["suffice audit"]
    pooled = {}
    for image in ours["found"]:
        sets = {frozenset(found) for result in results.values() for found in result["found"][image][1]}
        pooled[image] = {found for found in sets if not any(other < found for other in sets)}
    print("| Method | Queries | Pooled recall | Command | Work | Audit is faster by | Outside the network |")
    for name, result in results.items():
        queries = np.mean([count for count, _ in result["found"].values()])
        found = {image: set(map(frozenset, sets)) for image, (_, sets) in result["found"].items()}
        recall = np.mean([len(found[image] & sets) / len(sets) for image, sets in pooled.items() if any(sets)])
        ratios = f"{result['command'] / ours['command']:.1f}x ({result['work'] / ours['work']:.1f}x)"
        times = f"{result['command']:.1f} s | {result['work']:.1f} s"
        print(f"| {name} | {queries:.0f} | {recall:.2f} | {times} | {ratios} | {result['outside']:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("model")
    parser.add_argument("--images", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most-concepts", type=int, help="Pass over larger images, to keep a slow baseline short.")
    parser.add_argument("--peers", action="store_true", help="Also time a small budget, and Captum's methods.")
    parser.add_argument("--only", help=argparse.SUPPRESS)
    given = parser.parse_args()
    (measure if given.only else compare)(given)
