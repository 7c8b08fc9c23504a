"""Which path a fit takes, and that the choice never shows in its result."""

import os
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from learner_tables import noise
from literal import select

from fsparity import read_table, select_in_folds
from fsparity.catalogue import METHODS
from fsparity.native import paths
from fsparity.native.evaluators import infogain
from fsparity.native.evaluators.compiled import class_scores
from fsparity.native.runtime import digests, stamps
from fsparity.parity import check_table

FILTERS = [method.id for method in METHODS.values() if method.family == "filter"]
X, Y = np.random.default_rng(0).normal(size=(60, 8)) + np.arange(60)[:, None] % 2, np.arange(60) % 2


@pytest.fixture
def taken(monkeypatch):
    """The path of each attempt at a fit, in a process that has made none and has nothing cached."""
    found, choose = [], paths.choose
    monkeypatch.setattr(paths, "_usage", defaultdict(paths._Usage))
    monkeypatch.setattr(stamps, "is_stamped", lambda name: False)
    monkeypatch.setattr(stamps, "seconds_lost", lambda name: 0.0)
    monkeypatch.setattr(paths, "choose", lambda *given: found.append((choice := choose(*given)).path) or choice)
    return found


@pytest.mark.parametrize("name", ["credit-g.arff", "plants.csv"])
def test_a_filter_on_a_small_file_imports_nothing_heavy(name, weka_samples, inputs):
    file = weka_samples / name if name.endswith("arff") else inputs.parent / "release" / "ab542da" / name
    script = f"""
import sys
from fsparity.cli.main import app
for method in {FILTERS}:
    app(["select", {str(file)!r}, "--method", method, "--cv", "2"], standalone_mode=False)
print("Loaded:", *{{"numba", "pandas", "sklearn", "scipy", "pyarrow", "pydantic"}} & set(sys.modules))
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": os.devnull}  # or a slow machine might find loading worth it
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, env=environment)
    assert done.stdout.endswith("Loaded:\n")


@pytest.mark.parametrize("method", ["wrapper-c45", "wrapper-knn", "wrapper-nb", "svm-rfe", "fsp"])
def test_a_learner_on_a_small_file_waits_for_no_compiler(method, taken, weka_samples):
    select(read_table(weka_samples / "labor.arff").take_columns([0, 1, 2, 3, 5, 7]), method=method)
    assert taken == ["numpy"]


@pytest.mark.parametrize(("is_cached", "n_on_numpy"), [(True, 5), (False, 12)])
def test_many_fits_change_over_for_good(is_cached, n_on_numpy, taken, monkeypatch):
    monkeypatch.setattr(stamps, "is_stamped", lambda name: is_cached)
    assert len({select(X, Y, "chi2").scores.tobytes() for _ in range(15)}) == 1
    assert taken == ["numpy"] * n_on_numpy + ["compiled"] * (15 - n_on_numpy)
    taken.clear()
    for _ in range(4):
        select(X, Y, "infogain")
    assert taken == (["compiled"] * 4 if is_cached else ["numpy"] * 3 + ["compiled"])


def test_commands_that_lose_as_much_time_as_compiling_takes_change_over(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(stamps, "is_stamped", lambda name: False)
    table, method, found = noise(1000, 20), METHODS["wrapper-c45"], []
    for _ in range(4):  # each round stands for a new process
        monkeypatch.setattr(paths, "_usage", defaultdict(paths._Usage))
        monkeypatch.setattr(stamps, "seconds_lost", cache(stamps.seconds_lost.__wrapped__))
        found.append(paths.choose(table, method, method.defaults).path)
        paths.record(table, method, "numpy", 0.45 * method.cost.compiling, is_whole_fit=True)
    assert found == ["numpy", "numpy", "numpy", "compiled"]


def test_folds_do_not_count_as_many_fits(taken):
    select_in_folds(X, Y, "chi2", cv=40)
    assert taken == ["numpy"] * 40


def test_a_large_table_starts_compiled(taken):
    select(np.zeros((20_000, 8)), np.arange(20_000) % 2, "relieff")
    assert taken == ["compiled"]


def test_a_fit_that_outlasts_its_estimate_starts_again_compiled(taken, monkeypatch):
    expected = select(X, Y, "cfs", direction="backward").subset.tolist()
    answers = iter([False, False, False])
    monkeypatch.setattr(paths, "has_paid_for_kernels", lambda *_: next(answers, True))
    assert select(X, Y, "cfs", direction="backward").subset.tolist() == expected
    assert taken == ["numpy", "numpy", "compiled"]


def test_parity_finds_a_fault_on_the_numpy_path_alone(monkeypatch):
    sums = infogain.ordered_sums
    monkeypatch.setattr(infogain, "ordered_sums", lambda *given, **more: sums(*given, **more) * 0.999)
    assert "on the numpy path" in check_table(X, Y, "infogain").mismatches[0].detail


def test_every_twin_is_found_in_a_fresh_process_from_its_function_alone():
    script = """
import pkgutil
from importlib import import_module
import fsparity.native
from fsparity.native.runtime.twins import Twinned
names = [each.name for each in pkgutil.walk_packages(fsparity.native.__path__, "fsparity.native.")]
plain = [import_module(name) for name in names if ".compiled" not in name and ".runtime" not in name]
twinned = {each for module in plain for each in vars(module).values() if isinstance(each, Twinned)}
for each in twinned:
    assert each.load_twin().__module__.startswith((each.__module__, each.__module__.rpartition(".")[0] + ".compiled"))
print(len(twinned))
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) > 30


def test_a_kernels_digest_covers_what_it_imports_and_no_other_method():
    files = {path.stem for path in digests.files_behind(Path(class_scores.__file__))}
    assert {"class_scores", "class_table", "logarithm", "infogain", "lowering"} <= files
    assert not files & {"mrmr", "neighbours", "best_first"}


def test_after_an_install_no_sample_needs_the_compiler(weka_samples):
    script = f"""
from fsparity import read_table, select
from fsparity.api.ahead import compile_everything
from fsparity.catalogue import METHODS
from fsparity.native.paths import taking
from numba.core import event
compile_everything()
with event.install_recorder("numba:compile") as recorder, taking("compiled"):
    for name in ("iris", "labor", "vote", "segment-challenge", "soybean"):
        table = read_table({str(weka_samples)!r} + f"/{{name}}.arff")
        for method in METHODS.values():
            if method.family == "filter" or name == "iris":
                select(table, method=method.id)
                select(table.X, table.y, method.id)
print([happening.data["dispatcher"] for _, happening in recorder.buffer])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
