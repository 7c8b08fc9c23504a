"""The wrappers and the embedded methods give the same results as plain Python."""

import inspect
import json
import os
import subprocess
import sys


def results():
    from learner_tables import fit, merits, noise, random_subsets, random_table

    found = []
    for table in (noise(24, 9), random_table(1, "mixed", 20, 5, 0.15), random_table(2, "continuous", 20, 4)):
        for method in ("wrapper-c45", "wrapper-knn", "wrapper-nb"):
            found.append(merits(table, method, random_subsets(0, table.n_features, 3)))
            found.append(fit(table, method, search="greedy", folds=2, threshold=-1.0).subset.tolist())
        found += [fit(table, "svm-rfe", solver=solver).scores.tolist() for solver in ("exact", "fast")]
        found.append(fit(table, "fsp").scores.tolist())
    return found


def test_results_are_the_same_and_nothing_warns():
    script = f"{inspect.getsource(results)}\nimport json\nprint(json.dumps(results()))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-W", "ignore:Numba is not", "-c", script]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert finished.stderr == ""
    assert json.loads(finished.stdout) == results()
