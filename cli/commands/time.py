"""`fsparity time` times native code beside the original tools, on a user's file."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.catalogue import find_method
from fsparity.cli import console
from fsparity.cli.method_options import MethodOptions, assigned, backends_of
from fsparity.cli.option_groups import PATH, option, with_option_groups
from fsparity.cli.table_options import FILE_HELP, TableOptions
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.parity.timing import MethodTiming

_HEADERS = ("method", "against", "same", "native (range)", "original (range)", "ratio", "start-up: native, original")


@dataclass(frozen=True)
class Racing:
    method_ids: tuple[str, ...] = option("--method", multiple=True, metavar="ID", help="Only this method. Repeatable.")
    backend: tuple[str, ...] = option(
        "--backend", multiple=True, default=["original"], metavar="[ID=]B", help="What to time against. Repeatable."
    )
    time_limit: float = option(
        "--time-limit", default=60, type=float, metavar="SECONDS", help="Stop a fit that takes longer."
    )
    fractions: str = option(
        "--fractions", default="", metavar="X,X", help="Also time these shares of the rows and columns, as in 0.25,0.5."
    )
    chart: Path | None = option("--out", type=PATH, metavar="FILE", help="Draw the times as .png or .pdf.")
    as_json: bool = option("--json", is_flag=True, help="Print the results as JSON.")

    @property
    def shares(self) -> list[float]:
        try:
            return [float(word) for word in self.fractions.split(",") if word]
        except ValueError:
            raise InputError(f"--fractions {self.fractions!r} is not valid. Give numbers such as 0.25,0.5.") from None


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@with_option_groups
def time(file: Path, racing: Racing, setting: MethodOptions, reading: TableOptions) -> None:
    """Time native code beside the original tools, and check that both select alike."""
    from fsparity.files.write import check_writable
    from fsparity.parity.timing import time_methods
    from fsparity.weka_syntax.reading import within

    typed, shares = setting.weka_setting(bool(racing.method_ids), as_typed=False), racing.shares
    named = [typed] if typed else [(find_method(name), {}) for name in dict.fromkeys(racing.method_ids)]
    if setting.assignments and not named:
        raise InputError("--set needs a method to go to. Add --method.")
    settings, as_original = assigned(named, setting.assignments)[0], setting.as_original or bool(typed)
    if racing.chart is not None:
        check_writable(racing.chart, file, (".png", ".pdf"))
    table, backends = reading.read(file, as_original), backends_of(racing.backend, "original")
    methods = [(method.id, within(table, params) if typed else params) for method, params in settings]
    with console.showing_progress():
        timings = time_methods(
            table,
            methods=methods,
            backend=backends,
            time_limit=racing.time_limit,
            fractions=shares,
            as_original=as_original,
        )
    if not any(timing.native_seconds for timing in timings):
        raise InputError(f"Nothing could be timed. {timings[0].note}")
    if racing.chart is not None:
        from fsparity.parity.timing_chart import write_chart

        write_chart(timings, racing.chart.expanduser())
    if racing.as_json:
        console.print_json({"methods": [timing.to_json() for timing in timings]})
    else:
        _print(timings)
    if any(each.same is False for timing in timings for each in (timing, *timing.growth)):
        sys.exit(1)


def _print(timings: list["MethodTiming"]) -> None:
    console.print_table(_HEADERS, map(_row, timings))
    console.out.print("\nTimes are in seconds. Each is the median of up to seven warm fits on one thread.")
    for timing in timings:
        if timing.note:
            console.out.print(printable(f"{timing.method}: {timing.note}"))
    if parts := [part for timing in timings for part in timing.growth]:
        console.out.print("\nOn parts of the table:")
        rows = ([part.method, f"{part.n_samples:,}", f"{part.n_features:,}", *_row(part)[2:-1]] for part in parts)
        console.print_table(("method", "rows", "features", *_HEADERS[2:-1]), rows)


def _row(timing: "MethodTiming") -> list[str]:
    def spread(seconds: float | None, ends: tuple[float, float] | None) -> str:
        if seconds is None or ends is None:
            return "-" if seconds is None else f"over {seconds:g}"
        return f"{seconds:.3g} ({ends[0]:.2g} to {ends[1]:.2g})"

    startups = timing.native_startup_seconds, timing.original_startup_seconds
    return [
        timing.method,
        timing.version or "-",
        {True: "yes", False: "NO", None: "-"}[timing.same],
        spread(timing.native_seconds, timing.native_range),
        spread(timing.original_seconds, timing.original_range),
        "-" if timing.ratio is None else f"{'over ' * timing.stopped}{timing.ratio:,.1f}x",
        ", ".join("-" if seconds is None else f"{seconds:.2f}" for seconds in startups),
    ]
