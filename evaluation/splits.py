"""One split: the method sees the training rows alone, once, and a model is tried on what it chose."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from fsparity.api.doors import PLAIN, Door
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.paths import as_one_fit
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

Verdict = TypeVar("Verdict")


class Entrant(NamedTuple):
    method: Method
    params: Params
    backend: str = "native"
    sizes: Sequence[int | None] = (None,)
    """How many of its ranking to try. None is all that it gives."""
    door: Door = PLAIN

    def select(self, table: Table, time_limit: float | None = None) -> Selection:
        with as_one_fit():
            return self.door.fit(table, self.method, self.backend, self.params, time_limit=time_limit)


class SplitResult(NamedTuple, Generic[Verdict]):
    selection: Selection
    sizes: list[int]
    verdicts: list[Verdict]


def try_out(
    entrant: Entrant, table: Table, train: Indices, judge: Callable[[Indices], Verdict], time_limit: float | None = None
) -> SplitResult[Verdict]:
    """`judge` gets ascending columns."""
    with progress.listening(None):
        selection = entrant.select(table.take_rows(train), time_limit)
    subsets = [np.sort(selection.columns[:size]) for size in entrant.sizes]
    return SplitResult(selection, [*map(len, subsets)], [*map(judge, subsets)])
