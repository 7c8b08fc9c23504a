"""This module remembers how columns score at nodes, since the trees of different subsets share their upper nodes.

A node's rows follow from its trial and the tests above it, and each of those tests is its column's best at its node.
So a record is known by the record of the test above, by the branch that was taken, and by its own column.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Array, Floats, Indices

NO_RECORD = -1
ABOVE_ROOTS = -2
"""This stands for the test above a root, whose branch is then the trial."""
_TEST, _BRANCH, _COLUMN, IS_SCORED, BELOW_CUT, ABOVE_CUT, GAIN, RATIO = range(8)
_MOST_RECORDS = 1 << 17
_SCATTER = 0x9E3779B97F4A7C15


class Memo(NamedTuple):
    buckets: Array
    """This open hash table holds the records' numbers, and is at most half full."""
    records: Indices
    """The shape is records by fields."""
    floats: Floats
    """This views `records` as floats, for the fields GAIN and RATIO."""
    size: Indices
    """The number of records is held in an array, so that kernels can change it."""
    of_members: Indices
    """Each member has here its record at the node in hand."""


def empty_memo(n_samples: int, n_features: int) -> Memo:
    capacity = min(_MOST_RECORDS, 32 << (n_samples * n_features).bit_length())
    records, buckets = np.empty((capacity, RATIO + 1), np.int64), np.full(2 * capacity, NO_RECORD, np.int32)
    return Memo(buckets, records, records.view(np.float64), np.zeros(1, np.int64), np.empty(n_features, np.int64))


@step
def make_room(memo: Memo) -> None:
    """Forget everything if the memo is nearly full. That must not happen while a tree grows."""
    if 8 * memo.size[0] > 7 * len(memo.records):
        memo.buckets[:], memo.size[0] = NO_RECORD, 0


@step
def record_of(memo: Memo, test: int, branch: int, column: int) -> int:
    """Find a record, or begin it. Return `NO_RECORD` if the test above has none, or if the memo is full."""
    if test == NO_RECORD:
        return NO_RECORD
    records, last, new = memo.records, np.uint64(len(memo.buckets) - 1), memo.size[0]
    key = ((test - ABOVE_ROOTS) << 32) + (branch << 16) + column
    bucket = np.uint64(key) * np.uint64(_SCATTER) >> np.uint64(40) & last
    while memo.buckets[bucket] != NO_RECORD:
        at = np.uint64(memo.buckets[bucket])
        if (records[at, _TEST] == test) & (records[at, _BRANCH] == branch) & (records[at, _COLUMN] == column):
            return int(memo.buckets[bucket])
        bucket = (bucket + np.uint64(1)) & last
    if new == len(records):
        return NO_RECORD
    records[new, _TEST], records[new, _BRANCH], records[new, _COLUMN], records[new, IS_SCORED] = test, branch, column, 0
    memo.buckets[bucket], memo.size[0] = new, new + 1
    return int(new)
