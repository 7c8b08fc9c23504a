"""Where two backends fit the same table, their selections are compared as the second is stored."""

from collections import Counter
from collections.abc import Mapping

from fsparity.parity.case import Case
from fsparity.parity.compare import compare_selections
from fsparity.selections.selection import Selection
from fsparity.study.datasets.cells import Draw, Tables
from fsparity.study.engine.admission import MISMATCH_FOLDER
from fsparity.study.plan.backends import resolve
from fsparity.study.plan.planner import Series
from fsparity.study.store.writer import Fit, Store

_MOST_SAVED = 5
"""A run saves at most this many mismatches for each pair of series. A real difference shows in most fits, and each file
holds a whole table.
"""


class Pairs:
    def __init__(self, store: Store, series: Mapping[int, Series], tables: Tables) -> None:
        self._store = store
        self._series = series
        self._tables = tables
        self._others = {number: store.other_backends(number) for number in series}
        self._saved: Counter[tuple[int, int]] = Counter()

    def is_paired(self, series: int) -> bool:
        return bool(self._others[series])

    def compare(self, fit: Fit) -> None:
        series = self._series[fit.series]
        for number, backend in self._others[fit.series].items():
            if fit.status == "ok" and (other := self._store.successful_fit(number, fit.draw)):
                if backend == "native":
                    self._record(series, other, fit, series.backend)
                else:
                    self._record(series, fit, other, backend)

    def _record(self, series: Series, first: Fit, second: Fit, backend: str) -> None:
        """Compare two fits and store the verdict. `backend` ran `second`. A fit that ran without a partner has no
        scores.
        """
        scored = first.scores is not None and second.scores is not None
        verdict = compare_selections(
            _selection(series, first, "native", scored), _selection(series, second, backend, scored)
        )
        pair, file = (first.series, second.series), None
        if verdict.outcome == "mismatch" and self._saved[pair] < _MOST_SAVED:
            self._saved[pair] += 1
            file = self._save(series, first.draw, verdict.detail, backend)
        self._store.add_comparison(pair, first.draw, verdict, file)

    def _save(self, series: Series, draw: Draw, detail: str, backend: str) -> str | None:
        from fsparity.parity.mismatches import save_mismatch

        table, _ = series.source.draw(draw, self._tables)
        case = Case(table, *resolve(series.setting))
        return save_mismatch(case, detail, self._store.folder / MISMATCH_FOLDER, backend).file


def _selection(series: Series, fit: Fit, backend: str, scored: bool) -> Selection:
    subset, ranking = (None, fit.selection) if series.setting.output == "ranking" else (fit.selection, None)
    return Selection(subset, ranking, fit.scores if scored else None, fit.merit, backend=backend)
