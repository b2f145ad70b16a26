"""Real images for and against each clause."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from suffice.records.record import Record
from suffice.rules.result import Concepts

EXAMPLES, COUNTER_EXAMPLES = 3, 2


@dataclass(frozen=True)
class Evidence:
    """Images that bear on one clause of one class."""

    examples: list[Record]
    """Images of the class that the clause explains. The model's mistakes come last, as they look like another class."""
    counter: list[tuple[Record, bool]]
    """Images of other classes, each with whether the clause explains it too, or is merely present in it."""

    @property
    def images(self) -> list[str]:
        return [record.image for record in (*self.examples, *(record for record, _ in self.counter))]


def evidence(
    records: Sequence[Record], clauses: Iterable[tuple[str, Concepts]]
) -> dict[tuple[str, Concepts], Evidence]:
    """The evidence on each (class, concepts). It is the first in the audit's seeded order, so it is not hand-picked."""
    explained, holding = defaultdict(list), defaultdict(list)
    wanted = list(clauses)
    sets = {concepts for _, concepts in wanted}
    for record in records:
        if record.target == record.predicted:
            for found in record.sufficient:
                if found.concepts in sets:
                    explained[found.concepts].append(record)
            for concept in record.concepts:
                holding[concept].append(record)

    def gather(name: str, concepts: Concepts) -> Evidence:
        own = [record for record in explained[concepts] if record.predicted == name]
        own.sort(key=lambda record: record.label not in (None, name))
        rivals = list(islice((r for r in explained[concepts] if r.predicted != name), COUNTER_EXAMPLES))
        rarest = min((holding[concept] for concept in concepts), key=len, default=[])
        present = (r for r in rarest if r.predicted != name and set(concepts) <= set(r.concepts) and r not in rivals)
        counter = [(record, True) for record in rivals]
        counter += [(record, False) for record in islice(present, COUNTER_EXAMPLES - len(rivals))]
        return Evidence(own[:EXAMPLES], counter)

    return {clause: gather(*clause) for clause in wanted}
