"""Every training row at the least distance has one vote. `counts` is the training rows, as patterns by classes."""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.native.runtime.jit import step

UNKNOWN = -1


class Ballot(NamedTuple):
    neighbours: Indices
    """The patterns that occur in training."""
    ranks: Indices
    """Their distances from one pattern, as integers that sort alike, whose minimum vectorises."""
    votes: Indices
    """For each class."""


def empty_ballot(n_samples: int, n_classes: int) -> Ballot:
    return Ballot(np.empty(n_samples, np.int64), np.empty(n_samples, np.int64), np.empty(n_classes, np.int64))


@step
def winner(votes: Indices) -> int:
    """The first maximum, or `UNKNOWN` if there are no votes."""
    best, most = UNKNOWN, 0
    for label in range(len(votes)):
        if votes[label] > most:
            best, most = label, votes[label]
    return best


@step
def add_votes(ballot: Ballot, counts: Indices, pattern: int) -> None:
    for label in range(len(ballot.votes)):
        ballot.votes[label] += counts[pattern, label]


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
    least = ballot.ranks[0]
    for neighbour in range(count):
        least = min(least, ballot.ranks[neighbour])
    ballot.votes[:] = 0
    for neighbour in range(count):
        if ballot.ranks[neighbour] == least:
            add_votes(ballot, counts, ballot.neighbours[neighbour])
    return winner(ballot.votes)


@step
def vote_of_twins(ballot: Ballot, counts: Indices, pattern: int) -> int:
    """The vote of the training rows that have this very pattern."""
    for label in range(len(ballot.votes)):
        ballot.votes[label] = counts[pattern, label]
    return winner(ballot.votes)


@step
def write_probabilities(votes: Indices, n_training: int, probabilities: Floats) -> None:
    """Weka starts each class at 1 / `n_training`, and adds the votes one by one."""
    total = len(votes) / n_training
    for label in range(len(votes)):
        probabilities[label] = 1 / n_training
        for _ in range(votes[label]):
            probabilities[label] += 1
            total += 1
    for label in range(len(votes)):
        probabilities[label] /= total
