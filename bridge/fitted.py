"""These helpers turn a worker's answer into a `Selection`."""

from dataclasses import replace

import numpy as np

from fsparity.bridge.tools import Answer
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import BackendError
from fsparity.selections.selection import Selection


def with_overheads(selection: Selection, answer: Answer, untimed_seconds: float = 0.0) -> Selection:
    """Add the start-up time, and count as transfer any time not spent on warm-up, the fit or other computing."""
    computing = selection.startup_seconds + selection.seconds + untimed_seconds
    return replace(
        selection,
        startup_seconds=selection.startup_seconds + answer.startup_seconds,
        transfer_seconds=max(answer.call_seconds - computing, 0.0),
    )


def checked_columns(columns: Array, n_features: int, source: str) -> Indices:
    """Check that a tool returned distinct 0-based columns, as its code may be a user's. Return them as integers."""
    if not np.isin(columns, np.arange(n_features)).all() or len(np.unique(columns)) != len(columns):
        raise BackendError(
            f"{source} did not return distinct columns of the table. Check that code, or use backend 'native'."
        )
    return columns.astype(np.int64)
