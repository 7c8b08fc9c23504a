"""The tables and the chart of a speed run."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from matplotlib.figure import Figure

from benchmarks.cells import GENERAL, Cell
from benchmarks.printing import figure, megabytes, print_machine, print_table
from benchmarks.trial import Trial
from fsparity.core.provenance import Provenance

_LEAST_MEAN = 40
_HEADERS = (
    "Method",
    "Workload",
    "Other side",
    "Native, s",
    "Other, s",
    "Speed-up",
    "Target",
    "Same selection",
    "Peak MB",
)


class Ratio(NamedTuple):
    value: float
    lower_bound: bool

    def __str__(self) -> str:
        return f"{'> ' * self.lower_bound}{figure(self.value)}x"


def _ratio(other: Trial, native: Trial) -> Ratio:
    return Ratio(other.seconds / native.seconds, other.stopped)


def _seconds(trial: Trial) -> str:
    return f"{'> ' * trial.stopped}{figure(trial.seconds)}"


@dataclass
class Row:
    cell: Cell
    native: Trial
    original: Trial | None = None
    provenance: Provenance | None = None
    peers: list[tuple[str, int, Trial, Trial]] = field(default_factory=list)
    """Name, threads, native's trial on as many threads, and the peer's."""

    @property
    def name(self) -> str:
        return self.cell.method + "".join(f", {name}={value}" for name, value in self.cell.params.items())

    @property
    def ran_weka(self) -> bool:
        return self.provenance is not None and self.provenance.evidence == "original"

    @property
    def speed_up(self) -> Ratio:
        """Over whomever the target names."""
        rivals = {name: trial for name, threads, _, trial in self.peers if threads == 1} | {"original": self.original}
        rival = rivals[self.cell.against]
        assert rival is not None
        return _ratio(rival, self.native)

    def agrees(self, trial: Trial) -> str:
        if self.original is None:
            return "no claim"
        return (
            "unknown"
            if self.original.stopped or trial.stopped
            else "yes"
            if trial.columns == self.original.columns
            else "no"
        )

    def summary(self) -> str:
        cell = self.cell
        return f"{self.name} on {cell.workload}: {_seconds(self.native)} s, {self.speed_up} (target {cell.target}x)"


def _mean_over_weka(rows: list[Row]) -> tuple[Ratio, int] | None:
    ratios = [row.speed_up for row in rows if row.ran_weka and row.cell.group == "main"]
    if not ratios:
        return None
    return Ratio(geometric_mean(ratio.value for ratio in ratios), any(ratio.lower_bound for ratio in ratios)), len(
        ratios
    )


def missed_targets(rows: list[Row]) -> list[str]:
    missed = [row.summary() for row in rows if row.speed_up.value < row.cell.target and not row.speed_up.lower_bound]
    missed += [
        f"{row.name} on {row.cell.workload}: the selections differ" for row in rows if row.agrees(row.native) == "no"
    ]
    for row in rows:
        faster = [name for name, _, native, trial in row.peers if trial.seconds < native.seconds and not trial.stopped]
        missed += [f"{row.name} on {row.cell.workload}: {name} is faster" for name in faster]
    mean = _mean_over_weka(rows)
    if mean and mean[0].value < _LEAST_MEAN and not mean[0].lower_bound:
        missed.append(f"the geometric mean is below {_LEAST_MEAN}x")
    return missed


def _original_row(row: Row) -> list[object]:
    assert row.original is not None
    assert row.provenance is not None
    other = row.provenance.version if row.ran_weka else f"ours, in {row.provenance.version}"
    target = f"{row.cell.target}x" if row.cell.against == "original" else ""
    memory = " / ".join(megabytes(trial.peak_bytes) or "?" for trial in (row.native, row.original))
    times = _seconds(row.native), _seconds(row.original), _ratio(row.original, row.native)
    return [row.name, row.cell.workload, other, *times, target, row.agrees(row.native), memory]


def _general_row(rows: list[Row]) -> list[object]:
    cells = {row.cell.workload.partition("-")[0]: str(row.speed_up) for row in rows}
    same = "/".join(sorted({row.agrees(row.native) for row in rows}, reverse=True))
    name = rows[0].name + ("" if rows[0].ran_weka else " (against ours)")
    return [name, *(cells.get(workload, "") for workload in GENERAL), f"{rows[0].cell.target}x", same]


def print_report(rows: list[Row]) -> None:
    print_machine("fast-select", "skrebate", "mrmr-selection", "skfeature-chappers", "scikit-learn")
    print_table(_HEADERS, [_original_row(row) for row in rows if row.original and row.cell.group == "main"])
    if mean := _mean_over_weka(rows):
        print(f"Geometric mean of the {mean[1]} cells in which Weka's own code ran: {mean[0]}.\n")
    if general := [row for row in rows if row.cell.group == "general"]:
        methods = dict.fromkeys(row.name for row in general)
        table = [_general_row([row for row in general if row.name == name]) for name in methods]
        print_table(("Method", *GENERAL, "Target", "Same selection"), table)
    print_table(_HEADERS, [_original_row(row) for row in rows if row.cell.group == "parts"])
    print_table(
        ("Method", "Workload", "Peer", "Threads", "Peer, s", "Speed-up", "Peer equals original", "Peer's peak MB"),
        [
            [
                row.name,
                row.cell.workload,
                name,
                threads,
                _seconds(trial),
                _ratio(trial, native),
                row.agrees(trial),
                megabytes(trial.peak_bytes),
            ]
            for row in rows
            for name, threads, native, trial in row.peers
        ],
    )
    print("Missed: " + ("; ".join(missed_targets(rows)) or "nothing") + ".")


def draw_chart(rows: list[Row], path: Path) -> None:
    rows = [row for row in rows if row.cell.group == "main"]
    chart = Figure(figsize=(8, 1.4 + 0.22 * len(rows)), layout="constrained")
    axes = chart.subplots()
    series: dict[tuple[str, str], list[tuple[Ratio, int]]] = {}
    for place, row in enumerate(rows):
        if row.original:
            key = ("Weka", "#0072b2") if row.ran_weka else ("our second implementation", "#999999")
            series.setdefault(key, []).append((_ratio(row.original, row.native), place))
        if row.peers:
            closest = min(_ratio(trial, native) for _, _, native, trial in row.peers)
            series.setdefault(("the closest Python peer", "#e69f00"), []).append((closest, place))
    for (label, colour), points in series.items():
        axes.plot([], [], "o", color=colour, label=label)
        for ratio, place in points:
            axes.plot(ratio.value, place, ">" if ratio.lower_bound else "o", color=colour, zorder=3)
    axes.plot([], [], ">", color="black", fillstyle="none", label="stopped: at least")
    axes.plot([row.cell.target for row in rows], range(len(rows)), "|", color="black", markersize=10, label="target")
    least = min(1, *(ratio.value for points in series.values() for ratio, _ in points)) / 2
    axes.axvspan(least, 1, color="#d55e00", alpha=0.15, label="a loss")
    axes.set_xscale("log")
    axes.set(xlim=(least, None), ylim=(len(rows) - 0.4, -0.6), xlabel="The other side's time over fsparity's")
    axes.xaxis.set_major_formatter("{x:,g}x")
    axes.set_yticks(range(len(rows)), [f"{row.name} · {row.cell.workload}" for row in rows], fontsize=8)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    chart.legend(loc="outside upper center", ncols=3, frameon=False)
    chart.savefig(path, dpi=110)
