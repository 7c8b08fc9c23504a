"""This module runs a study from start to end."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fsparity.plumbing import progress
from fsparity.plumbing.cores import usable_cores
from fsparity.plumbing.errors import BackendUnavailableError, InputError
from fsparity.reporting.folder import STUDY_STORE
from fsparity.study.engine.admission import Admission, GateFailed
from fsparity.study.engine.describe import definitions
from fsparity.study.engine.result import StudyResult
from fsparity.study.engine.session import Session
from fsparity.study.plan.loading import Study
from fsparity.study.plan.planner import Plan, make_plan
from fsparity.study.protocols.editions import find_protocol
from fsparity.study.protocols.model import Protocol
from fsparity.study.records import ProtocolName
from fsparity.study.store import database, open_results
from fsparity.study.store.writer import open_store
from fsparity.study.workers.pool import LocalPool, Pool


def run_study(
    study: Study,
    out: str | Path,
    *,
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
    backends: Sequence[str] = (),
    protocol: ProtocolName | None = None,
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
    study : str, path or dict
        A preset's name, a study file, or such a file's content. In a dict, a function, class or estimator may stand for
        its import path.
    out : str or path
        The folder of the store and the report.
    methods, datasets : list of str
        Run only these. One that the study lacks is added to it, with its defaults.
    backends : list of str
        Each is a backend for every method, or "ID=backend" for one.
    protocol, seed, repetitions, time_limit, memory_limit
        Replace the study's own keys.
    data_dir : str or path, optional
        A folder with the Colon and KDD files, which are otherwise downloaded.
    jobs : int, optional
        Worker processes on this machine; by default, and at most, one for each core.
    scheduler : str or distributed.Client, optional
        A Dask cluster to run on instead.
    skip_parity : bool
        Time without the gate. The report says so until a later run passes it.
    retry_failed : bool
        Run failed and skipped fits again.
    report : bool
        Whether to write the report.

    Returns
    -------
    StudyResult
        With `passed`, `gate_passed`, the `fits` by status, `new_fits`, `parity`, `pairs_compared`, `mismatches`,
        `notes`, and the paths of its `folder` and `report`.
    """
    if sys.platform == "win32":
        raise BackendUnavailableError("Studies do not run on Windows, where their workers cannot start. Use WSL.")
    folder = Path(out).expanduser()
    overrides = {"seed": seed, "repetitions": repetitions, "time_limit": time_limit, "memory_limit": memory_limit}
    plan = make_plan(study, methods, datasets, backends, begun_under(folder), protocol=protocol, **overrides)
    database.check_usable(folder)
    plan.load_real_data(data_dir)
    with ExitStack() as until_reported:
        with closing(_open_pool(plan, jobs, scheduler)) as pool:
            admission = Admission(plan, pool, skip_parity=skip_parity)
            until_reported.enter_context(database.locked(folder))
            result = _fit(plan, folder, pool, admission, retry_failed=retry_failed)
        if not (report and result.gate_passed):
            return result
        from fsparity.study.report import build_report

        return replace(result, report=build_report(folder))


def begun_under(folder: Path) -> Protocol | None:
    if not (folder / STUDY_STORE).is_file():
        return None
    with open_results(folder) as results:
        return find_protocol(results.study.protocol, results.study.edition)


def local_jobs(plan: Plan, jobs: int | None) -> int:
    """Return how many jobs to run on this machine. Jobs never share a core, as that would distort their times."""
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
        raise BackendUnavailableError("--scheduler needs Dask. Install it with: pip install distributed")
    from fsparity.study.workers.cluster import ClusterPool

    return ClusterPool(plan.tables, plan.options.threads, scheduler)


def _fit(plan: Plan, folder: Path, pool: Pool, admission: Admission, *, retry_failed: bool) -> StudyResult:
    wanted = definitions(plan)
    with open_store(folder, wanted) as store:
        session = Session(plan, store, pool, admission)
        session.enter(wanted)
        with suppress(GateFailed):
            session.fit_all(retry_failed=retry_failed)
        fits = session.statuses()
    with open_results(folder) as results:
        study = results.study
    parity = tuple(admission.parity.values())
    return StudyResult(folder, fits, session.new_fits, parity, study.pairs_compared, study.grid_mismatches, study.notes)
