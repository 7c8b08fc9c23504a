"""This module wraps every subset search: it holds the kept features, records the path, and builds the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import Improvements, SubsetEvaluator, absent_from
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.selections.fields import Step
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


def subset_search(
    search: Callable[[SubsetEvaluator, Table, Params, Workers], Improvements],
) -> Callable[[SubsetEvaluator, Table, Params, Workers], Selection]:
    """Wrap a search that yields each new best subset with its merit, so that the last becomes a `Selection`."""

    @wraps(search)
    def run(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Selection:
        if params["keep"]:
            improvements = _BesideKept(evaluator, params["keep"]).improvements(search, table, params, workers)
        else:
            improvements = search(evaluator, table, params, workers)
        path, found = _Path(), np.empty(0, np.int64)
        for found, merit in improvements:
            path.reach(found, merit)
        subset = evaluator.finished(found)
        merit = search_merit = evaluator.merit(subset)
        if len(subset) != len(found):
            search_merit = evaluator.merit(found)
            path.reach(subset, merit)
        return Selection(subset=subset, merit=merit, search_merit=search_merit, path=tuple(path.steps))

    return run


class _Path:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._members: set[int] = set()

    def reach(self, members: Indices, merit: float) -> None:
        before, now = self._members, set(members.tolist())
        self.steps.append(Step(float(merit), len(now), tuple(sorted(now - before)), tuple(sorted(before - now))))
        self._members = now


class _BesideKept(SubsetEvaluator):
    """This evaluator shows a search only the features not kept, renumbered. Every merit includes the kept features."""

    def __init__(self, whole: SubsetEvaluator, kept: tuple[int, ...]) -> None:
        self._whole, self._kept = whole, np.array(kept, np.int64)
        self._free = absent_from(self._kept, whole.n_features)
        self.n_features = len(self._free)

    def improvements(
        self, search: Callable[..., Improvements], table: Table, params: Params, workers: Workers
    ) -> Improvements:
        if not self.n_features:
            yield self._kept, self._whole.merit(self._kept)
            return
        start = params["start"] and tuple(np.flatnonzero(np.isin(self._free, params["start"])).tolist())
        others = replace(table).take_columns(self._free)
        for members, merit in search(self, others, params | {"start": start}, workers):
            yield self._joined(members), merit

    def _joined(self, members: Indices) -> Indices:
        return np.sort(np.append(self._kept, self._free[members]))

    def merit(self, members: Indices) -> float:
        return self._whole.merit(self._joined(members))

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return self._whole.merits_after_adding(self._joined(members), self._free[columns])

    def merits_after_removing(self, members: Indices) -> Floats:
        joined = self._joined(members)
        return self._whole.merits_after_removing(joined)[joined.searchsorted(self._free[members])]

    def leading_additions(self, members: Indices, count: int) -> tuple[Indices, Floats]:
        columns, merits = self._whole.leading_additions(self._joined(members), count)
        return self._free.searchsorted(columns), merits

    def merits_of(self, subsets: Mask) -> Floats:
        joined = np.ones((len(subsets), self._whole.n_features), bool)
        joined[:, self._free] = subsets
        return self._whole.merits_of(joined)
