"""This module predicts a fit's cost well enough to size batches, weigh progress, and estimate a dry run."""

from collections import defaultdict
from collections.abc import Mapping

from fsparity.catalogue import known_method
from fsparity.model.cost import Cost, Law
from fsparity.study.plan.planner import Series
from fsparity.study.store.ledger import Cell

_SVM = Law(8e-3, 7e-3, 1.2, 0.5)
_FOLD_FITS = 4.0  # five fits, each on four fifths of the rows
_PRIOR_SECONDS = 0.5


def expected_seconds(series: Series, cell: Cell) -> float:
    setting = series.setting
    cost = method.cost if (method := known_method(setting.method)) else Cost()
    seconds = (cost.native_law(setting.params) if series.backend == "native" else cost.original).seconds(*cell)
    if series.source.dataset.scoring != "svm":
        return seconds
    return seconds * (1 + _FOLD_FITS * (not series.source.protocol.scoring.selects_before_folds)) + _SVM.seconds(*cell)


def total_seconds(series: Series, counts: Mapping[Cell, int]) -> float:
    return sum(expected_seconds(series, cell) * count for cell, count in counts.items())


class Forecast:
    """A forecast tracks the work left, and corrects each setting's expected cost by what its fits have really taken."""

    def __init__(self) -> None:
        self._left: dict[tuple[str, str, str], float] = defaultdict(float)
        self._expected: dict[tuple[str, str, str], float] = defaultdict(lambda: _PRIOR_SECONDS)
        self._taken: dict[tuple[str, str, str], float] = defaultdict(lambda: _PRIOR_SECONDS)

    @staticmethod
    def _kind(series: Series) -> tuple[str, str, str]:
        return series.experiment, series.setting.id, series.backend

    def add(self, series: Series, counts: Mapping[Cell, int]) -> None:
        self._left[self._kind(series)] += total_seconds(series, counts)

    def settle(self, series: Series, cell: Cell, seconds: float | None) -> None:
        """Note that one fit is over. A failed fit has no `seconds`, and does not correct the forecast."""
        kind, expected = self._kind(series), expected_seconds(series, cell)
        self._left[kind] -= expected
        if seconds is not None:
            self._expected[kind] += expected
            self._taken[kind] += seconds

    def seconds(self, series: Series, cell: Cell) -> float:
        return expected_seconds(series, cell) * self._correction(self._kind(series))

    @property
    def seconds_left(self) -> float:
        return max(0.0, sum(left * self._correction(kind) for kind, left in self._left.items()))

    def _correction(self, kind: tuple[str, str, str]) -> float:
        return self._taken[kind] / self._expected[kind]
