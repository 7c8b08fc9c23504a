"""Time each greedy criterion beside FEAST's C and R's praznik, on one thread a side: `make bench-feast`.

The targets are for the same doubles on every side. praznik is also timed on factors, whose coding it is not charged.
"""

import argparse
import sys
import time
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

import fsparity
from benchmarks import praznik
from benchmarks.printing import figure, print_machine, print_table
from benchmarks.workloads import Workload
from fsparity.catalogue.feast import GREEDY
from fsparity.native.paths import taking

_OVER_FEAST, _LEAST_OVER_FEAST, _OVER_PRAZNIK = 10, 3, 2
_IN_PRAZNIK = ("mim", "mrmr", "cmim", "jmi", "disr", "cmi")
_SETTINGS = {"betagamma": {"beta": 0.5, "gamma": 0.25}}
_N_LEVELS, _N_RELEVANT = 5, 20


def table(n_samples: int, n_features: int) -> Workload:
    """Return doubles of five levels and two classes. A few columns copy the class in 30% of the rows."""
    rng = np.random.default_rng(0)
    y, X = rng.integers(2, size=n_samples), rng.integers(_N_LEVELS, size=(n_samples, n_features))
    relevant = rng.choice(n_features, _N_RELEVANT, replace=False)
    X[:, relevant] = np.where(rng.random((n_samples, _N_RELEVANT)) < 0.3, y[:, None], X[:, relevant])
    return Workload(X.astype(np.float64), y)


def _select(given: Workload, criterion: str, count: int, backend: str) -> tuple[float, fsparity.Selection]:
    """Return the seconds of the whole call, with its checks of the input, and the result."""
    setting = {"criterion": criterion, "n_features_to_select": count, **_SETTINGS.get(criterion, {})}
    started = time.perf_counter()
    selection = fsparity.select(given.X, given.y, "feast", backend=backend, as_original=True, **setting)
    return time.perf_counter() - started, selection


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("rows", 5000), ("columns", 1000), ("count", 50), ("repeats", 3)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    given, has_praznik = table(options.rows, options.columns), praznik.version()
    rows, over_feast, over_praznik, misses = [], {}, {}, []
    for criterion in GREEDY:
        with taking("compiled"), threadpool_limits(1):
            runs = [_select(given, criterion, options.count, "native") for _ in range(1 + 2 * options.repeats)]
        ours, selection = min(seconds for seconds, _ in runs), runs[0][1]
        originals = [_select(given, criterion, options.count, "octave")[1] for _ in range(options.repeats)]
        if not all(
            np.array_equal(getattr(selection, part), getattr(originals[0], part)) for part in ("ranking", "criterion")
        ):
            misses.append(f"{criterion} differs from FEAST")
        theirs, of_praznik = min(each.seconds for each in originals), ["", ""]
        over_feast[criterion] = theirs / ours
        if has_praznik and criterion in _IN_PRAZNIK:
            seconds = [praznik.run(criterion, given, options.count, 1, each).seconds for each in (True, False)]
            over_praznik[criterion] = seconds[0] / ours
            of_praznik = [f"{figure(each / ours)}x" for each in seconds]
        rows.append([criterion, figure(1000 * ours), f"{figure(theirs / ours)}x", *of_praznik])
    print_machine()
    print_table(("Criterion", "Native, ms", "Over FEAST", "Over praznik", "Over praznik on factors"), rows)
    print(f"Geometric mean over FEAST: {figure(mean := geometric_mean(over_feast.values()))}x.")
    misses += [f"the mean is under {_OVER_FEAST}x FEAST"] * (mean < _OVER_FEAST)
    for peer, ratios, least in (("FEAST", over_feast, _LEAST_OVER_FEAST), ("praznik", over_praznik, _OVER_PRAZNIK)):
        misses += [f"{name} is under {least}x {peer}" for name, ratio in ratios.items() if ratio < least]
    if has_praznik:
        print(f"Geometric mean over praznik {has_praznik}: {figure(geometric_mean(over_praznik.values()))}x.")
    else:
        misses.append("praznik was not timed, as it needs Rscript with that package, as in conda-forge's r-praznik")
    sys.exit(f"Missed: {'; '.join(misses)}." if misses else 0)


if __name__ == "__main__":
    main()
