"""Time the whole command, from start to exit, against Weka's on its sample files: `make bench-command`."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

from benchmarks.printing import figure, print_machine, print_table
from benchmarks.workloads import WEKA_SAMPLES
from fsparity import check_backends, shutdown
from fsparity.bridge.jvm.build import build_folder, class_path
from fsparity.bridge.jvm.start import bundled_jars
from fsparity.catalogue import METHODS
from fsparity.plumbing.cache import cache_folder

_FILES = ("glass", "credit-g")
_WRAPPER = "WrapperSubsetEval -s weka.attributeSelection.BestFirst -B weka.classifiers."
_WEKAS_WORDS = {
    "infogain": "InfoGainAttributeEval",
    "chi2": "ChiSquaredAttributeEval",
    "correlation": "CorrelationAttributeEval",
    "oner": "OneRAttributeEval",
    "relieff": "ReliefFAttributeEval",
    "cfs": "CfsSubsetEval -s weka.attributeSelection.BestFirst",
    "wrapper-nb": _WRAPPER + "bayes.NaiveBayes",
    "wrapper-knn": _WRAPPER + "lazy.IBk",
    "wrapper-c45": _WRAPPER + "trees.J48",
}
_TARGETS = {"Filters, nothing cached": 1.25, "Wrappers, nothing cached": 4, "All methods, later runs": 0.8}
_MOST_RUNS, _SECONDS_A_SIDE = 5, 2.0


def _seconds(command: list[str], environment: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - started


def measure(method: str, file: Path, jars: str) -> tuple[float, float, float]:
    """Return the best times of Weka, of our first run and of a later run. The three take turns."""
    evaluator, *options = shlex.split(_WEKAS_WORDS[method])
    weka = ["java", "-cp", jars, f"weka.attributeSelection.{evaluator}", "-i", str(file), *options]
    ours = [str(Path(sys.executable).with_name("fsparity")), "select", str(file), "--method", method]
    turns: list[tuple[float, float, float]] = []
    with tempfile.TemporaryDirectory() as home:
        while len(turns) < _MOST_RUNS and sum(turn[1] for turn in turns) < _SECONDS_A_SIDE:
            empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=home)}
            turns.append((_seconds(weka, {"WEKA_HOME": home}), _seconds(ours, empty), _seconds(ours, empty)))
    theirs, first, later = map(min, zip(*turns, strict=True))
    return theirs, first, later


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append", choices=_WEKAS_WORDS)
    methods = parser.parse_args().method or _WEKAS_WORDS
    check_backends(install=True)
    shutdown()
    paths = class_path(build_folder(cache_folder()), "weka39", bundled_jars())
    jars = os.pathsep.join(str(path) for path in paths if path.suffix == ".jar")
    times = {
        (method, name): measure(method, WEKA_SAMPLES / f"{name}.arff", jars) for method in methods for name in _FILES
    }
    print_machine()
    rows = [
        [method, *(", ".join(figure(times[method, name][side]) for name in _FILES) for side in range(3))]
        for method in methods
    ]
    print_table([f"Seconds on {', '.join(_FILES)}", "Weka", "First run", "Later runs"], rows)
    filters, wrappers = (
        [first / weka for (method, _), (weka, first, _) in times.items() if METHODS[method].family == family]
        for family in ("filter", "wrapper")
    )
    ratios = zip(_TARGETS, (filters, wrappers, [later / weka for weka, _, later in times.values()]), strict=True)
    means = {name: geometric_mean(each) for name, each in ratios if each}
    print_table(
        ["Our time over Weka's", "Geometric mean", "Target"],
        [[name, figure(mean), _TARGETS[name]] for name, mean in means.items()],
    )
    sys.exit(any(mean > _TARGETS[name] for name, mean in means.items()))


if __name__ == "__main__":
    main()
