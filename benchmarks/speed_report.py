"""This module writes the tables and the chart of a speed run."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from matplotlib.figure import Figure

from benchmarks.cells import LEAST_ON_REAL, LEAST_OVER_PEERS, Cell
from benchmarks.printing import figure, megabytes, print_machine, print_table
from benchmarks.trial import Timing
from fsparity.fitting.provenance import Provenance


class Ratio(NamedTuple):
    value: float
    lower_bound: bool

    def __str__(self) -> str:
        return f"{'> ' * self.lower_bound}{figure(self.value)}x"


def _ratio(other: Timing, native: Timing) -> Ratio:
    return Ratio(other.seconds / native.seconds, other.stopped)


def _seconds(trial: Timing) -> str:
    return f"{'> ' * trial.stopped}{figure(trial.seconds)}"


@dataclass
class Row:
    cell: Cell
    native: Timing
    """This is on the compiled path."""
    original: Timing | None = None
    provenance: Provenance | None = None
    peers: list[tuple[str, int, Timing, Timing]] = field(default_factory=list)
    """Each entry holds the peer's name, the threads, native's timing on as many threads, and the peer's timing."""
    by_default: Timing | None = None
    """A cell on real data is also timed under the defaults."""

    @property
    def name(self) -> str:
        return self.cell.method + "".join(f", {name}={value}" for name, value in self.cell.params.items())

    @property
    def ran_weka(self) -> bool:
        return self.provenance is not None and self.provenance.evidence == "original"

    @property
    def speed_up(self) -> Ratio:
        """Return the speed-up over the rival that the cell's target is set against."""
        rivals = {name: trial for name, threads, _, trial in self.peers if threads == 1} | {"original": self.original}
        rival = rivals[self.cell.against]
        assert rival is not None
        return _ratio(rival, self.native)

    def agrees(self, trial: Timing) -> str:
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


def _mean(rows: list[Row]) -> Ratio:
    ratios = [row.speed_up for row in rows]
    return Ratio(geometric_mean(ratio.value for ratio in ratios), any(ratio.lower_bound for ratio in ratios))


class CellSet(NamedTuple):
    name: str
    rows: list[Row]
    least_mean: float = 0
    least: float = 0


def _as_by_default(rows: list[Row]) -> list[Row]:
    return [replace(row, native=row.by_default) for row in rows if row.by_default and row.ran_weka]


def _sets_of_cells(rows: list[Row]) -> list[CellSet]:
    """Group the cells in which Weka's own code ran into the sets that have targets."""
    every = [row for row in rows if row.ran_weka]
    sets = (
        CellSet("Real tables, under the defaults", _as_by_default(rows), 12, 1),
        CellSet("Real tables, compiled", [row for row in every if row.cell.is_on_real_data], 30, LEAST_ON_REAL),
        CellSet("The papers' methods, compiled", [row for row in every if row.cell.group in ("main", "general")], 60),
        CellSet("Every cell, compiled", every),
    )
    return [each for each in sets if each.rows]


def missed_targets(rows: list[Row]) -> list[str]:
    missed = [row.summary() for row in rows if row.speed_up.value < row.cell.target and not row.speed_up.lower_bound]
    missed += [
        f"{row.name} on {row.cell.workload}: the selections differ"
        for row in (*rows, *_as_by_default(rows))
        if row.agrees(row.native) == "no"
    ]
    for row in rows:
        missed += [
            f"{row.name} on {row.cell.workload}: {_ratio(trial, native)} over {name} on {threads} thread(s)"
            for name, threads, native, trial in row.peers
            if trial.seconds < LEAST_OVER_PEERS * native.seconds and not trial.stopped and row.cell.must_beat_peers
        ]
    for name, own, least_mean, least in _sets_of_cells(rows):
        missed += [f"{name}: {_mean(own)} (target {least_mean}x)"] * (_mean(own).value < least_mean)
        if n_under := sum(row.speed_up.value < least and not row.speed_up.lower_bound for row in own):
            missed.append(f"{name}: {n_under} cell(s) under {least}x")
    return missed


def _rivals(row: Row) -> Iterator[tuple[str, int, Timing, Timing]]:
    if row.original and row.provenance:
        yield ("" if row.ran_weka else "ours, in ") + row.provenance.version, 1, row.native, row.original
    yield from row.peers


def write_cells(rows: list[Row], path: Path) -> None:
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(
            [
                "method",
                "workload",
                "other",
                "threads",
                "compiled_seconds",
                "default_seconds",
                "other_seconds",
                "other_was_stopped",
                "same_selection",
                "native_peak_mb",
                "other_peak_mb",
            ]
        )
        for row in rows:
            for name, threads, native, other in _rivals(row):
                same = "" if other.stopped else "yes" if native.columns == other.columns else "no"
                by_default = row.by_default if other is row.original else None
                times, peaks = (
                    (each and f"{each.seconds:.3g}" for each in (native, by_default, other)),
                    (megabytes(each.peak_bytes) for each in (native, other)),
                )
                writer.writerow(
                    [row.name, row.cell.workload, name, threads, *times, "yes" if other.stopped else "no", same, *peaks]
                )


def _by_method(rows: list[Row]) -> dict[str, list[Row]]:
    return {
        method: [row for row in rows if row.cell.method == method]
        for method in dict.fromkeys(row.cell.method for row in rows)
    }


def _summary(name: str, rows: list[Row]) -> list[object]:
    ends = (pick(rows, key=lambda row: row.speed_up) for pick in (min, max))
    return [
        name,
        len(rows),
        _mean(rows),
        *(f"{row.speed_up} ({row.name}, {row.cell.workload})".replace(f"({name}, ", "(") for row in ends),
    ]


def print_report(rows: list[Row]) -> None:
    print_machine("fast-select", "skrebate", "mrmr-selection", "skfeature-chappers", "scikit-learn")
    headers = ("Cells", "Geometric mean", "Least", "Most")
    print_table(("Over Weka", *headers), [_summary(each.name, each.rows) for each in _sets_of_cells(rows)])
    print_table(
        ("Method", *headers), [_summary(*each) for each in _by_method([row for row in rows if row.ran_weka]).items()]
    )
    closest: dict[tuple[str, str], tuple[Ratio, str, int]] = {}
    for row in rows:
        for name, threads, native, trial in row.peers:
            entry = _ratio(trial, native), row.cell.workload, threads
            closest[row.name, name] = min(entry, closest.get((row.name, name), entry))
    print_table(
        ("Method", "Peer", "Least speed-up", "Workload", "Threads"), [[*key, *entry] for key, entry in closest.items()]
    )
    print("Missed: " + ("; ".join(missed_targets(rows)) or "nothing") + ".")


def draw_chart(rows: list[Row], path: Path) -> None:
    """Plot every cell's speed-up over Weka, with a line for each method."""
    methods = _by_method([row for row in rows if row.ran_weka])
    chart = Figure(figsize=(8, 1.4 + 0.36 * len(methods)), layout="constrained")
    axes = chart.subplots()
    kinds = (
        ("real, under the defaults", "#d55e00", _as_by_default(rows)),
        ("real, compiled", "#009e73", [row for row in rows if row.ran_weka and row.cell.is_on_real_data]),
        ("generated, compiled", "#0072b2", [row for row in rows if row.ran_weka and not row.cell.is_on_real_data]),
    )
    for line, (label, colour, own) in enumerate(kinds):
        axes.plot([], [], "o", color=colour, label=label)
        for place, method in enumerate(methods):
            for ratio in (row.speed_up for row in own if row.cell.method == method):
                axes.plot(
                    ratio.value,
                    place + 0.25 * (line - 1),
                    ">" if ratio.lower_bound else "o",
                    color=colour,
                    alpha=0.7,
                    markersize=5,
                )
    axes.plot([], [], ">", color="black", fillstyle="none", label="Weka was stopped: at least")
    axes.axvspan(0.5, 1, color="#999999", alpha=0.3, label="a loss")
    axes.set_xscale("log")
    axes.set(xlim=(0.5, None), ylim=(len(methods) - 0.4, -0.6), xlabel="Weka's time for the fit over fsparity's")
    axes.xaxis.set_major_formatter("{x:,g}x")
    axes.set_yticks(range(len(methods)), list(methods))
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    chart.legend(loc="outside upper center", ncols=3, frameon=False)
    chart.savefig(path, dpi=110)
