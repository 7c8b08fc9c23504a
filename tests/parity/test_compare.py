"""The comparison must fail when it should."""

import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from literal import as_table, assert_parity

from fsparity import InputError, RefusedError, Selection, read_table
from fsparity.catalogue import METHODS
from fsparity.native.evaluators import consistency
from fsparity.native.implementation import Native
from fsparity.native.searches import ranker
from fsparity.parity import check_generated, check_table, compare
from fsparity.parity.case import Case
from fsparity.parity.compare import compare_selections
from fsparity.parity.results import MethodParity, Verdict

RANKED = Selection(ranking=np.array([0, 1, 2]), scores=np.array([2.0, 1.0, 1.0]))
TIE_MOVED = replace(RANKED, ranking=np.array([0, 2, 1]), scores=np.array([2.0, 1.0, 1.0 + 2e-16]))


@pytest.fixture
def stable_ties(monkeypatch):
    monkeypatch.setattr(ranker, "descending_order", lambda scores: np.argsort(-scores, kind="stable"))


def test_a_planted_tie_rule_is_caught_shrunk_and_saved(stable_ties, tmp_path):
    result = check_generated("infogain", 50, save_to=tmp_path / "odd name")
    assert not result.passed
    mismatch = result.mismatches[0]
    commands = {tuple(shlex.split(each.command)[3:5]) for each in result.mismatches}
    assert shlex.split(mismatch.command)[:3] == ["fsparity", "parity", mismatch.file]
    assert all(words == ("--method", "infogain") or "InfoGainAttributeEval" in words[1] for words in commands)
    shrunk = read_table(Path(mismatch.file))
    assert (shrunk.n_samples, shrunk.n_features) == (1, 2)
    with pytest.raises(AssertionError, match=r"infogain differs from Weka.*the ranking is \[0, 1\] natively"):
        assert_parity(shrunk, method="infogain")


def test_a_wrong_merit_is_named_even_where_the_subset_is_right(monkeypatch):
    merit = consistency.ConsistencyMerit.merit
    monkeypatch.setattr(
        consistency.ConsistencyMerit, "merit", lambda *given: merit(*given) - 0.01 * (not len(given[1]))
    )
    [mismatch] = check_table([["a"], ["b"]], [0, 1], "consistency").mismatches
    assert mismatch.detail.startswith("the merit of subset []")


def test_a_native_crash_is_a_mismatch(monkeypatch):
    monkeypatch.setattr(ranker, "descending_order", lambda scores: [][0])
    assert "native raised IndexError" in check_table([[1], [2]], [0, 1], "chi2").mismatches[0].detail


@pytest.mark.parametrize(
    ("other", "outcome"),
    [
        (replace(RANKED, scores=RANKED.scores + 1e-12), "match"),
        (replace(RANKED, scores=RANKED.scores + 3e-12), "mismatch"),
        (replace(RANKED, scores=np.array([2.0, 1.0, np.nan])), "mismatch"),
        (replace(RANKED, scores=None), "mismatch"),
        (replace(RANKED, ranking=np.array([0, 1])), "mismatch"),
        (replace(RANKED, ranking=None, subset=RANKED.ranking), "mismatch"),
        (TIE_MOVED, "mismatch"),
    ],
)
def test_what_counts_as_equal(other, outcome, monkeypatch):
    monkeypatch.setattr(compare.platform, "machine", lambda: "x86_64")
    assert compare_selections(RANKED, other).outcome == outcome


def test_on_other_processors_only_ties_moved_by_rounding_are_excused(monkeypatch):
    monkeypatch.setattr(compare.platform, "machine", lambda: "arm64")
    assert compare_selections(RANKED, TIE_MOVED).outcome == "rounding"
    assert compare_selections(RANKED, replace(TIE_MOVED, scores=RANKED.scores)).outcome == "mismatch"
    assert compare_selections(RANKED, replace(TIE_MOVED, ranking=np.array([1, 0, 2]))).outcome == "mismatch"


def test_a_refusal_is_never_a_match():
    X, y = [["a"], ["b"], ["c"]], [0, 1, 1]
    result = check_table(X, y, "svm-rfe")
    assert (result.examples, result.refusals, result.passed) == (0, 1, False)
    with pytest.raises(RefusedError):
        assert_parity(X, y, "svm-rfe")


@pytest.mark.parametrize(("refusals", "passed"), [(10, True), (11, False)])
def test_over_a_tenth_of_refusals_fails(refusals, passed):
    assert MethodParity("cfs", "weka", "", "original", examples=90, refusals=refusals).passed == passed


def test_native_is_never_compared_with_itself():
    with pytest.raises(InputError, match="another backend"):
        check_generated("cfs", 1, backend="native")


class Reversed(Native):
    name = "reversed"

    def fit(self, *arguments):
        selection = super().fit(*arguments)
        return replace(selection, ranking=selection.ranking[::-1])


def test_any_two_implementations_are_compared():
    method = METHODS["chi2"]
    case = Case(as_table([["a", "u"], ["b", "u"]], [0, 1]), method, method.resolve({}))
    assert compare.compare("weka", "native", case) == Verdict("match")
    assert compare.compare(Reversed(), "weka", case).detail == "the ranking is [1, 0] on reversed and [0, 1] on weka"
    assert compare.compare("weka", Reversed(), case).detail == "the ranking is [0, 1] on weka and [1, 0] on reversed"
    with pytest.raises(InputError, match=r"chi2 does not run on octave\. Use the backend 'native' or 'weka'\."):
        compare.compare("octave", "weka", case)
