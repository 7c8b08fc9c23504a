"""A study from start to end."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fsparity.core import progress
from fsparity.core.errors import BackendUnavailableError, InputError
from fsparity.study.engine.admission import Admission, GateFailed
from fsparity.study.engine.describe import definitions, series_record, with_pseudo_truth
from fsparity.study.engine.grid import Grid
from fsparity.study.engine.pseudo_truth import find_pseudo_truths
from fsparity.study.engine.result import StudyResult
from fsparity.study.plan.loading import Study
from fsparity.study.plan.planner import Plan, Series, make_plan
from fsparity.study.records import Protocol, SeriesRecord, Status
from fsparity.study.store import database, open_results
from fsparity.study.store.writer import Store, open_store
from fsparity.study.workers.machine import usable_cores
from fsparity.study.workers.pool import LocalPool, Pool


def run_study(
    study: Study,
    out: str | Path,
    *,
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
    backends: Sequence[str] = (),
    protocol: Protocol | None = None,
    seed: int | None = None,
    repetitions: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    skip_parity: bool = False,
    retry_failed: bool = False,
    report: bool = True,
) -> StudyResult:
    """Run the parity gate, then every fit that `out` lacks, then write the report.

    Parameters
    ----------
    study : a preset's name, the path of a study file, or such a file's content as a dictionary.
    methods, datasets : run only these ids. One that the study lacks is added to it, with its defaults.
    backends : each is a backend for every method, or "ID=backend" for one.
    protocol, seed, repetitions, time_limit, memory_limit : replace the study's own keys.
    data_dir : a folder with the Colon and KDD files, which are otherwise downloaded.
    jobs : worker processes on this machine; by default, and at most, one for each core.
    scheduler : the address of a Dask scheduler, or a `distributed.Client`, to run on instead.
    skip_parity : time without the gate. The report says so.
    retry_failed : run failed and skipped fits again.
    report : whether to write the report.
    """
    folder = Path(out).expanduser()
    overrides = {"seed": seed, "repetitions": repetitions, "time_limit": time_limit, "memory_limit": memory_limit}
    plan = make_plan(study, methods, datasets, backends, protocol=protocol, **overrides)
    database.check_usable(folder)
    plan.load_real_data(data_dir)
    with closing(_open_pool(plan, jobs, scheduler)) as pool:
        admission = Admission(plan, pool, skip_parity=skip_parity)
        with database.locked(folder):
            with open_store(folder, wanted := definitions(plan)) as store:
                facts = {"name": plan.name, "preset": plan.preset, "notes": plan.notes}
                store.begin(facts | {"seed": plan.options.seed, "protocol": plan.options.protocol}, wanted)
                run = _Run(plan, store, pool, admission)
                for series in plan.series:
                    run.register(store.register(run.record(series), wanted[series.name]), series)
                with suppress(GateFailed):
                    run.fit_all(skip_parity=skip_parity, retry_failed=retry_failed)
                fits = run.statuses()
            pool.close()
            return _conclude(folder, fits, run.new_fits, admission, report=report)


def local_jobs(plan: Plan, jobs: int | None) -> int:
    """Fits that shared a core would time each other."""
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs {jobs} is not valid. Give at least 1.")
    if plan.options.threads > usable_cores():
        raise InputError(f"threads: This machine has only {usable_cores()} core(s). Give at most that many.")
    most = usable_cores() // plan.options.threads
    if jobs is not None and jobs > most:
        progress.note(f"Running {most} job(s), not {jobs}: timed fits do not share cores.")
    return min(jobs or most, most)


def _open_pool(plan: Plan, jobs: int | None, scheduler: Any) -> Pool:
    if scheduler is None:
        return LocalPool(plan.tables, plan.options.threads, local_jobs(plan, jobs))
    if jobs is not None:
        raise InputError("--jobs is for this machine, and --scheduler for a cluster. Give only one of them.")
    if find_spec("distributed") is None:
        raise BackendUnavailableError("--scheduler needs Dask. Install it with: pip install 'fsparity[cluster]'")
    from fsparity.study.workers.cluster import ClusterPool

    return ClusterPool(plan.tables, plan.options.threads, scheduler)


class _Run:
    def __init__(self, plan: Plan, store: Store, pool: Pool, admission: Admission) -> None:
        self._plan = plan
        self._store = store
        self._pool = pool
        self._admission = admission
        self._series: dict[int, Series] = {}
        self._grid: Grid | None = None

    @property
    def new_fits(self) -> int:
        return self._grid.stored if self._grid else 0

    def record(self, series: Series) -> SeriesRecord:
        return series_record(series, self._admission.provenance(series), self._plan.tables)

    def register(self, number: int, series: Series) -> None:
        self._series[number] = series
        if (truth := self._store.pseudo_truth(number)) is not None:
            self._adopt(number, truth)

    def _adopt(self, number: int, truth: tuple[int, ...]) -> None:
        self._series[number] = with_pseudo_truth(self._series[number], truth)
        self._store.set_pseudo_truth(number, truth, self.record(self._series[number]))

    def fit_all(self, *, skip_parity: bool, retry_failed: bool) -> None:
        store = self._store
        store.forget_failed_gates()
        self._admission.admit(store)
        for number, series in self._series.items() if retry_failed else ():
            store.forget_failures(number, series)
        marked = [number for number, one in self._series.items() if not skip_parity or store.missing(number, one)]
        store.mark_parity(marked, skipped=skip_parity)
        store.commit()
        for number, truth in find_pseudo_truths(self._plan, self._series, store, self._pool).items():
            self._adopt(number, truth)
        store.commit()
        self._grid = Grid(self._plan, self._series, store, self._pool)
        self._grid.run(lambda: self._admission.admit(store))

    def statuses(self) -> dict[Status, int]:
        counts: Counter[Status] = Counter()
        for number, series in self._series.items():
            for _, status, count in self._store.counts(number, series):
                counts[status] += count
        return dict(counts)


def _conclude(
    folder: Path, fits: dict[Status, int], new_fits: int, admission: Admission, *, report: bool
) -> StudyResult:
    parity = tuple(admission.parity.values())
    with open_results(folder) as results:
        study = results.study
    page = None
    if report and all(result.passed for result in parity):
        from fsparity.study.report import build_report

        page = build_report(folder)
    return StudyResult(folder, fits, new_fits, parity, study.pairs_compared, study.grid_mismatches, study.notes, page)
