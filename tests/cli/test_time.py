import json
from dataclasses import replace

import numpy as np
import pytest

from fsparity import TimeLimitError, time_methods
from fsparity.api import dispatch
from fsparity.parity import stopwatch


@pytest.fixture(autouse=True)
def two_runs(monkeypatch):
    monkeypatch.setattr(stopwatch, "_MOST_RUNS", 2)


def test_both_sides_are_timed_and_agree_each_on_its_own_backend(run_command, weka_samples, tmp_path):
    words = "--method", "cfs", "--method", "mrmr", "--backend", "mrmr=tribuo", "--fractions", "0.5", "--out", "t.png"
    status, out, _ = run_command("time", weka_samples / "iris.arff", *words, "--json")
    methods = json.loads(out)["methods"]
    assert (status, [(one["backend"], one["same"]) for one in methods]) == (0, [("weka", True), ("tribuo", True)])
    for one in methods:
        assert 0 < one["native_range"][0] <= one["native_seconds"] <= one["native_range"][1]
        assert one["ratio"] == one["original_seconds"] / one["native_seconds"]
        assert [(part["n_samples"], part["n_features"]) for part in one["growth"]] == [(75, 4), (150, 2)]
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_a_difference_is_shown_and_fails_the_run(run_command, weka_samples, monkeypatch):
    def run(table, method, backend, params, real=dispatch.run, **limits):
        found = real(table, method, backend, params, **limits)
        return replace(found, subset=np.array([0])) if backend == "native" else found

    monkeypatch.setattr(dispatch, "run", run)
    status, out, _ = run_command("time", weka_samples / "iris.arff", "--method", "cfs", "--as-original")
    assert (status, " NO " in out, "the subset is [0] natively" in out) == (1, True, True)


def test_a_stopped_original_gives_a_lower_bound(monkeypatch):
    def run(table, method, backend, params, real=dispatch.run, **limits):
        if backend != "native":
            raise TimeLimitError("Too slow.")
        return real(table, method, backend, params, **limits)

    monkeypatch.setattr(dispatch, "run", run)
    (found,) = time_methods(np.eye(6), [0, 1] * 3, "infogain", time_limit=30, as_original=True)
    assert (found.same, found.stopped, found.original_seconds) == (None, True, 30)


def test_evaluate_takes_a_backend_for_one_method(run_command, weka_samples, monkeypatch):
    ran, real = set(), dispatch.run
    monkeypatch.setattr(dispatch, "run", lambda *a, **k: ran.add((a[1].id, (found := real(*a, **k)).backend)) or found)
    words = "--method", "cfs", "--method", "fcbf", "--backend", "cfs=weka", "--folds", 2
    assert run_command("evaluate", weka_samples / "iris.arff", *words)[0] == 0
    assert ran == {("cfs", "weka"), ("fcbf", "native")}
