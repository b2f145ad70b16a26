"""A short list that is read by presence."""

from collections import Counter

from suffice.rules.cases import Index, mode
from suffice.rules.paper_list import Draft

MAX_RULES = 30


def compact_list(support: Index, max_rules: int = MAX_RULES) -> tuple[Draft, str]:
    """Rules and default."""
    pairs = Counter((concepts, case.predicted) for case in support.cases for concepts in case.sets)
    pool = {pair: support.matching(pair[0], "present") for pair in sorted(pairs) if pairs[pair] > 1}
    left, rules = support.everything, []
    while pool and len(rules) < max_rules:
        best = max(
            pool,
            key=lambda p: (pool[p] & left & support.of_class[p[1]]).bit_count() / ((pool[p] & left).bit_count() + 20),
        )
        if not pool[best] & left & support.of_class[best[1]]:
            break
        rules.append(best)
        left &= ~pool.pop(best)
    return rules, mode(Counter({name: (images & left).bit_count() for name, images in support.of_class.items()}))
