"""mRMR (Peng, Long and Ding 2005): each next feature is the most relevant and least redundant one left.

Relevance is the mutual information with the class, and redundancy its mean with the features chosen so far. MID takes
their difference and MIQ their quotient. As in the original, only a pool of the most relevant features competes.
"""

from typing import Any

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.evaluators.mutual_information import MutualInformation
from fsparity.native.runtime.jit import accelerated_by, kernel, step
from fsparity.native.runtime.workers import Workers

_QUOTIENT_OFFSET = 0.01
_DOUBT = 1e-9  # far more than estimating moves a mean redundancy


def mrmr(information: MutualInformation, table: Table, params: Params, workers: Workers) -> Selection:
    """Estimates rule most candidates out. Only where several are left are their scores computed as in the original."""
    relevance, is_quotient = information.with_class(), params["scheme"] == "miq"
    ranking = np.argsort(-relevance, kind="stable")
    wanted = params["n_features_to_select"] or table.n_features
    pool = np.sort(ranking[1 : params["pool"]])  # in column order, which reads memory in order
    exact, estimates = _Redundancy(information, table.n_features), np.zeros(table.n_features)
    n_steps = min(wanted, len(pool) + 1)
    for count in range(1, n_steps):
        candidates = pool[: len(pool) + 1 - count]
        latest = information.estimated(ranking[count - 1], candidates)
        places = _contenders(candidates, relevance, estimates, latest, count, is_quotient)
        if len(places) > 1:
            places = places[
                np.argsort(-relevance[candidates[places]], kind="stable")
            ]  # the more relevant of equals wins
            columns = candidates[places]
            places = places[
                _score(relevance[columns], exact.of(columns, ranking[:count]) / count, is_quotient).argmax() :
            ]
        ranking[count], candidates[places[0] : -1] = candidates[places[0]], candidates[places[0] + 1 :]
        progress.advance("Ranking", count + 1, n_steps)
    return Selection(ranking=ranking[:wanted].copy())


@step
def _score(relevance: Any, redundancy: Any, is_quotient: bool) -> Any:
    """Of numbers or arrays."""
    return relevance / (redundancy + _QUOTIENT_OFFSET) if is_quotient else relevance - redundancy


class _Redundancy:
    """Each column's information with the selected ones, summed in their order, and updated when asked for."""

    def __init__(self, information: MutualInformation, n_features: int) -> None:
        self._information, self._sums, self._n_summed = (
            information,
            np.zeros(n_features),
            np.zeros(n_features, np.int64),
        )

    def of(self, columns: Indices, selected: Indices) -> Floats:
        """Those far behind catch up one by one, and the rest together, whichever takes fewer calls."""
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


@accelerated_by(":_contenders_in_two_passes")
def _contenders(
    candidates: Indices, relevance: Floats, redundancy: Floats, latest: Floats, count: int, is_quotient: bool
) -> Indices:
    """The places of the candidates that may be the best.

    `relevance` and `redundancy` are indexed by column. That is summed over the `count` selected features, once the
    candidates' information with the `latest` one has been added here.
    """
    redundancy[candidates] += latest
    own, mean = relevance[candidates], redundancy[candidates] / count
    to_beat = _score(own, mean + _DOUBT, is_quotient).max() - _DOUBT
    return np.flatnonzero(_score(own, mean - _DOUBT, is_quotient) >= to_beat)


@kernel
def _contenders_in_two_passes(
    candidates: Indices, relevance: Floats, redundancy: Floats, latest: Floats, count: int, is_quotient: bool
) -> Indices:
    to_beat, share, places, n_places = -np.inf, 1 / count, np.empty(len(candidates), np.int64), 0
    for place in range(len(candidates)):
        column = np.uint64(candidates[place])
        redundancy[column] += latest[place]
        to_beat = max(to_beat, _score(relevance[column], redundancy[column] * share + _DOUBT, is_quotient) - _DOUBT)
    for place in range(len(candidates)):
        column, places[np.uint64(n_places)] = np.uint64(candidates[place]), place
        n_places += _score(relevance[column], redundancy[column] * share - _DOUBT, is_quotient) >= to_beat
    return places[:n_places]
