"""Weka lists a row's neighbours by sorting a heap of the k nearest, and then adding the rows as far as the k-th."""

import numpy as np

from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Floats, Indices


@step
def list_nearest(distances: Floats, k: int, heap: Indices, ties: Indices) -> int:
    """List the places of the nearest rows in `heap`, from place 1, and return how many there are.

    Until the end it is a heap with the farthest on top. `ties` is working memory.
    """
    size = n_ties = 0
    if len(distances) == 0:
        return 0
    for place in range(min(k, len(distances))):
        size = _push(heap, size, place, distances)
    farthest = distances[heap[1]]
    for place in range(size, len(distances)):
        if distances[place] < farthest:
            evicted = heap[1]
            _push(heap, _pop(heap, size, distances), place, distances)
            ties[n_ties] = evicted
            n_ties = 0 if distances[heap[1]] < farthest else n_ties + int(distances[heap[1]] == farthest)
            farthest = distances[heap[1]]
        else:
            ties[np.uint64(n_ties)] = place
            n_ties += distances[place] == farthest
    for last in range(size, 1, -1):  # sorts the heap in place
        top = heap[1]
        _pop(heap, last, distances)
        heap[last] = top
    for tie in range(n_ties):
        heap[np.uint64(size + 1 + tie)] = ties[tie]
    return size + n_ties


@step
def _push(heap: Indices, size: int, place: int, distances: Floats) -> int:
    at = size + 1
    while at > 1 and distances[place] > distances[heap[at // 2]]:
        heap[at], at = heap[at // 2], at // 2
    heap[at] = place
    return size + 1


@step
def _pop(heap: Indices, size: int, distances: Floats) -> int:
    """Remove the top of the heap. Of two equal children, the second moves up."""
    moved, at, size = heap[size], 1, size - 1
    while 2 * at <= size:
        left, right = distances[heap[2 * at]], distances[heap[min(2 * at + 1, size)]]
        if not (distances[moved] < left or distances[moved] < right):
            break
        child = 2 * at + int(2 * at < size and not left > right)
        heap[at], at = heap[child], child
    heap[at] = moved
    return size
