"""This module reproduces the order in which Java's HashMap lists keys that `computeIfAbsent` has put into it.

Keys go by bucket, and in a bucket the latest first. The map doubles at the call after it is over three quarters full.
A bucket that reaches eight keys doubles a small map, and in a larger one becomes a red-black tree, which moves them.
"""

import numpy as np

from fsparity.native.counting.stored import owners_of
from fsparity.native.numerics.java_bucket import Bucket
from fsparity.plumbing.arrays import Array, Indices, Mask

_FIRST_CAPACITY = 16
_CROWDED = 8
_LEAST_CAPACITY_FOR_TREES = 64


def iteration_order(hash_codes: Array, starts: Indices, last_call_added: Mask) -> Indices:
    """Return the order of several maps' keys. Each map has a run of uint32 `hash_codes`, in order of insertion."""
    spread, maps = hash_codes ^ (hash_codes >> 16), owners_of(starts)
    places, sizes = np.arange(len(maps)) - starts[maps], np.diff(starts) - last_call_added
    capacities, is_crowded, capacity = np.zeros(len(sizes), np.int64), np.zeros(len(sizes), bool), _FIRST_CAPACITY
    while (is_growing := capacities == 0).any():
        held = is_growing[maps] & (places <= _most_keys(capacity))
        crowds = np.bincount(maps[held] * capacity + (spread[held] & (capacity - 1)))
        is_crowded[np.flatnonzero(crowds >= _CROWDED) // capacity] = True
        capacities[is_growing & (sizes <= _most_keys(capacity))] = capacity
        capacity *= 2
    order = np.lexsort((-places, maps * capacity + (spread & (capacities[maps] - 1))))
    for crowded in np.flatnonzero(is_crowded).tolist():
        own = slice(starts[crowded], starts[crowded + 1])
        order[own] = own.start + np.array(_key_by_key(spread[own].view(np.int32).tolist(), last_call_added[crowded]))
    return order


def _most_keys(capacity: int) -> int:
    return capacity * 3 // 4


def _key_by_key(hashes: list[int], last_call_added: bool) -> list[int]:
    buckets: dict[int, Bucket] = {}
    capacity = _FIRST_CAPACITY
    for key, hashed in enumerate(hashes):
        bucket = buckets.setdefault(hashed & (capacity - 1), Bucket(hashes, []))
        bucket.add(key)
        if len(bucket.keys) >= _CROWDED and not bucket.is_tree:
            if capacity >= _LEAST_CAPACITY_FOR_TREES:
                bucket.become_tree()
            else:
                buckets, capacity = _doubled(buckets, capacity)
        if key + 1 > _most_keys(capacity) and not (last_call_added and key + 1 == len(hashes)):
            buckets, capacity = _doubled(buckets, capacity)
    return [key for place in sorted(buckets) for key in buckets[place].keys]


def _doubled(buckets: dict[int, Bucket], capacity: int) -> tuple[dict[int, Bucket], int]:
    halves = ((place + bit, half) for place, bucket in buckets.items() for bit, half in bucket.split(capacity))
    return dict(halves), 2 * capacity
