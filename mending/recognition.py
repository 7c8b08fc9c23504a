"""These tests look at a sample of a column's words, so that a long column of plain text need not be read whole."""

from collections.abc import Callable, Sequence

from fsparity.source.amounts import read_amount
from fsparity.source.times import read_time

_WORDS_LOOKED_AT = 40


def is_time(word: str) -> bool:
    return read_time(word, True) is not None or read_time(word, False) is not None


def is_quantity(word: str) -> bool:
    return read_amount(word) is not None or is_time(word)


def mostly(words: Sequence[str], test: Callable[[str], object]) -> bool:
    """Return whether at least half of a sample of the words pass the test."""
    sample = words[:: len(words) // _WORDS_LOOKED_AT + 1]
    return bool(sample) and 2 * sum(bool(test(word)) for word in sample) >= len(sample)


def holds_quantities(words: Sequence[str]) -> bool:
    return mostly(words, is_quantity)
