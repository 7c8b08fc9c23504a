"""`fsparity study` runs a scalability study, or estimates how long one would take."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.cli import console
from fsparity.cli.option_groups import PATH, option, with_option_groups
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.parity.results import MethodParity
    from fsparity.study.engine.estimate import Estimate
    from fsparity.study.engine.result import StudyResult

_PRESETS = (
    "quick, paper-2012, paper-2018, paper-times, classic, microarray, redundancy, wrappers, embedded, colon or kddcup99"
)
_MOST_LISTED = 5
_FAILURES = {"timeout": "timed out", "memory": "out of memory", "error": "raised an error"}


@dataclass(frozen=True)
class Choices:
    """These options are passed on to `run_study` or `estimate_study` under their fields' names."""

    methods: tuple[str, ...] = option("--method", multiple=True, metavar="ID", help="Run only this method. Repeatable.")
    datasets: tuple[str, ...] = option(
        "--dataset", multiple=True, metavar="ID", help="Run only this data set. Repeatable."
    )
    backends: tuple[str, ...] = option(
        "--backend", multiple=True, metavar="[ID=]B", help="native, weka, octave, matlab or original. Repeatable."
    )
    protocol: str | None = option("--protocol", metavar="P", help="default or as-published.")
    seed: int | None = option("--seed", type=int, metavar="N", help="Replace the study's seed.")
    repetitions: int | None = option("--repetitions", type=int, metavar="N", help="Replace the study's repetitions.")
    time_limit: float | None = option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop a fit that takes longer."
    )
    memory_limit: str | None = option("--memory-limit", metavar="SIZE", help="Stop a fit that needs more: 500MB, 2GB.")
    jobs: int | None = option("--jobs", type=int, metavar="N", help="Worker processes; one a core by default.")
    skip_parity: bool = option("--skip-parity", is_flag=True, help="Leave out the gate; marks the report.")
    retry_failed: bool = option("--retry-failed", is_flag=True, help="Run failed and skipped fits again.")


@click.command(epilog=f"PRESET_OR_TOML: A study file, or {_PRESETS}.")
@click.argument("preset_or_toml", metavar="PRESET_OR_TOML")
@click.option("--out", type=PATH, metavar="DIR", help="The folder for the results and the report.")
@click.option("--data-dir", type=PATH, metavar="DIR", help="Read Colon and KDD here; do not download.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--dry-run", is_flag=True, help="Only count the fits and estimate the time.")
@with_option_groups
def study(
    preset_or_toml: str, out: Path | None, data_dir: Path | None, scheduler: str | None, dry_run: bool, choices: Choices
) -> None:
    """Check parity, time methods over a grid of sizes, and write a report. Run again, it resumes."""
    from fsparity.study import estimate_study, run_study

    if dry_run:
        with console.showing_progress():
            _print(_estimate_lines(estimate_study(preset_or_toml, out, **asdict(choices))))
        return
    if out is None:
        raise InputError("The study needs a folder for its results. Add --out DIR.")
    with console.showing_progress():
        result = run_study(preset_or_toml, out, data_dir=data_dir, scheduler=scheduler, **asdict(choices))
    _print(_result_lines(result))
    if not result.passed:
        sys.exit(1)


def _print(lines: Iterator[str]) -> None:
    for line in lines:
        console.out.print(printable(line))


def _estimate_lines(estimate: "Estimate") -> Iterator[str]:
    yield f"Fits: {estimate.fits:,}, of which {estimate.to_run:,} are still to run."
    units = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
    unit, size = next((unit, size) for unit, size in units if estimate.seconds >= 2 * size)
    yield (
        f"Estimated time: about {estimate.seconds / size:,.0f} {unit} with {estimate.jobs} job(s), gate and report "
        "included. It rests on another machine's costs, so allow a factor of three."
    )
    yield from estimate.caveats


def _result_lines(result: "StudyResult") -> Iterator[str]:
    yield from result.notes
    failed = {status: count for status, count in result.fits.items() if status != "ok"}
    yield f"Fits: {result.fits.get('ok', 0):,} done, {sum(failed.values()):,} failed; {result.new_fits:,} in this run."
    if failed:
        kinds = ", ".join(f"{count:,} {_FAILURES.get(status, status)}" for status, count in failed.items())
        yield f"Failed: {kinds}. The report gives the reasons; --retry-failed runs them again."
    yield from _gate_lines(result)
    if result.pairs_compared:
        yield f"Backends: {result.pairs_compared:,} pairs of selections compared, {len(result.mismatches):,} differ."
    for one in result.mismatches[:_MOST_LISTED]:
        place = f"{one.setting} on {one.dataset}, {one.n_features} features by {one.n_samples} rows"
        yield f"  {place}: {one.detail} {one.file or ''}"
    if result.report:
        yield f"Report: {result.report}"


def _gate_lines(result: "StudyResult") -> Iterator[str]:
    if not result.parity:
        yield "Parity: the gate was skipped."
    elif result.gate_passed:
        yield f"Parity: {'; '.join(_passed_parts(result.parity))}."
    else:
        yield f"Parity: the gate failed, so {'the study stopped' if result.new_fits else 'nothing was timed'}."
    for failure in (one for one in result.parity if not one.passed):
        yield f"  {failure.method}: {len(failure.mismatches)} mismatch(es), {failure.refusals} refusal(s)."
        for mismatch in failure.mismatches[:_MOST_LISTED]:
            yield f"    {mismatch.detail} {mismatch.command or ''}"


def _passed_parts(parity: "tuple[MethodParity, ...]") -> Iterator[str]:
    sides: dict[tuple[bool, bool], list[MethodParity]] = {}
    for one in parity:
        if one.mode != "unverified":
            sides.setdefault((one.mode == "replayed", one.evidence == "original"), []).append(one)
    for (replayed, original), checked in sides.items():
        tools = " and ".join(sorted({one.version for one in checked}))
        other = "recorded outputs of " * replayed + ("the originals" if original else "our second implementations")
        yield f"passed on {sum(one.examples for one in checked):,} examples against {other} in {tools}"
    if unverified := sorted({one.method for one in parity if one.mode == "unverified"}):
        yield f"unverified: {', '.join(unverified)}"
