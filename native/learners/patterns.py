"""Rows that agree on a subset's columns are merged into a pattern, so that a learner meets each pattern once."""

from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Array, Indices, Mask

_SCATTER, _CODE_SCATTER = 40_503, 7_919  # odd multipliers that spread neighbouring keys over the buckets
_WORD_BITS = 62


class Patterns(NamedTuple):
    of_row: Indices
    """Entry i is the pattern of row i."""
    first_rows: Indices
    """Entry i is the first row that has pattern i."""
    entries: Indices
    """Each value is given by its entry, as patterns by the subset's columns."""
    words: Indices
    """Where `packs` is true, each pattern is held here with one bit per column."""
    counts: Indices
    """Rows are counted as patterns by classes. During a trial, only the training rows count."""
    buckets: Indices
    """This open hash table maps keys to patterns. It is all -1 between uses."""
    keys: Indices
    """Each pattern has its hash key here."""
    homes: Indices
    """A pattern's home is the bucket that holds it."""


def empty_patterns(columns: Columns, n_members: int) -> Patterns:
    n_samples = len(columns.labels)
    of_row, first_rows, words, keys, homes = np.empty((5, n_samples), np.int64)
    entries = np.empty((n_samples, n_members), np.int64)
    counts = np.empty((n_samples, columns.n_classes), np.int64)
    buckets = np.full(2 << n_samples.bit_length(), -1, np.int64)
    return Patterns(of_row, first_rows, entries, words, counts, buckets, keys, homes)


@step
def refine(patterns: Patterns, coarse: Indices, codes: Array, width: int) -> int:
    """Split the patterns `coarse` by one more column of `width` entries. Return how many there are now."""
    buckets, keys, last_bucket = patterns.buckets, patterns.keys, len(patterns.buckets) - 1
    stride = width * _SCATTER | 1
    found = 0
    for row in range(len(coarse)):
        code = np.int64(codes[row])
        key, bucket = coarse[row] * width + code, (coarse[row] * stride + code * _CODE_SCATTER) & last_bucket
        while buckets[bucket] >= 0 and keys[buckets[bucket]] != key:
            bucket = (bucket + 1) & last_bucket
        if buckets[bucket] < 0:
            buckets[bucket], keys[found], patterns.homes[found], patterns.first_rows[found] = found, key, bucket, row
            found += 1
        patterns.of_row[row] = buckets[bucket]
    for pattern in range(found):
        buckets[patterns.homes[pattern]] = -1
    return found


@step
def all_of(flags: Mask, members: Indices) -> bool:
    holds = True
    for column in members:
        holds &= flags[column]
    return holds


@step
def packs(columns: Columns, members: Indices) -> bool:
    """Return whether each pattern of these columns fits in one word, at one bit per column."""
    return len(members) <= _WORD_BITS and all_of(columns.two_valued, members)


@step
def describe(patterns: Patterns, n_patterns: int, columns: Columns, members: Indices) -> None:
    """Fill in the entries, words and counts, once the rows have their patterns."""
    for pattern in range(n_patterns):
        word = 0
        for place in range(len(members)):
            column = members[place]
            code = columns.codes[column, patterns.first_rows[pattern]]
            patterns.entries[pattern, place] = columns.starts[column] + code
            word |= at_run_time(code & 1) << min(place, _WORD_BITS)
        patterns.words[pattern] = word
        for label in range(columns.n_classes):
            patterns.counts[pattern, label] = 0
    for row in range(len(columns.labels)):
        patterns.counts[patterns.of_row[row], columns.labels[row]] += columns.labelled[row]
