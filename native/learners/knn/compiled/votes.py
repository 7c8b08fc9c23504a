"""Every training row that is no farther than the k-th nearest has one vote.

`counts` is the training rows, as patterns by classes.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.runtime.instructions import bits_below, lowest_bit
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Floats, Indices

UNKNOWN = -1
_BEYOND_ALL = 2**63 - 1
_BLOCK = 32


class Ballot(NamedTuple):
    neighbours: Indices
    """The neighbours are the patterns that occur in training."""
    ranks: Indices
    """The neighbours' distances from one pattern are held as integers that sort alike, whose minimum vectorises."""
    votes: Indices
    """There is one count for each class."""
    k: int


@step
def padded(count: int) -> int:
    """Round up to whole blocks of neighbours, which spares the vector loops their remainders."""
    return (count + _BLOCK - 1) // _BLOCK * _BLOCK


def empty_ballot(n_samples: int, n_classes: int, k: int) -> Ballot:
    return Ballot(
        np.empty(n_samples, np.int64), np.zeros(padded(n_samples) + _BLOCK, np.int64), np.empty(n_classes, np.int64), k
    )


@step
def winner(ballot: Ballot, fewest: int) -> int:
    """Return the first class with the most votes, or `UNKNOWN` if there are fewer than `fewest` votes in all."""
    best, most, total = UNKNOWN, 0, 0
    for label in range(len(ballot.votes)):
        total += ballot.votes[label]
        if ballot.votes[label] > most:
            best, most = label, ballot.votes[label]
    return best if total >= fewest else UNKNOWN


@step
def add_votes(ballot: Ballot, counts: Indices, pattern: int) -> None:
    for label in range(len(ballot.votes)):
        ballot.votes[label] += counts[np.uint64(pattern), label]


@step
def list_neighbours(ballot: Ballot, counts: Indices, n_patterns: int) -> int:
    """Fill in the ballot's neighbours, and return how many there are."""
    count = 0
    for pattern in range(n_patterns):
        rows = 0
        for label in range(counts.shape[1]):
            rows += counts[pattern, label]
        ballot.neighbours[count] = pattern
        count += int(rows > 0)
    return count


@step
def vote_of_nearest(ballot: Ballot, counts: Indices, count: int) -> int:
    """Take the neighbours by ascending distance, all those at one distance together, until there are enough."""
    ballot.votes[:] = 0
    taken, least, predicted = -1, _BEYOND_ALL, UNKNOWN
    ballot.ranks[count : padded(count) + _BLOCK] = _BEYOND_ALL
    for neighbour in range(padded(count)):  # most votes end with the first distance, which needs no test
        least = min(least, ballot.ranks[neighbour])
    while predicted == UNKNOWN:
        if least <= taken:
            least = _BEYOND_ALL
            for neighbour in range(count):
                least = min(least, ballot.ranks[neighbour] if ballot.ranks[neighbour] > taken else _BEYOND_ALL)
        if least == _BEYOND_ALL:
            return max(winner(ballot, at_run_time(0)), 0)  # with no training row at all, the first class wins
        for start in range(0, count, 64):
            near = bits_below(ballot.ranks, start, least + 1)
            while near:
                neighbour = start + lowest_bit(near)
                near &= near - np.uint64(1)
                if ballot.ranks[neighbour] == least:
                    add_votes(ballot, counts, ballot.neighbours[neighbour])
        taken, predicted = least, winner(ballot, ballot.k)
    return predicted


@step
def vote_of_twins(ballot: Ballot, counts: Indices, pattern: int) -> int:
    """Return the vote of the training rows that have exactly this pattern."""
    for label in range(len(ballot.votes)):
        ballot.votes[label] = counts[np.uint64(pattern), label]
    return winner(ballot, ballot.k)


@step
def write_probabilities(votes: Indices, n_training: int, probabilities: Floats) -> None:
    """Fill in `probabilities` as Weka does: start each class at 1 / `n_training`, and add the votes one by one."""
    n_training = max(n_training, 1)
    total = len(votes) / n_training
    for label in range(len(votes)):
        probabilities[label] = 1 / n_training
        for _ in range(votes[label]):
            probabilities[label] += 1
            total += 1
    for label in range(len(votes)):
        probabilities[label] /= total
