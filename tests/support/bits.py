"""Entropy as a textbook defines it, with no regard for the order of sums."""

from collections import Counter
from math import log2


def entropy(*columns):
    return -sum(n / len(columns[0]) * log2(n / len(columns[0])) for n in Counter(zip(*columns, strict=True)).values())
