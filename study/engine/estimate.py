"""A dry run works out how much a study has left to do. It starts no tool and writes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsparity.reporting.folder import STUDY_STORE
from fsparity.study.engine.costs import total_seconds
from fsparity.study.engine.describe import definitions, with_pseudo_truth
from fsparity.study.engine.run import begun_under, local_jobs
from fsparity.study.plan.backends import counterpart
from fsparity.study.plan.loading import Study
from fsparity.study.plan.planner import Plan, Series, make_plan
from fsparity.study.plan.selectors import is_selector
from fsparity.study.store import database
from fsparity.study.store.definitions import check_compatible
from fsparity.study.store.ledger import Cell, Ledger

_START_SECONDS = 5.0
_GATE_SECONDS = 3.0
"""The gate takes about this long for each setting."""
_REPORT_SECONDS = 0.3
"""The report takes about this long for each series."""


@dataclass(frozen=True)
class Estimate:
    fits: int
    to_run: int
    """The folder lacks this many of the fits."""
    jobs: int
    seconds: float
    """This is the time on `jobs` cores, with gate and report. It is only a guide, being based on another machine."""
    caveats: tuple[str, ...]


def estimate_study(
    study: Study,
    out: str | Path | None = None,
    *,
    methods: Sequence[str] = (),
    datasets: Sequence[str] = (),
    backends: Sequence[str] = (),
    jobs: int | None = None,
    skip_parity: bool = False,
    retry_failed: bool = False,
    **keys: Any,
) -> Estimate:
    """Check a study and count its fits, without running any.

    Parameters
    ----------
    study, out, methods, datasets, backends, jobs, skip_parity, retry_failed, **keys
        As for `run_study`.

    Returns
    -------
    Estimate
        With the number of `fits`, those still `to_run`, `caveats`, and `seconds` on `jobs` cores. The time comes from
        built-in costs, so allow a factor of three.
    """
    plan = make_plan(
        study, methods, datasets, backends, None if out is None else begun_under(Path(out).expanduser()), **keys
    )
    jobs = local_jobs(plan, jobs)
    fits = to_run = 0
    seconds = 0.0
    with _ledger(plan, out) as ledger:
        for planned in plan.series:
            series, missing = _left_to_do(planned, ledger, retry_failed)
            fits += len(series.cells) * series.repetitions
            to_run += missing.total()
            seconds += total_seconds(series, missing)
    gated = {one.setting.id for one in plan.series if counterpart(one.setting) and to_run and not skip_parity}
    seconds = _START_SECONDS + (seconds + _GATE_SECONDS * len(gated)) / jobs + _REPORT_SECONDS * len(plan.series)
    return Estimate(fits, to_run, jobs, seconds, tuple(dict.fromkeys(_caveats(plan))))


@contextmanager
def _ledger(plan: Plan, out: str | Path | None) -> Iterator[Ledger | None]:
    if out is None or not ((folder := Path(out).expanduser()) / STUDY_STORE).exists():
        yield None
        return
    with database.reading(folder) as connection:
        check_compatible(connection, definitions(plan), folder)
        yield Ledger(connection)


def _left_to_do(series: Series, ledger: Ledger | None, retry_failed: bool) -> tuple[Series, Counter[Cell]]:
    if ledger is None or (number := ledger.find(series.name)) is None:
        return series, Counter(dict.fromkeys(series.cells, series.repetitions))
    if (truth := ledger.pseudo_truth(number)) is not None:
        series = with_pseudo_truth(series, truth)
    return series, ledger.missing(number, series, failed_too=retry_failed)


def _caveats(plan: Plan) -> Iterator[str]:
    for series in plan.series:
        if series.optional:
            yield f"Fits on {series.backend} are counted, but run only where it is installed."
        if is_selector(series.setting):
            yield f"The cost of {series.setting.id} is unknown; it is counted as a simple filter."
        if series.source.dataset.scoring == "pseudo-truth":
            yield "Cells too narrow for their pseudo ground truth are counted until it is known, but will not run."
    if plan.options.time_limit:
        yield "Fits that the time limit will stop or skip are counted in full."
