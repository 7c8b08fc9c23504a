"""This module keeps a result from presenting a feature as chosen when the table holds no evidence for it."""

from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.api.doors.around import Around
from fsparity.api.doors.balanced import OnBalancedSamples
from fsparity.api.uncut import uncut_columns
from fsparity.blocks.matrix import by_column
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.searches.ranker import cut_ranking
from fsparity.plumbing.arrays import Array, Indices, Mask
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_ROUNDING = 1e-12
_ROUNDING_OF_INFORMATION = 1e-10  # a difference of two long sums, in bits
_ROWS_GLANCED_AT = 32
_NONE: Indices = np.empty(0, np.int64)


class ByEvidence(Around):
    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        if method.evaluator.gives == "scores":
            whole = params | {each.name: None for each in method.parameters if each.cuts_ranking}
            return self._by_strength(self.inner.fit(table, method, whole, n_jobs, time_limit), table, method, params)
        preparation = method.evaluator.preparation
        has_states = preparation is not None and preparation.for_every_backend
        if not (has_states or method.evaluator.gives == "correlations") or method.output(params) == "subset":
            selection = self.inner.fit(table, method, params, n_jobs, time_limit)
            return selection if selection.subset is None else self._with_evidence(selection, table, method, params)
        is_constant = _are_constant(table)
        puts_last = preparation is None or preparation.under(params).ranks_constants_last
        if puts_last and 0 < is_constant.sum() < table.n_features:
            return self._with_constants_last(is_constant, table, method, params, n_jobs, time_limit)
        selection, n_worthy = self._while_worthy(table, method, params, n_jobs, time_limit)
        return _with_filler(selection, n_worthy, is_constant, method, params)

    def _while_worthy(
        self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None
    ) -> tuple[Selection, int]:
        """Return the backend's ranking, and the number of its steps before the first that only rounding decided."""
        selection = self.inner.fit(table, method, params, n_jobs, time_limit)
        search = method.search(params)
        if search.worthless_steps is None or selection.criterion is None:
            return selection, len(selection.columns)
        units = np.full(len(selection.criterion), table.row_weights.mean())
        if search.merit_is_ratio:
            units[1:] = 1
        is_worthy = selection.criterion > _ROUNDING_OF_INFORMATION * units
        is_worthy[:1] |= is_worthy[1:2].any()  # a feature that is useless alone may be half of a useful pair
        return selection, int(np.append(is_worthy, False).argmin())

    def _by_strength(self, whole: Selection, table: Table, method: Method, params: Params) -> Selection:
        """Rank by the size of the scores, with NaN last. Equal ones stay in the backend's order."""
        assert whole.scores is not None
        evaluator = method.evaluator
        scores = np.abs(whole.scores) if evaluator.is_signed else whole.scores
        ranking = whole.columns[np.argsort(-scores[whole.columns], kind="stable")]
        ranking = cut_ranking(ranking, scores, params["n_features_to_select"], params.get("threshold")).columns
        if evaluator.baseline is None:
            lacks_evidence = _are_constant(table)
        else:
            lacks_evidence = ~(scores > _ROUNDING + (self._guessing(table) if evaluator.baseline == "guessing" else 0))
        return whole._replace(ranking=ranking, scores=scores, filler=ranking[lacks_evidence[ranking]])

    def _guessing(self, table: Table) -> float:
        """Return the percentage of rows that the largest class holds, which is half in a balanced sample."""
        is_balanced = isinstance(self.inner, OnBalancedSamples)
        return 50.0 if is_balanced else 100 * float(np.bincount(table.labels).max()) / table.n_samples

    def _with_constants_last(
        self, is_constant: Mask, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None
    ) -> Selection:
        """Rank the varying columns, and append the constant ones.

        A constant column is never redundant, so it would otherwise outrank a real feature that is partly redundant.
        """
        varying, wanted = np.flatnonzero(~is_constant), params["n_features_to_select"] or table.n_features
        among_varying = params | {"n_features_to_select": min(wanted, len(varying))}
        selection, n_worthy = self._while_worthy(table.take_columns(varying), method, among_varying, n_jobs, time_limit)
        return _with_filler(
            replace(selection, ranking=varying[selection.columns]), n_worthy, is_constant, method, params
        )

    def _with_evidence(self, selection: Selection, table: Table, method: Method, params: Params) -> Selection:
        """Empty a subset that is no better than none. Where each member has a score, drop those that score 0."""
        subset, order = selection.columns, selection.order
        if not len(subset) or params.get("keep"):
            return selection
        if selection.merit is not None:
            baseline = self._merit_of_nothing(selection, table, method, params)
            if not selection.merit <= baseline + _ROUNDING * abs(baseline):
                return selection
            path = selection.path and (selection.path[0]._replace(merit=baseline, size=0, added=()),)
            return replace(selection, subset=_NONE, merit=baseline, search_merit=baseline, path=path)
        if selection.scores is not None:
            worthless = subset[selection.scores[subset] <= _ROUNDING]
        else:  # only the step that adds locally predictive features can add one, and only to an empty subset
            worthless = uncut_columns(table, subset, method) if len(subset) == 1 else _NONE
        if not len(worthless):
            return selection
        order = None if order is None else order[~np.isin(order, worthless)]
        return replace(selection, subset=subset[~np.isin(subset, worthless)], order=order)

    def _merit_of_nothing(self, selection: Selection, table: Table, method: Method, params: Params) -> float:
        if method.evaluator.baseline == "zero":
            return 0.0
        if selection.path and selection.path[0].size == 0:
            return selection.path[0].merit
        return float(self.inner.merits(table, method, params, [_NONE])[0])


def _with_filler(selection: Selection, n_worthy: int, is_constant: Mask, method: Method, params: Params) -> Selection:
    """Keep the first `n_worthy` steps, and make up the number with other columns in their order, constant ones last."""
    worthy = selection.columns[:n_worthy]
    others = np.delete(np.arange(len(is_constant)), worthy)
    stops = method.search(params).worthless_steps == "dropped"
    wanted = n_worthy if stops else params["n_features_to_select"] or len(is_constant)
    ranking = np.append(worthy, others[is_constant[others].argsort(kind="stable")])[:wanted]
    by_step = {name: getattr(selection, name) for name in ("criterion", "relevance", "redundancy")}
    padded: dict[str, Any] = {
        name: np.pad(own[:n_worthy], (0, wanted - n_worthy)) for name, own in by_step.items() if own is not None
    }
    is_filler = is_constant[ranking] | (np.arange(wanted) >= n_worthy)
    return replace(selection, ranking=ranking, filler=ranking[is_filler], **padded)


def _are_constant(table: Table) -> Mask:
    return by_column(table.values, _constant_in, stays_sparse=True)


def _constant_in(values: Any) -> Mask:
    if not isinstance(values, np.ndarray):
        return np.asarray(values.max(axis=0).toarray() == values.min(axis=0).toarray()).ravel()
    is_constant = ~_vary(values[:_ROWS_GLANCED_AT])
    if 4 * np.count_nonzero(is_constant) > len(is_constant):
        return ~_vary(values)
    is_constant[is_constant] = ~_vary(values[:, is_constant])
    return is_constant


def _vary(values: Array) -> Mask:
    return np.asarray(np.fmax.reduce(values) > np.fmin.reduce(values))
