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

_FILES, _NUMERIC_FILES = ("glass", "credit-g"), ("glass", "ionosphere")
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
    "svm-rfe": "SVMAttributeEval",
}
_MOST_AT_FIRST, _MEAN_LATER = 1.5, 0.8
_MOST_RUNS, _SECONDS_A_SIDE = 5, 2.0


def _seconds(command: list[str], environment: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - started


def measure(method: str, file: Path) -> tuple[float, float, float]:
    """Return the best times of Weka, of our first run and of a later run. The three take turns."""
    declared = METHODS[method].evaluator.weka
    paths = class_path(build_folder(cache_folder()), declared.line, bundled_jars())
    jars = os.pathsep.join(str(path) for path in paths if path.suffix == ".jar")
    evaluator, *options = shlex.split(_WEKAS_WORDS[method])
    weka = ["java", "-cp", jars, f"weka.attributeSelection.{evaluator}", "-i", str(file), *options]
    ours = [str(Path(sys.executable).with_name("fsparity")), "select", str(file), "--method", method]
    turns: list[tuple[float, float, float]] = []
    with tempfile.TemporaryDirectory() as home:
        while len(turns) < _MOST_RUNS and (len(turns) < 2 or sum(turn[1] for turn in turns) < _SECONDS_A_SIDE):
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
    times = {
        (method, name): measure(method, WEKA_SAMPLES / f"{name}.arff")
        for method in methods
        for name in (_NUMERIC_FILES if "many levels" in METHODS[method].refused_by_weka({}) else _FILES)
    }
    print_machine()
    rows = [[*cell, *map(figure, (*own, own[1] / own[0]))] for cell, own in times.items()]
    print_table(["Method", "File", "Weka, s", "First run", "Second run", "First over Weka's"], rows)
    at_first, later = ([own[run] / own[0] for own in times.values()] for run in (1, 2))
    print_table(
        ["Our time over Weka's", "Geometric mean", "Most", "Target"],
        [
            ["First run", figure(geometric_mean(at_first)), figure(max(at_first)), f"none over {_MOST_AT_FIRST}"],
            ["Second run", figure(geometric_mean(later)), figure(max(later)), f"a mean of {_MEAN_LATER}"],
        ],
    )
    sys.exit(max(at_first) > _MOST_AT_FIRST or geometric_mean(later) > _MEAN_LATER)


if __name__ == "__main__":
    main()
