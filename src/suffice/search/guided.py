"""The default search."""

import numpy as np
from numpy.typing import NDArray

from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import hitting_sets, members


def guided(ledger: Ledger, areas: NDArray[np.float64], *, logits: bool) -> Asking[None]:
    """Shrink each largest set that contains no known sufficient one, until none of them suffices."""
    while True:
        while pending := [subset for subset in ledger.smallest if ledger.unchecked(subset)]:
            for j in sorted(members(pending[0]), key=lambda j: areas[j]):
                if pending[0] in ledger.smallest:
                    yield from ledger.ask([pending[0] ^ 1 << j])
        border = [ledger.full ^ hidden for hidden in hitting_sets(ledger.smallest, 64)]
        if not (unknown := [subset for subset in border if subset not in ledger.scores]):
            return
        yield from ledger.ask(unknown[:2])
