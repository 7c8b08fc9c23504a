"""A session is one run's work on an open store. It enters the series, passes the gate, and fits what is missing."""

from collections import Counter
from collections.abc import Mapping

from fsparity.study.engine.admission import Admission
from fsparity.study.engine.describe import series_record, with_pseudo_truth
from fsparity.study.engine.pseudo_truth import find_pseudo_truths
from fsparity.study.engine.timed_fits import TimedFits
from fsparity.study.plan.planner import Plan, Series
from fsparity.study.records import SeriesRecord, Status
from fsparity.study.store.definitions import Definition
from fsparity.study.store.reader import SeriesName
from fsparity.study.store.writer import Store
from fsparity.study.workers.pool import Pool


class Session:
    def __init__(self, plan: Plan, store: Store, pool: Pool, admission: Admission) -> None:
        self._plan = plan
        self._store = store
        self._pool = pool
        self._admission = admission
        self._series: dict[int, Series] = {}
        self._grid: TimedFits | None = None

    @property
    def new_fits(self) -> int:
        return self._grid.stored if self._grid else 0

    def enter(self, definitions: Mapping[SeriesName, Definition]) -> None:
        plan, store = self._plan, self._store
        facts = {"name": plan.name, "preset": plan.preset, "notes": plan.notes}
        protocol = {"protocol": plan.protocol.name, "edition": plan.protocol.edition}
        store.begin(facts | protocol | {"seed": plan.options.seed}, definitions)
        store.forget_failed_gates()
        for series in plan.series:
            number = store.register(self._record(series), definitions[series.name])
            self._series[number] = series
            if (truth := store.pseudo_truth(number)) is not None:
                self._adopt(number, truth)

    def fit_all(self, *, retry_failed: bool) -> None:
        """Run every missing fit. Raise `GateFailed` rather than time anything on a worker that has failed the gate."""
        store, skipped = self._store, self._admission.skips_parity
        self._admission.admit(store)
        if retry_failed:
            for number, series in self._series.items():
                store.forget_failures(number, series)
        affected = [number for number, one in self._series.items() if not skipped or store.missing(number, one)]
        store.mark_parity(affected, skipped=skipped)
        store.commit()
        for number, truth in find_pseudo_truths(self._plan, self._series, store, self._pool).items():
            self._adopt(number, truth)
        store.commit()
        self._grid = TimedFits(self._plan, self._series, store, self._pool)
        self._grid.run(lambda: self._admission.admit(store))

    def statuses(self) -> dict[Status, int]:
        counts: Counter[Status] = Counter()
        for number, series in self._series.items():
            for _, status, count in self._store.counts(number, series):
                counts[status] += count
        return dict(counts)

    def _record(self, series: Series) -> SeriesRecord:
        return series_record(series, self._admission.provenance(series), self._plan.tables)

    def _adopt(self, number: int, truth: tuple[int, ...]) -> None:
        self._series[number] = with_pseudo_truth(self._series[number], truth)
        self._store.set_pseudo_truth(number, truth, self._record(self._series[number]))
