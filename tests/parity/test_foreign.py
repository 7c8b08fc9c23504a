"""`check_implementation`: every outcome is told apart, and a difference comes back small, with a test."""

import ctypes
import math
import time

import numpy as np
import pytest
from bits import entropy

import fsparity
from fsparity import InputError
from fsparity.parity import check_implementation

Y = [0, 0, 0, 1, 1, 1]
TWINS = ([[0, 0, 0], [0, 0, 1], [0, 0, 0], [1, 1, 1], [1, 1, 1], [1, 1, 1]], Y)
THREE_LEVELS = ([[0, 0], [0, 0], [1, 0], [1, 0], [2, 1], [2, 0]], Y)


def nats(X, y):
    return np.log(2) * np.array([entropy(column) + entropy(y) - entropy(column, y) for column in X.T])


def best_by_infogain():
    from sklearn.feature_selection import SelectKBest  # not at the top: every check's worker imports this file

    return SelectKBest(fsparity.infogain_scores, k=1)


def bits(X, y):
    return nats(X, y) / math.log(2)


def check(function, examples=(TWINS,), method="infogain", inputs=("nominal",), **options):
    examples = examples if isinstance(examples, int) else list(examples)
    return check_implementation(function, method, examples, inputs, **{"backend": "native"} | options)


def outcomes(result):
    return {outcome: count for outcome, count in result.counts.items() if count}


def test_a_right_function_passes_against_real_weka():
    result = check_implementation(bits, "infogain", 30, ["nominal"])
    assert (result.passed, outcomes(result), result.backend) == (True, {"identical": 30}, "weka")
    assert "against infogain in Weka 3.9.7" in repr(result)


@pytest.mark.parametrize(
    ("method", "make"),
    [
        ("relieff", lambda: fsparity.ReliefF),
        ("cfs", lambda: fsparity.CFS(as_original=True)),
        ("infogain", best_by_infogain),
    ],
)
def test_a_selector_is_fitted_and_read(method, make):
    assert outcomes(check(make(), 10, method, ["numeric"])) == {"identical": 10}


@pytest.mark.parametrize(
    "inputs", [["numeric"], ["nominal"], ["numeric", "missing"], ["nominal", "missing"], ["numeric", "nominal"]]
)
def test_it_gets_the_kinds_of_input_that_it_claims_and_no_others(inputs, tmp_path):
    def recording(X, y):
        cells = X.ravel().tolist()
        kinds = {"missing" if cell != cell else type(cell).__name__ for cell in cells}
        with (tmp_path / "kinds").open("a") as log:
            print(*kinds, file=log)
        categorical = "auto" if "numeric" in inputs else "all"
        return fsparity.select(X, y, "relieff", categorical=categorical, as_original=True)

    assert outcomes(check(recording, 15, "relieff", inputs)) == {"identical": 15}
    expected = (
        {"int"} if inputs == ["nominal"] else {"float", "str"} if "missing" not in inputs else {"float", "missing"}
    )
    assert {*(tmp_path / "kinds").read_text().split()} == ({"float"} if inputs == ["numeric"] else expected)


@pytest.mark.parametrize(
    ("function", "outcome", "allowing"),
    [
        (lambda X, y: np.argsort(bits(X, y), kind="stable")[::-1], "ties", {"allow": ["ties"]}),
        (nats, "scale", {"allow": ["scale"]}),
        (lambda X, y: bits(X, y) + 1e-8, "different", {"tolerance": 1e-6}),
    ],
)
def test_a_near_answer_passes_only_if_it_is_allowed(function, outcome, allowing):
    strict, lenient = check(function), check(function, **allowing)
    assert (strict.passed, outcomes(strict)) == (False, {outcome: 1})
    assert (lenient.passed, outcomes(lenient)) == (True, {outcome.replace("different", "tolerance"): 1})


def test_nats_are_named():
    assert "0.693147 times the original's (nats for bits)" in repr(check(nats))


@pytest.mark.parametrize(
    ("method", "answer", "outcome"),
    [
        ("infogain", [2, 1, 0], "different"),
        ("infogain", [0.0, 0.5, 1.0], "different"),
        ("infogain", [math.nan] * 3, "different"),
        ("infogain", [1], "different"),
        ("consistency", {0}, "identical"),
        ("consistency", [False, True, False], "ties"),
        ("consistency", {2}, "different"),
        ("fcbf", {2}, "different"),
        ("jmi", [1, 0, 2], "ties"),
        ("jmi", [2, 0, 1], "different"),
        ("infogain", [0, 0, 1], "error"),
        ("infogain", [0.5, 0.5], "error"),
        ("infogain", None, "error"),
    ],
)
def test_allowing_everything_excuses_no_wrong_answer(method, answer, outcome):
    result = check(lambda X, y: answer, method=method, allow=["ties", "scale"], tolerance=1e-6)
    assert (outcomes(result), result.passed) == ({outcome: 1}, outcome in ("identical", "ties"))


def blind_to_a_third_level(X, y):
    return bits(X % 2, y)


def test_a_difference_is_shrunk_and_its_test_fails_until_the_code_is_right():
    result = check(blind_to_a_third_level, 20)
    (found,) = (each for each in result.mismatches if each.outcome == "different")
    assert np.shape(found.X) == (3, 2)
    assert found.answer["scores"] == blind_to_a_third_level(np.array(found.X), found.y).tolist()
    assert found.expected["scores"] == pytest.approx(bits(np.array(found.X), found.y))
    assert all(line in repr(result) for line in [*found.test.splitlines(), "its scores", "the original's scores"])

    def run_with(function):
        names = {"function": function}
        exec(found.test.replace(repr(result.implementation), "function"), names)
        names["test_infogain_different"]()

    run_with(bits)
    with pytest.raises(AssertionError, match="Parity FAILED"):
        run_with(blind_to_a_third_level)


@pytest.mark.parametrize(
    ("fault", "outcome", "words"),
    [
        (lambda X: 1 / 0, "error", "ZeroDivisionError"),
        (lambda X: X.fill(0), "changed input", "it changed X"),
        (lambda X: time.sleep(600), "hang", "no answer within"),
        (lambda X: ctypes.string_at(0), "crash", "SIGSEGV"),
    ],
)
def test_a_fault_is_reported_as_that_and_the_run_goes_on(fault, outcome, words, monkeypatch):
    def faulty(X, y):
        if X.max() > 1:
            fault(X)
        return bits(X, y)

    monkeypatch.setattr("fsparity.parity.foreign.tally._SHRINKING_SECONDS", 0)
    result = check(faulty, [TWINS, THREE_LEVELS, TWINS], time_limit=3)
    assert (result.passed, outcomes(result)) == (False, {"identical": 2, outcome: 1})
    assert words in result.mismatches[0].detail


def test_code_that_never_answers_does_not_take_the_whole_run():
    result = check(lambda X, y: time.sleep(600), 200, time_limit=0.1)
    assert outcomes(result) == {"hang": 3}
    assert "It never answered" in repr(result)


def test_without_java_native_code_stands_in_and_the_report_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    result = check(bits, backend="auto")
    assert (result.passed, result.backend) == (True, "native")
    assert "native code stood in" in repr(result)
    with pytest.raises(fsparity.BackendUnavailableError):
        check(bits, backend="weka")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"function": "no_such_module:f"}, "Cannot load the implementation: ModuleNotFoundError"),
        ({"function": 3}, "cannot be checked"),
        ({"inputs": ["nomnal"]}, "Unknown kind of input"),
        ({"allow": ["different"]}, "cannot be allowed"),
        ({"allow": ["tolerance"]}, "No tolerance was named"),
        ({"examples": 0}, "would compare nothing"),
        ({"examples": [([[0, math.nan], [1, 1]], [0, 1])]}, "has missing values"),
        ({"method": "cfs", "returns": "scores"}, "gives a subset"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(InputError, match=words):
        check(**{"function": bits} | arguments)
