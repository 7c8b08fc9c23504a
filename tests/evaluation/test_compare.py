"""The budget is tested on a pretend clock, which only pretend fits advance."""

from types import SimpleNamespace

import numpy as np
import pytest

import fsparity
from fsparity import InputError, Selection, TimeLimitError, compare, evaluate
from fsparity.api import dispatch
from fsparity.evaluation import compare as comparing
from fsparity.evaluation import deadline


def problem(n_samples, share=0.5):
    rng = np.random.default_rng(0)
    labels = (rng.random(n_samples) < share) * 1
    return rng.normal(size=(n_samples, 5)) + np.outer(labels, [2, 2, 0, 0, 0]), labels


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
    for module in (comparing, deadline):
        monkeypatch.setattr(module, "compiler_clock", clock)
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def test_it_gives_the_answer_of_evaluate_even_for_a_rare_class():
    X, y = problem(400, share=0.05)
    options = {"cv": 3, "sizes": [1, 2, 5], "seed": 3}
    advice = fsparity.study.compare(X, y, budget=600, methods=["relieff", "cfs", "correlation"], **options)
    expected = evaluate(X, y, ["relieff", "cfs", "correlation"], **options)
    assert (advice.recommended, list(advice.selected)) == (expected.best.name, expected.selected)
    assert (advice.score, advice.standard_error) == (expected.score, expected.standard_error)
    assert {one.method: one.error for one in advice.methods} == {one.name: 1 - one.score for one in expected.methods}
    assert (advice.score > 0.8, advice.majority_error) == (True, 0.5)


def test_a_numeric_target_meets_the_methods_that_take_one():
    X, _ = problem(60)
    advice = compare(X, 2 * X[:, 3] + 0.1 * X[:, 0], budget=600, cv=2, sizes=[1])
    assert {one.method for one in advice.methods} == {"correlation", "relieff", "ftest", "cfs", "wrapper-knn"}
    assert (advice.scoring, advice.selected) == ("r2", ("x3",))


def test_noise_gets_no_recommendation():
    advice = compare(problem(60)[0][:, 2:], np.arange(60) % 2, methods=["correlation"], cv=3, budget=600)
    assert (advice.recommended, advice.selected, "chance" in advice.reason) == (None, (), True)


def test_a_slow_method_neither_breaks_the_budget_nor_starves_the_others(pretend):
    pretend.costs = {
        "interact": lambda n: 1000,
        "consistency": lambda n: 2,
        "cfs": lambda n: 0.1,
        "fcbf": lambda n: 0.1,
    }
    advice = compare(*problem(100), budget=20, methods=list(pretend.costs), cv=3)
    assert pretend.now <= 20
    assert {one.method for one in advice.methods if one.note == "did not fit in the budget"} == {
        "interact",
        "consistency",
    }
    assert {one.name for one in advice.evaluation.methods} == {"cfs", "fcbf"}


def test_a_large_table_is_sampled_only_if_the_budget_would_not_cover_it(pretend):
    pretend.costs = {"cfs": lambda n: 1e-3 * n}
    small, large = (compare(*problem(20_000), budget=budget, methods=["cfs"], cv=2) for budget in (20, 2000))
    assert 2000 <= small.n_rows < large.n_rows == 20_000
    assert "a sample of" in small.notes[0]


def test_compilation_counts_against_the_budget_and_is_explained(pretend):
    pretend.costs = dict.fromkeys(["cfs", "fcbf", "interact"], lambda n: 0.01)
    pretend.compiling = dict.fromkeys(pretend.costs, 8)
    advice = compare(*problem(100), budget=10, methods=list(pretend.costs), cv=2)
    assert [assessment.n_samples for assessment in advice.methods] == [100, 0, 0]
    assert "Compiling kernels took 16 s" in advice.notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 0}, "positive number"),
        ({"budget": float("nan")}, "positive number"),
        ({"methods": ["cfz"]}, "Did you mean 'cfs'"),
        ({"modell": "nb"}, "modell"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        compare(*problem(50), **options)
