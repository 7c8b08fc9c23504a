"""Free rows have multipliers strictly between their bounds. They are packed so that SMO's inner loops vectorise."""

from typing import NamedTuple

import numpy as np

from fsparity.native.runtime.instructions import lowest_bit
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Array, Floats, Indices

NO_SEAT = -1
SPARE_LINES = 2
_CACHED_PRODUCTS = 2**24
_PADDING = 8  # keeps the columns of a matrix out of the same cache lines


class FreeRows(NamedTuple):
    """Each free row has a seat, and the seats in use come first."""

    taken: Indices
    """The number of seats in use is held in an array, so that kernels can change it."""
    seats: Indices
    """Each row has its seat here, or `NO_SEAT`."""
    seated: Array
    """A bit is set for each row that has a seat, and one more marks the end."""
    rows: Indices
    """Entry i is the row in seat i."""
    arrivals: Indices
    """The high bits say when each seat's row became free, and the low bits hold the row."""
    errors: Floats
    """Each seat's error is w.x - t."""
    error_bits: Indices
    """This views the memory of `errors` as integers."""
    values: Floats
    """The shape is features by seats."""
    products: Floats
    """Each of the first seats has a line of dot products with all seats, and two spare lines serve the other seats."""


def no_free_rows(n_samples: int, n_features: int) -> FreeRows:
    lines = min(n_samples, _CACHED_PRODUCTS // n_samples) + SPARE_LINES
    errors = np.empty(n_samples)
    return FreeRows(
        taken=np.zeros(1, np.int64),
        seats=np.full(n_samples, NO_SEAT, np.int64),
        seated=np.zeros(n_samples // 64 + 1, np.uint64),
        rows=np.empty(n_samples, np.int64),
        arrivals=np.empty(n_samples, np.int64),
        errors=errors,
        error_bits=errors.view(np.int64),
        values=np.empty((n_features, n_samples + _PADDING)),
        products=np.empty((lines, n_samples + _PADDING)),
    )


def vacate(free: FreeRows) -> None:
    free.taken[:], free.seats[:], free.seated[:] = 0, NO_SEAT, 0
    free.seated[-1] = 1 << len(free.seats) % 64


@step
def next_seated(free: FreeRows, row: int) -> int:
    """Return the first row from `row` onwards that has a seat, or else the number of rows."""
    index = row >> 6
    word = free.seated[np.uint64(index)] >> np.uint64(row & 63) << np.uint64(row & 63)
    while not word:
        index += 1
        word = free.seated[np.uint64(index)]
    return 64 * index + lowest_bit(word)


@step
def _flip_seated(free: FreeRows, row: int) -> None:
    free.seated[np.uint64(row >> 6)] ^= np.uint64(1) << np.uint64(row & 63)


@step
def n_free(free: FreeRows) -> int:
    return int(free.taken[0])


@step
def _multiply(free: FreeRows, seat: int, line: int, n_features: int) -> None:
    """Write one seat's dot products with all seats into `line`, each summed in feature order."""
    products = free.products[line, : n_free(free)]
    products[:] = 0.0
    for feature in range(n_features):
        values = free.values[feature]
        value = values[seat]
        if value != 0:
            for other in range(len(products)):
                products[other] += value * values[other]


@step
def line_of(free: FreeRows, seat: int, spare: int, n_features: int) -> int:
    """Return the line with a seat's dot products. If they are not cached, compute them in spare line 0 or 1."""
    line, cached = seat, len(free.products) - SPARE_LINES
    if seat >= cached:
        line = cached + spare
        _multiply(free, seat, line, n_features)
    return line


@step
def take_seat(free: FreeRows, row: int, values: Floats, error: float) -> None:
    seat, cached = n_free(free), len(free.products) - SPARE_LINES
    free.taken[0], free.seats[row], free.rows[seat], free.errors[seat] = seat + 1, seat, row, error
    _flip_seated(free, row)
    for feature in range(len(values)):
        free.values[feature, seat] = values[feature]
    line = min(seat, cached)
    _multiply(free, seat, line, len(values))
    for other in range(line):
        free.products[other, seat] = free.products[line, other]


@step
def leave_seat(free: FreeRows, row: int, n_features: int) -> None:
    """Free the row's seat, and move the row in the last seat into the gap."""
    seat, last, cached = free.seats[row], n_free(free) - 1, len(free.products) - SPARE_LINES
    if seat != last:
        free.rows[seat], free.arrivals[seat], free.errors[seat] = (
            free.rows[last],
            free.arrivals[last],
            free.errors[last],
        )
        free.seats[free.rows[seat]] = seat
        for feature in range(n_features):
            free.values[feature, seat] = free.values[feature, last]
        if seat < cached:
            moved = free.products[line_of(free, last, at_run_time(0), n_features)]
            for other in range(last + 1):
                free.products[seat, other] = moved[other]
        for other in range(min(last, cached)):
            free.products[other, seat] = free.products[other, last]
    free.seats[row], free.taken[0] = NO_SEAT, last
    _flip_seated(free, row)
