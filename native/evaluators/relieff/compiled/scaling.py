"""These kernels survey and scale columns, reading the table row by row."""

import numpy as np

from fsparity.native.evaluators.relieff import scaling
from fsparity.native.evaluators.relieff.scaling import NUMERIC
from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Array, Floats, Indices


@step
def difference(a: float, b: float, missing_cost: float) -> float:
    """Return the difference between two scaled values, either of which may be missing."""
    gap = abs(a - b)
    if missing_cost != NUMERIC:
        return missing_cost if gap != gap else 1.0 if gap > 0 else 0.0
    known = a if a == a else b
    farthest = 1 - known if known < 0.5 else known
    return gap if gap == gap else farthest if known == known else 1.0


@scaling.survey_columns.twin
@kernel
def survey_columns(values: Array, start: int, low: Floats, high: Floats, gaps: Indices, between: Indices) -> None:
    for row in range(len(values)):
        for at in range(len(low)):
            value = values[row, np.uint64(start + at)]
            low[at] = value if value < low[at] else low[at]
            high[at] = value if value > high[at] else high[at]
    for row in range(len(values)):
        for at in range(len(low)):
            value = values[row, np.uint64(start + at)]
            gaps[at] += value != value
            between[at] += (value > low[at]) & (value < high[at])


@scaling.scale.twin
@kernel
def scale(values: Array, rows: Indices, columns: Indices, low: Floats, span: Floats, scaled: Floats) -> None:
    unbroken = columns[-1] - columns[0] == len(columns) - 1
    for place in range(len(rows)):
        row, first, out = np.uint64(rows[place]), columns[0], scaled[place]
        if unbroken:
            for at in range(len(columns)):
                out[at] = (values[row, np.uint64(first + at)] - low[at]) / span[at]
        else:
            for at in range(len(columns)):
                out[at] = (values[row, np.uint64(columns[at])] - low[at]) / span[at]
