"""This section compares native times with those of Weka, Octave and MATLAB."""

from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean

from fsparity.reporting.document import Block, Cell, Picture, Section, Sheet
from fsparity.study.analysis.experiments import Analysis
from fsparity.study.analysis.speedups import Speedup, speedups
from fsparity.study.report.figures.tradeoffs import SpeedupBar, speedup_chart
from fsparity.study.report.wording import BY, contender_label, rounded


def speed_section(analysis: Analysis) -> Section:
    found = speedups(analysis.results)
    caption = (
        "Speed-up of the native method, as a geometric mean over the data sets, on a logarithmic axis. "
        "Blue: against the original code. Grey: against our own second implementation, which no headline counts."
    )
    blocks: list[Block] = (
        [Picture("speedup", caption, partial(speedup_chart, _bars(found))), _sheet(found)] if found else []
    )
    return Section("speed", "Native against original", blocks)


def _bars(found: Sequence[Speedup]) -> list[SpeedupBar]:
    """Return a bar for each setting and tool, with the largest speed-up first."""
    ratios: dict[tuple[str, bool], list[float]] = {}
    for speedup in found:
        series = speedup.tool.series
        ratios.setdefault((contender_label(series), series.evidence == "original"), []).append(speedup.in_largest_cell)
    bars = [SpeedupBar(name, geometric_mean(values), original) for (name, original), values in ratios.items()]
    return sorted(bars, key=lambda bar: -bar.ratio)


def _sheet(found: Sequence[Speedup]) -> Sheet:
    headers = ["Method", "Data set", "Tool", "Evidence", f"m {BY} n", "Native, s", "Tool, s", "Speed-up", "Whole grid"]
    rows: list[list[Cell | str]] = [
        [
            speedup.tool.setting,
            speedup.tool.dataset,
            speedup.tool.series.version,
            speedup.tool.series.evidence,
            f" {BY} ".join(f"{size:,}" for size in speedup.largest_cell),
            rounded(speedup.native_seconds),
            rounded(speedup.tool_seconds),
            rounded(speedup.in_largest_cell, "best" if speedup.in_largest_cell >= 1 else "bad"),
            rounded(speedup.overall),
        ]
        for speedup in found
    ]
    caption = (
        "Mean time of one fit in the largest cell that both sides finished, without start-up, compilation or transfer. "
        "The last column is the speed-up of the time summed over all such cells."
    )
    return Sheet("speedup", caption, headers, rows)
