"""What a fit is expected to cost: enough to size batches, weigh progress, and estimate a dry run."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from fsparity.study.plan.planner import Series
from fsparity.study.store.ledger import Cell


class _Law(NamedTuple):
    """Seconds = fixed + unit x (n / 1000)^rows x (m / 100)^columns."""

    fixed: float
    unit: float
    rows: float = 1.0
    columns: float = 1.0

    def seconds(self, cell: Cell) -> float:
        m, n = cell
        return float(self.fixed + self.unit * (n / 1000) ** self.rows * (m / 100) ** self.columns)


# Rough costs on one AMD EPYC core over the presets' grids, transfer included: native, then the original tool.
_LAWS = {
    "chi2": (_Law(4e-4, 1.5e-3, 0.7), _Law(3e-3, 0.02)),
    "infogain": (_Law(4e-4, 1.5e-3, 0.7), _Law(3e-3, 0.025)),
    "relieff": (_Law(7e-4, 6e-3, 1.6, 0.5), _Law(3e-3, 0.9, 2)),
    "mrmr": (_Law(5e-4, 1.7e-3, 0.2, 1.9), _Law(0.03, 0.4, 0.5, 2)),
    "cfs": (_Law(5e-4, 3e-3, 0.4, 0.6), _Law(3e-3, 0.04, 0.9, 1.3)),
    "fcbf": (_Law(4e-4, 2e-3, 0.6, 0.8), _Law(3e-3, 0.04)),
    "interact": (_Law(4e-4, 2.5e-3, 0.5, 0.7), _Law(3e-3, 0.25, 1, 1.3)),
    "consistency": (_Law(4e-4, 2.6e-3, 0.7, 0.7), _Law(3e-3, 0.25, 1, 1.1)),
    "svm-rfe": (_Law(2e-3, 10, 1.8, 1.5), _Law(0.02, 50, 1.8, 1.5)),
    "fsp": (_Law(4e-4, 2.5e-3, 1.15), _Law(0.03, 1.2, 1, 0.1)),
    "wrapper-c45": (_Law(1e-3, 0.5, 0.9, 1.3), _Law(0.05, 20, 1.1, 1.2)),
    "wrapper-knn": (_Law(1e-3, 0.06, 0.7, 1.1), _Law(0.05, 170, 2)),
    "wrapper-nb": (_Law(1e-3, 0.09, 0.7, 1.4), _Law(0.05, 13)),
}
_FAST_SVM_RFE = _Law(7e-4, 3e-3, 1.2, 1.1)
_UNKNOWN = _Law(5e-3, 0.05)
_SVM = _Law(8e-3, 7e-3, 1.2, 0.5)
_FOLD_FITS = 4.0  # five, on four fifths of the rows
_PRIOR_SECONDS = 0.5


def expected_seconds(series: Series, cell: Cell) -> float:
    setting = series.setting
    native, original = _LAWS.get(setting.method, (_UNKNOWN, _UNKNOWN))
    if setting.params.get("solver") == "fast":
        native = _FAST_SVM_RFE
    seconds = (native if series.backend == "native" else original).seconds(cell)
    if series.source.dataset.scoring != "svm":
        return seconds
    return seconds * (1 + _FOLD_FITS * (series.source.protocol == "default")) + _SVM.seconds(cell)


def total_seconds(series: Series, counts: Mapping[Cell, int]) -> float:
    return sum(expected_seconds(series, cell) * count for cell, count in counts.items())


class Forecast:
    """The work that is left, with each setting's expected cost corrected by what its fits have really taken."""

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
        """One fit is over. One that failed has no `seconds`, and teaches nothing."""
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
