"""Where every member is complete and has two values, a pattern is one word and a distance counts differing bits."""

from typing import NamedTuple

import numpy as np

from fsparity.native.learners.knn.compiled.votes import Ballot, add_votes, winner
from fsparity.native.learners.patterns import Patterns
from fsparity.native.runtime.instructions import popcount
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Indices


class Words(NamedTuple):
    of_neighbour: Indices
    """Each of the ballot's neighbours has its word here."""
    directory: Indices
    """This maps each word to its pattern, if there are few enough words. Earlier subsets' entries are not cleared."""


def empty_words(n_samples: int) -> Words:
    return Words(np.empty(n_samples, np.int64), np.zeros(16 * n_samples, np.int64))


@step
def fill_directory(words: Words, patterns: Patterns, n_patterns: int) -> None:
    for pattern in range(n_patterns):
        if patterns.words[pattern] < len(words.directory):
            words.directory[patterns.words[pattern]] = pattern


@step
def vote_one_bit_away(words: Words, ballot: Ballot, patterns: Patterns, n_patterns: int, pattern: int) -> int:
    """Add the patterns at distance 1 to the twins' votes. Where most words occur, that spares a scan of them all."""
    n_members = patterns.entries.shape[1]
    if len(words.directory) >> n_members:
        for place in range(n_members):
            word = patterns.words[pattern] ^ (1 << place)
            other = words.directory[word]
            if other < n_patterns and patterns.words[other] == word:
                add_votes(ballot, patterns.counts, other)
    return winner(ballot, ballot.k)


@step
def gather_words(words: Words, patterns: Patterns, ballot: Ballot, count: int) -> None:
    for neighbour in range(count):
        words.of_neighbour[neighbour] = patterns.words[ballot.neighbours[neighbour]]


@step
def count_differences(words: Words, ballot: Ballot, count: int, word: int) -> None:
    for neighbour in range(count):
        ballot.ranks[neighbour] = popcount(np.uint64(word ^ words.of_neighbour[neighbour]))
