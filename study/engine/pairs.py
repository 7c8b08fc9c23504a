"""Where two backends fit the same table, their selections are compared as the second is stored."""

from collections.abc import Mapping

from fsparity.core.arrays import Floats, Indices
from fsparity.core.selection import Selection
from fsparity.parity.results import Verdict
from fsparity.study.datasets.cells import Draw, Tables
from fsparity.study.engine.admission import MISMATCH_FOLDER
from fsparity.study.plan.planner import Series
from fsparity.study.plan.settings import resolve
from fsparity.study.store.writer import Fit, Store

_MOST_SAVED = 5
"""For each pair of series in one run: a real difference shows in most fits, and each file holds a whole table."""


class Pairs:
    def __init__(self, store: Store, series: Mapping[int, Series], tables: Tables) -> None:
        self._store = store
        self._series = series
        self._tables = tables
        self._others = {number: store.other_backends(number) for number in series}
        self._saved: dict[tuple[int, int], int] = {}

    def is_paired(self, series: int) -> bool:
        return bool(self._others[series])

    def compare(self, fit: Fit) -> None:
        series = self._series[fit.series]
        for other, backend in self._others[fit.series].items():
            selection, scores = self._store.choice(other, fit.draw)
            if selection is None or fit.selection is None:
                continue
            scored = scores is not None and fit.scores is not None
            sides = {
                fit.series: _selection(series, fit.selection, fit.scores if scored else None),
                other: _selection(series, selection, scores if scored else None),
            }
            native_first = (other, fit.series) if backend < series.backend else (fit.series, other)
            self._record(native_first, sides, series, fit.draw)

    def _record(self, pair: tuple[int, int], sides: Mapping[int, Selection], series: Series, draw: Draw) -> None:
        from fsparity.parity.compare import compare_selections

        verdict = compare_selections(sides[pair[0]], sides[pair[1]])
        file = None
        if verdict.outcome == "mismatch" and self._saved.get(pair, 0) < _MOST_SAVED:
            self._saved[pair] = self._saved.get(pair, 0) + 1
            file = self._save(series, draw, verdict)
        self._store.add_comparison(pair, draw, verdict, file)

    def _save(self, series: Series, draw: Draw, verdict: Verdict) -> str | None:
        from fsparity.parity.mismatches import save_mismatch

        table, _ = series.source.draw(draw, self._tables)
        return save_mismatch(table, *resolve(series.setting), verdict.detail, self._store.folder / MISMATCH_FOLDER).file


def _selection(series: Series, columns: Indices, scores: Floats | None) -> Selection:
    if series.setting.output == "ranking":
        return Selection(ranking=columns, scores=scores)
    return Selection(subset=columns, scores=scores)
