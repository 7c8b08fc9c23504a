"""Measure how the study runner scales: two workers against one, its cost per fit, its memory, and the 2018 study.

Run on a quiet machine with at least two cores: python benchmarks/studies.py [--short]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from printing import print_machine
from workloads import DATA

LEAST_SPEED_UP = 1.7
MOST_SECONDS_A_FIT = 0.002
MOST_MEMORY_GROWTH = 1.1
MOST_MINUTES = 10

TINY_FITS = {"methods": ["infogain"], "datasets": ["corral"], "n_features": [8, 16], "n_samples": [8, 16, 32, 64, 128]}


def drive(arguments: dict[str, Any]) -> dict[str, float]:
    """Measure one whole run, including the workers' start, but without the gate and the report."""
    from fsparity.study import open_results, run_study

    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        result = run_study(out=folder, skip_parity=True, report=False, **arguments)
        seconds = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        if not result.passed:
            sys.exit(f"Some fits failed: {result.fits}")
        with open_results(folder) as results:
            fitting = sum(fit.seconds or 0 for series in results.study.series for fit in results.fits(series))
    return {"fits": result.new_fits, "seconds": seconds, "fitting": fitting, "megabytes": peak / 1e6}


def measure(study: object, **arguments: object) -> dict[str, float]:
    """Measure a study in a driver process of its own, so that the peak memory is that run's."""
    command = [sys.executable, __file__, "--drive", json.dumps({"study": study, **arguments})]
    figures: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def verdict(line: str, met: bool) -> bool:
    print(f"{line}: {'met' if met else 'MISSED'}", flush=True)
    return met


def two_workers(short: bool) -> bool:
    narrowed = {"methods": ["infogain"], "datasets": ["corral"], "repetitions": 2} if short else {}
    measure("classic", **narrowed | {"datasets": ["led"], "repetitions": 1})  # fills the kernels' cache
    one, two = (measure("classic", jobs=jobs, **narrowed) for jobs in (1, 2))
    speed_up = one["seconds"] / two["seconds"]
    line = f"classic, {one['fits']:,} fits: {one['seconds']:.1f} s on one worker, {two['seconds']:.1f} s on two"
    return verdict(f"{line}; {speed_up:.2f} times, target {LEAST_SPEED_UP}", speed_up >= LEAST_SPEED_UP)


def cost_and_memory(short: bool) -> bool:
    repetitions = 20 if short else 1000
    few, many = (measure(TINY_FITS, jobs=1, repetitions=repetitions * times) for times in (1, 10))
    # The difference between the two runs leaves out what starting costs.
    more = {name: many[name] - few[name] for name in many}
    cost = (more["seconds"] - more["fitting"]) / more["fits"]
    line = f"Runner's cost, making the table included: {cost * 1000:.2f} ms a fit, target {MOST_SECONDS_A_FIT * 1000:g}"
    cheap = verdict(line, cost < MOST_SECONDS_A_FIT)
    growth = many["megabytes"] / few["megabytes"]
    sizes = ", ".join(f"{run['megabytes']:.0f} MB at {run['fits']:,} fits" for run in (few, many))
    line = f"Driver's peak memory: {sizes}; {growth:.2f} times, target {MOST_MEMORY_GROWTH}"
    return verdict(line, growth <= MOST_MEMORY_GROWTH) and cheap


def whole_study(short: bool) -> bool:
    """Time the 2018 study as a new user runs it, with compiling, the gate and the report."""
    if short:
        return True
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        command = [
            str(Path(sys.executable).with_name("fsparity")),
            "study",
            "paper-2018",
            "--jobs",
            "2",
            "--out",
            folder,
        ]
        started = time.perf_counter()
        command += ["--data-dir", str(DATA)] * DATA.is_dir()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        minutes = (time.perf_counter() - started) / 60
    return verdict(f"paper-2018 on two workers: {minutes:.1f} minutes, target {MOST_MINUTES}", minutes <= MOST_MINUTES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="only check that it runs; too small for the targets")
    parser.add_argument("--drive", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drive:
        print(json.dumps(drive(options.drive)))
        return
    print_machine()
    met = [check(options.short) for check in (cost_and_memory, two_workers, whole_study)]
    sys.exit(0 if all(met) or options.short else 1)


if __name__ == "__main__":
    main()
