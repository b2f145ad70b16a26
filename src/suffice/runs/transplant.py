"""Transplants: paste a concept into photos of other classes, and see whether the prediction follows it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from suffice.data.sample import Sample
from suffice.errors import InputError, ModelError
from suffice.masking.view import View, frame
from suffice.models.engines import Runner
from suffice.records.record import Record
from suffice.records.settings import Settings
from suffice.runs.findings.reliance import judge
from suffice.runs.findings.suspects import Suspect, by_class, suspects

QUERY_SHARE = 0.03
"""Of the audit's own queries, but within `QUERIES`."""
QUERIES = (384, 4096)
QUERIES_PER_IMAGE = 8
"""Lowers that floor in a small audit, which it would otherwise dominate."""
PAIRS = (16, 32)
"""The fewest and the most photos that one concept is pasted into at first."""
RETRY_SHARE = 0.25
"""Of the budget, and on top of it: for giving close calls more photos."""
DONORS = 8
BATCH = 8
HOSTS = 128
"""All suspects draw on this many photos, so that few have to be decoded again."""


def run_transplants(
    runner: Runner, settings: Settings, records: Iterable[Record], load: Callable[[str], Sample]
) -> list[dict[str, Any]]:
    """Try the likeliest suspects, as many as the budget allows. `load` gives the sample of a record's image."""
    classes = by_class(records)
    everything = sorted((record for group in classes.values() for record in group), key=lambda record: record.image)
    floor = min(QUERIES[0], QUERIES_PER_IMAGE * len(everything))
    budget = int(np.clip(QUERY_SHARE * sum(record.queries for record in everything), floor, QUERIES[1]))
    chosen = suspects(classes)[: budget // (2 * PAIRS[0])]
    pairs = min(PAIRS[1], budget // (2 * max(len(chosen), 1)))
    pool = _hosts(everything)

    @lru_cache(maxsize=HOSTS + DONORS)
    def view(image: str) -> View:
        return frame(load(image), runner.model.preprocessing, settings)

    def attempt(suspect: Suspect, start: int, count: int) -> Counter[str]:
        others = (record for record in pool if record.predicted != suspect.class_name)
        hosts = sorted(others, key=lambda record: suspect.concept in record.concepts)[start : start + count]
        try:
            return _trial(runner, suspect, [host.image for host in hosts], view)
        except ModelError:
            raise
        except InputError:
            # A photo has gone since it was explained. The finding will say that it was not tested.
            return Counter()

    trials = [(suspect, attempt(suspect, 0, pairs)) for suspect in chosen]
    close = [(suspect, counts) for suspect, counts in trials if _is_close(counts)]
    close.sort(key=lambda trial: trial[1]["control"] - trial[1]["flipped"])
    for suspect, counts in close[: int(RETRY_SHARE * budget) // (2 * PAIRS[1])]:
        counts.update(attempt(suspect, pairs, PAIRS[1]))
    return [{"class": suspect.class_name, "concept": suspect.concept, **counts} for suspect, counts in trials if counts]


def _is_close(counts: Counter[str]) -> bool:
    """Whether the concept is ahead of its control, but on too few photos to be confirmed."""
    return counts["flipped"] > counts["control"] + 1 and not judge(counts).confirmed


def _hosts(records: Sequence[Record]) -> list[Record]:
    """Photos taken from each class in turn, so that a dominant class leaves room for the others."""
    shuffled = Random(0).sample(records, len(records))
    seen: Counter[str] = Counter()

    def turn(record: Record) -> int:
        seen[record.predicted] += 1
        return seen[record.predicted]

    return sorted(shuffled, key=turn)[:HOSTS]


def _trial(runner: Runner, suspect: Suspect, hosts: Sequence[str], view: Callable[[str], View]) -> Counter[str]:
    """How many hosts get the suspect's class with its pixels pasted in, and with the next host's in the same place."""
    if len(hosts) < 2:
        return Counter()
    donors = Random(0).sample(sorted(suspect.images), min(DONORS, len(suspect.images)))
    target = runner.model.classes.index(suspect.class_name)
    pairs = list(zip(hosts, [*hosts[1:], hosts[0]], cycle(donors)))
    flipped: list[bool] = []
    for start in range(0, len(pairs), BATCH // 2):
        pictures = []
        for host, stranger, donor in pairs[start : start + BATCH // 2]:
            source = view(donor)
            shape = (source.mask == source.concepts.index(suspect.concept))[..., None]
            control = _control(view(stranger), suspect.concept)
            pictures += [np.where(shape, photo, view(host).photo) for photo in (source.photo, control)]
        batch = torch.from_numpy(np.stack(pictures)).to(runner.model.device).permute(0, 3, 1, 2)
        scores = runner.scores(runner.model.preprocessing.normalise(batch), exact=True)
        flipped += (scores.argmax(axis=1) == target).tolist()
    return Counter(photos=len(hosts), flipped=sum(flipped[::2]), control=sum(flipped[1::2]))


def _control(stranger: View, concept: str) -> NDArray[np.float32]:
    """What a control patch is cut from: a photo of another class or, if that has the concept too, its pixels alone.

    Pasting a background also erases the host's object. Another class's background, spread over its own object, does
    the same, so only what is particular to this class's background is measured.
    """
    if concept not in stranger.concepts:
        return stranger.photo
    elsewhere = stranger.mask != stranger.concepts.index(concept)
    rows, columns = distance_transform_edt(elsewhere, return_distances=False, return_indices=True)
    return np.asarray(stranger.photo[rows, columns])
