"""mRMR (Peng, Long and Ding 2005) chooses next the most relevant and least redundant feature that is left.

Relevance is the mutual information with the class, and redundancy its mean with the features chosen so far. MID takes
their difference and MIQ their quotient. As in the original, only a pool of the most relevant features competes.
"""

from typing import Any, Protocol

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.mutual_information import MutualInformation
from fsparity.native.runtime.jit import step
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_QUOTIENT_OFFSET = 0.01
_DIGITS = 12  # an estimate is right to this many decimal places
DOUBT = 1e-9  # far more than estimating moves a mean redundancy


class Estimates(Protocol):
    sums: Floats
    """A column's sum is its information with the selected columns, as of the last time that it was a contender."""

    def contenders(self, candidates: Indices, selected: Indices) -> Indices:
        """Return the places of the candidates that may be the best. This is called after each feature is selected."""


def mrmr(information: MutualInformation, table: Table, params: Params, workers: Workers) -> Selection:
    """Rank the features. Estimates rule most candidates out, and any rivals left are scored as in the original."""
    relevance, is_quotient = information.with_class(), params["scheme"] == "miq"
    ranking = np.argsort(-relevance, kind="stable")
    pool, wanted = ranking[1 : params["pool"]].copy(), params["n_features_to_select"] or table.n_features
    n_steps, exact = min(wanted, len(pool) + 1), _Redundancy(information, table.n_features)
    estimates = new_estimates(information, relevance, is_quotient, pool, n_steps, workers)
    for count in range(1, n_steps):
        candidates = pool[: len(pool) + 1 - count]
        places = estimates.contenders(candidates, ranking[:count])
        best = places[0]
        if len(places) > 1:
            places = places[np.lexsort((candidates[places], -relevance[candidates[places]]))]  # the order of ties
            columns = candidates[places]
            best = places[score(relevance[columns], exact.of(columns, ranking[:count]) / count, is_quotient).argmax()]
        ranking[count], candidates[best:-1] = candidates[best], candidates[best + 1 :]
        progress.advance("Ranking", count + 1, n_steps)
    chosen, redundancy = ranking[:wanted].copy(), np.full(wanted, np.nan)
    redundancy[:n_steps] = np.abs(estimates.sums[chosen[:n_steps]] / np.maximum(np.arange(n_steps), 1)).round(_DIGITS)
    criterion = np.append(relevance[chosen[0]], score(relevance[chosen[1:]], redundancy[1:], is_quotient))
    return Selection(ranking=chosen, criterion=criterion, relevance=relevance[chosen], redundancy=redundancy)


@step
def score(relevance: Any, redundancy: Any, is_quotient: bool) -> Any:
    """Return the MIQ score if `is_quotient`, and otherwise the MID score, for numbers or arrays."""
    return relevance / (redundancy + _QUOTIENT_OFFSET) if is_quotient else relevance - redundancy


@with_twin
def new_estimates(
    information: MutualInformation, relevance: Floats, is_quotient: bool, pool: Indices, n_steps: int, workers: Workers
) -> Estimates:
    """Return the estimates for a ranking. This may reorder `pool` to suit them."""
    return EveryEstimate(information, relevance, is_quotient, pool)


class EveryEstimate:
    def __init__(self, information: MutualInformation, relevance: Floats, is_quotient: bool, pool: Indices) -> None:
        self._information, self._relevance, self._is_quotient = information, relevance, is_quotient
        self.sums = np.zeros(len(relevance))
        pool.sort()  # so that memory is read in order

    def contenders(self, candidates: Indices, selected: Indices) -> Indices:
        latest = self._information.estimated(selected[-1], candidates)
        return find_contenders(candidates, self._relevance, self.sums, latest, len(selected), self._is_quotient)


class _Redundancy:
    """This keeps each column's information with the selected ones, summed in their order and updated on request."""

    def __init__(self, information: MutualInformation, n_features: int) -> None:
        self._information, self._sums, self._n_summed = (
            information,
            np.zeros(n_features),
            np.zeros(n_features, np.int64),
        )

    def of(self, columns: Indices, selected: Indices) -> Floats:
        """Return the sums. Columns far behind catch up one by one and the rest together, so as to take fewest calls."""
        behind = columns[self._n_summed[columns].argsort()]
        n_alone = int(np.append(np.arange(len(behind)) + len(selected) - self._n_summed[behind], len(behind)).argmin())
        for column in behind[:n_alone].tolist():
            terms = self._information.between(column, selected[self._n_summed[column] :], runs_down=True)
            self._sums[column] = np.append(self._sums[column], terms).cumsum()[-1]
        rest = behind[n_alone:]
        for place in range(self._n_summed[rest].min(initial=len(selected)), len(selected)):
            due = rest[self._n_summed[rest] <= place]
            self._sums[due] += self._information.between(selected[place], due)
        self._n_summed[columns] = len(selected)
        return self._sums[columns]


@with_twin
def find_contenders(
    candidates: Indices, relevance: Floats, redundancy: Floats, latest: Floats, count: int, is_quotient: bool
) -> Indices:
    """Return the places of the candidates that may be the best.

    `relevance` and `redundancy` are indexed by column. `latest`, the candidates' information with the newest selected
    feature, is first added to `redundancy`, which then sums over all `count` selected features.
    """
    redundancy[candidates] += latest
    own, mean = relevance[candidates], redundancy[candidates] / count
    to_beat = score(own, mean + DOUBT, is_quotient).max() - DOUBT
    return np.flatnonzero(score(own, mean - DOUBT, is_quotient) >= to_beat)
