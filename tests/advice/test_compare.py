"""The budget is tested on a pretend clock, which only pretend fits advance."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from fsparity import InputError, Selection, TimeLimitError
from fsparity.advice import schedule, trial
from fsparity.advice.comparison import compare
from fsparity.advice.recommendation import recommend
from fsparity.advice.trial import Trial
from fsparity.api import dispatch


def problem(n_samples, n_features=12):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=n_samples)
    values = rng.normal(size=(n_samples, n_features))
    values[:, :2] += 3 * labels[:, None]
    return values, labels


@pytest.fixture
def pretend(monkeypatch):
    clock = SimpleNamespace(now=0.0, costs={}, compiling={}, seconds=0.0)

    def run(table, method, backend, params, n_jobs, time_limit):
        seconds, compiling = clock.costs[method.id](table.n_samples), clock.compiling.pop(method.id, 0)
        clock.now += min(seconds, time_limit) + compiling
        clock.seconds += compiling
        if seconds > time_limit:
            raise TimeLimitError("Too slow.")
        return Selection(subset=np.array([0, 1]), seconds=seconds)

    monkeypatch.setattr(dispatch, "run", run)
    monkeypatch.setattr(trial, "compiler_clock", clock)
    for module in (schedule, trial):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def test_real_methods_on_a_mixed_frame():
    values, labels = problem(140)
    frame = pd.DataFrame(values).assign(colour=["red", "green", None, "blue"] * 35)
    advice = compare(frame, labels, budget=600, methods=["infogain", "cfs"])
    assert {assessment.method for assessment in advice.methods} == {"infogain", "cfs"}
    for assessment in advice.methods:
        assert (assessment.n_samples, assessment.note) == (140, "")
        assert assessment.error < 0.1 < advice.majority_error
        assert assessment.stability > 0.7
        assert 2 <= assessment.n_selected <= 3
        assert assessment.predicted_seconds > assessment.seconds > 0
    assert advice.recommended in advice.reason
    assert {"0", "1"} <= {name.lstrip("x") for name in advice.selected}


def test_a_slow_method_neither_breaks_the_budget_nor_starves_the_others(pretend):
    pretend.costs = {"interact": lambda n: 1000, "relieff": lambda n: 1e-6 * n**2, "cfs": lambda n: 1e-5 * n}
    advice = compare(*problem(9000), budget=20, methods=pretend.costs)
    found = {assessment.method: assessment for assessment in advice.methods}
    assert pretend.now <= 20 + 1e-9
    assert (found["interact"].error, found["interact"].note) == (None, "did not fit in the budget")
    assert (found["cfs"].n_samples, found["relieff"].n_samples) == (9000, 900)
    assert (found["cfs"].predicted_seconds, found["relieff"].predicted_seconds) == pytest.approx((0.09, 81))


def test_compilation_counts_against_the_budget_and_is_explained(pretend):
    pretend.costs = dict.fromkeys(["cfs", "fcbf", "interact"], lambda n: 0.01)
    pretend.compiling = dict.fromkeys(pretend.costs, 8)
    advice = compare(*problem(100), budget=10, methods=pretend.costs)
    assert [assessment.n_samples for assessment in advice.methods] == [100, 0, 0]
    assert "Compiling or loading kernels took 16 s" in advice.notes[-1]


def tried(error, stability=1.0, n_selected=3, rows=1000):
    return Trial(rows, 0.8 * rows, rows, error, stability, n_selected, 0.1)


@pytest.mark.parametrize(
    ("trials", "chosen", "reason"),
    [
        ({"a": tried(0.1, 0.2), "b": tried(0.2)}, "a", "lowest error"),
        ({"a": tried(0.1, 0.2), "b": tried(0.105)}, "b", "within one standard error"),
        ({"a": tried(0.1), "b": tried(0.1, n_selected=2)}, "b", "fewest features"),
        ({"lucky": tried(0.09, rows=100), "b": tried(0.1)}, "b", "lowest error"),
        ({"a": tried(0.49)}, None, "commonest class"),
        ({"a": tried(0.5, n_selected=0)}, None, "No method selected"),
        ({}, None, "Raise the budget"),
    ],
)
def test_recommendation(trials, chosen, reason):
    method, why = recommend(trials, majority_error=0.5)
    assert method == chosen
    assert reason in why


@pytest.mark.parametrize(
    ("n_samples", "options", "message"),
    [
        (50, {"budget": 0}, "positive number"),
        (50, {"budget": float("nan")}, "positive number"),
        (50, {"methods": ["cfz"]}, "Did you mean 'cfs'"),
        (6, {}, "too few"),
    ],
)
def test_bad_requests_are_refused(n_samples, options, message):
    with pytest.raises(InputError, match=message):
        compare(*problem(n_samples), **options)
