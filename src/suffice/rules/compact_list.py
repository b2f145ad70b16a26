"""A short list that is read by presence, and whose every rule is a minimal sufficient set of its class.

The list is improved one rule at a time, by whichever rule in whichever place agrees with the model on most further
support images. The constants were chosen by cross-validation (benchmarks/rule_figures.py).
"""

import heapq
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from suffice.rules.cases import Index, mode, simplest_first
from suffice.rules.evaluate import decided
from suffice.rules.paper_list import Draft
from suffice.rules.result import Concepts

MAX_CANDIDATES = 1500
PRICE = 0.3
"""The images that a rule must win for each concept that it names."""
SWEEPS = 3
COPIES = 4
DROPPED = 0.2
"""The chance that a thinned copy lacks a concept."""
ENOUGH_IMAGES = 20_000
"""The most thinned copies, since many images need none."""


def compact_list(support: Index, max_rules: int) -> tuple[Draft, str]:
    """The rules and the default. The list ends where no further rule pays for itself."""
    training = _with_thinned_copies(support)
    offers = _Offers(_candidates(support), training, PRICE * len(training.cases) / len(support.cases))
    rules: Draft = []
    default = _best_default(rules, training)
    for _ in range(SWEEPS):
        while len(rules) < max_rules and offers.insert_best(rules, default):
            pass
        for rule in rules.copy():
            rules.remove(rule)
            offers.insert_best(rules, default)
        default = _best_default(rules, training)
    # A rule that won only thinned copies is no fact about the images.
    for place in reversed(range(len(rules))):
        without = rules[:place] + rules[place + 1 :]
        if _agreement(without, default, support) >= _agreement(rules, default, support):
            rules = without
    return rules, default


def _candidates(support: Index) -> Draft:
    """Sets with a class that they explain. Two concepts or more must do so twice, since once may be an accident."""
    seen = Counter((concepts, case.predicted) for case in support.cases for concepts in case.sets)
    pool = sorted(
        (rule for rule in seen if seen[rule] > 1 or len(rule[0]) == 1), key=lambda r: (simplest_first(r[0]), r[1])
    )

    def promise(rule: tuple[Concepts, str]) -> float:
        matched = support.matching(rule[0], "present")
        return (matched & support.of_class[rule[1]]).bit_count() ** 2 / matched.bit_count()

    commonest = heapq.nlargest(10 * MAX_CANDIDATES, pool, key=seen.__getitem__)
    best = set(heapq.nlargest(MAX_CANDIDATES, commonest, key=promise))
    return [rule for rule in pool if rule in best]


def _with_thinned_copies(support: Index) -> Index:
    """The images, and copies that lack some concepts at random, so that no list hinges on the quirks of a few."""
    copies = min(COPIES, ENOUGH_IMAGES // len(support.cases))
    cases = sorted(support.cases, key=lambda case: (case.predicted, case.concepts))
    random = Random(0).random
    thinned = [
        replace(case, concepts=tuple(name for name in case.concepts if random() > DROPPED)) for case in cases * copies
    ]
    return Index(cases + thinned) if thinned else support


def _best_default(rules: Draft, index: Index) -> str:
    *_, (left, _) = decided(rules, "", index, "present")
    left = left or index.everything
    return mode({name: (images & left).bit_count() for name, images in index.of_class.items()})


def _agreement(rules: Draft, default: str, index: Index) -> int:
    return sum(
        (images & index.of_class[name]).bit_count() for images, name in decided(rules, default, index, "present")
    )


class _Offers:
    """What each candidate would win in each place of a list."""

    def __init__(self, candidates: Draft, index: Index, price: float) -> None:
        self._candidates, self._index = candidates, index
        matched = [index.matching(concepts, "present") for concepts, _ in candidates]
        self._matched = self._words(matched)
        self._right = self._words(
            [images & index.of_class[name] for images, (_, name) in zip(matched, candidates, strict=True)]
        )
        self._prices = price * np.array([len(concepts) for concepts, _ in candidates])
        self._known: dict[tuple[int, str], NDArray[np.int64]] = {}

    def _words(self, groups: list[int]) -> NDArray[np.uint64]:
        width = len(self._index.cases) // 64 + 1
        return np.frombuffer(b"".join(g.to_bytes(8 * width, "little") for g in groups), np.uint64).reshape(-1, width)

    def _wins(self, images: int, name: str) -> NDArray[np.int64]:
        """Each candidate's net win if it came before the rule that now calls these images `name`."""
        if (images, name) not in self._known:
            reached, right = self._words([images, images & self._index.of_class[name]])
            won = np.bitwise_count(self._right & reached).sum(axis=1, dtype=np.int64)
            self._known[images, name] = won - np.bitwise_count(self._matched & right).sum(axis=1, dtype=np.int64)
        return self._known[images, name]

    def insert_best(self, rules: Draft, default: str) -> bool:
        """Insert the best offer, as late in the list as it can stand. False if none is worth its price."""
        columns = [self._wins(*group) for group in decided(rules, default, self._index, "present")]
        profits = np.stack(columns[::-1], axis=1).cumsum(axis=1) - self._prices[:, None]
        if profits.max(initial=0) <= 0:
            return False
        candidate, from_end = divmod(int(profits.argmax()), len(columns))
        rules.insert(len(rules) - from_end, self._candidates[candidate])
        return True
