"""Time today's native fits against those of a released commit, turn by turn in one run: `make bench-release`."""

import argparse
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.cells import CELLS, Cell
from benchmarks.printing import figure, print_table
from benchmarks.workloads import DATA, WORKLOADS

RELEASE = "e3d3a62"
MOST_SLOWDOWN = 1.10

_ROOT = Path(__file__).parents[1]
_MOST_TURNS, _SECONDS_A_CELL = 200, 3.0
_TIMER = """
import os, pickle, sys, time
os.environ["FSPARITY_NATIVE_PATH"] = "compiled"
import fsparity
while request := pickle.load(sys.stdin.buffer):
    if request != "again":
        method, params, (X, y, categorical) = request
    try:
        started = time.perf_counter()
        result = fsparity.select(X, y, method, categorical=categorical, **params)
        answer = time.perf_counter() - started - result.startup_seconds, result.columns.tolist()
    except fsparity.InputError:
        answer = None
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.flush()
"""


class _Timer:
    """A timer is a process that holds one version of fsparity, and fits when asked."""

    def __init__(self, path: Path | None) -> None:
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | ({"PYTHONPATH": str(path)} if path else {})
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([sys.executable, "-c", _TIMER], stdin=pipe, stdout=pipe, env=environment)

    def ask(self, request: Any) -> Any:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout) if request else self._process.wait()


def _installed(commit: str) -> Path:
    """Install the release without its dependencies, so that both sides use the same NumPy and Numba."""
    folder = _ROOT / "build" / f"release-{commit}"
    if not (folder / "fsparity").is_dir():
        uv = [Path(sys.executable).with_name("uv"), "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*uv, "--no-deps", "--target", folder, f"git+{_ROOT.as_uri()}@{commit}"], check=True)
    return folder


def _best_times(timers: Sequence[_Timer], cell: Cell, data_dir: Path) -> tuple[float, float, bool] | None:
    """Return the release's best time, today's, and whether they agree, or None if the release lacks the setting."""
    request = cell.method, cell.params, tuple(WORKLOADS[cell.workload](data_dir))
    first = [timer.ask(request) for timer in timers]
    if first[0] is None:
        return None
    turns = [[seconds for seconds, _ in first]]
    while len(turns) < _MOST_TURNS and min(turns[-1]) * len(turns) < _SECONDS_A_CELL:
        turns.append([timer.ask("again")[0] for timer in timers])
    then, now = map(min, zip(*turns, strict=True))
    return then, now, first[0][1] == first[1][1]


def compare_with_release(cells: Sequence[Cell], data_dir: Path, commit: str = RELEASE) -> list[str]:
    """Print the table, and return the cells that miss the target."""
    if not cells:
        return []
    timers, rows, missed = (_Timer(_installed(commit)), _Timer(None)), [], []
    for cell in cells:
        if measured := _best_times(timers, cell, data_dir):
            then, now, same = measured
            name = cell.method + "".join(f", {name}={value}" for name, value in cell.params.items())
            rows.append([name, cell.workload, figure(then), figure(now), f"{now / then:.2f}", "yes" if same else "no"])
            if now > MOST_SLOWDOWN * then or not same:
                missed.append(f"{name} on {cell.workload}: {now / then:.2f} times the time of {commit}, same: {same}")
    for timer in timers:
        timer.ask(None)
    print_table(("Method", "Workload", f"{commit}, s", "Today, s", "Ratio", "Same selection"), rows)
    print(*missed or [f"No cell takes more than {MOST_SLOWDOWN:.2f} times as long as in {commit}."], sep="\n")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default=RELEASE)
    parser.add_argument("--method", action="append")
    parser.add_argument("--all", action="store_true", help="also the cells that show that the fast paths are general")
    options = parser.parse_args()
    cells = [cell for cell in CELLS if cell.method in (options.method or [cell.method])]
    sys.exit(
        bool(
            compare_with_release(
                [cell for cell in cells if cell.group in ("main", "general")[: 1 + options.all]], DATA, options.commit
            )
        )
    )


if __name__ == "__main__":
    main()
