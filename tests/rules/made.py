"""Records that tests write by hand or draw at random."""

from itertools import combinations

from suffice.records.record import Record, ScoredSet

_NUMBERS = iter(range(10**9))


def record(predicted, sets, holds="", split="support", **fields):
    """Sets and further concepts are strings of names, such as "bed wall". The set "" is the blank."""
    found = tuple(ScoredSet(tuple(sorted(names.split())), 0.9) for names in sets)
    concepts = tuple(sorted({*holds.split(), *(name for one in found for name in one.concepts)}))
    values = {"image": f"{next(_NUMBERS):06}.jpg", "label": None, "score": 0.9, "blank_score": 0.1, "queries": 8}
    return Record(split=split, predicted=predicted, concepts=concepts, sufficient=found, **values | fields)


def random_records(random, count, classes="xyz", concepts="abcde"):
    """Each image holds the minimal sets of a random score table, which is monotone for about half of them."""
    subsets = [frozenset(names) for size in (1, 2, 3) for names in combinations(concepts, size)]
    records = []
    for _ in range(count):
        passing = set(random.sample(subsets, random.randint(1, 5)))
        if random.random() < 0.5:
            passing = {subset for subset in subsets if any(other <= subset for other in passing)}
        minimal = sorted(" ".join(sorted(s)) for s in passing if not any(other < s for other in passing))
        records.append(record(random.choice(classes), minimal))
    return records
