"""This module works out how many subsets Weka would have evaluated, by replaying a search against Weka's cache.

The native searches evaluate a subset's children side by side and rule some out unseen, so their own count differs.
"""

import random
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import xor

from fsparity.native.searches.subsets import absent_from
from fsparity.native.searches.trace import Expansion


def n_evaluations(expansions: list[Expansion], n_features: int, capacity: int, counts_start: bool) -> int:
    """Count the children that the cache does not hold. Weka empties it once it has taken more than `capacity`.

    The cache begins with the first parent, which counts towards the capacity only in some searches.
    """
    # A subset's key combines its columns' keys, so that a child's takes one step. With 128 bits, no two keys meet.
    generator = random.Random(0)
    keys = [generator.getrandbits(128) for _ in range(n_features)]

    def key_of(columns: Iterable[int]) -> int:
        return reduce(xor, map(keys.__getitem__, columns), 0)

    def children() -> Iterator[int]:
        for parent, adding, columns in expansions:
            tried = columns if columns is not None else absent_from(parent, n_features) if adding else parent
            parents_key = key_of(parent.tolist())
            yield from (parents_key ^ keys[column] for column in tried.tolist())

    cache = {key_of(first.parent.tolist()) for first in expansions[:1]}
    count, n_taken = 0, int(counts_start)
    for child in children():
        if child not in cache:
            if n_taken > capacity:
                cache, n_taken = set(), 0
            cache.add(child)
            count, n_taken = count + 1, n_taken + 1
    return count
