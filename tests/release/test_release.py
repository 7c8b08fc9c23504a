"""What each release promised still holds. Its folder was written by `released.py`, running on that release."""

import json
import pickle
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import released
from file_tables import contents
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning
from studies import query

import fsparity
from fsparity.study import build_report, run_study

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))

# The default does what it did. It has a name of its own, so that an explicit "sd" can be told from it.
RENAMED_DEFAULTS = {("discretize", "KEYWORD_ONLY", "'sd'"): ["discretize", "KEYWORD_ONLY", "'auto'"]}
# The manual never showed it. `selection_.plot` draws the same.
REMOVED = {"plot_scores"}


@pytest.fixture(params=RELEASES, ids=[folder.name for folder in RELEASES])
def release(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "release"))


def promised(release, name):
    return json.loads((release / f"{name}.json").read_text())


def assert_still_holds(then, now, place=""):
    """Equal, but for keys that have been added since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place}/{key}"
            assert_still_holds(value, now[key], f"{place}/{key}")
    elif isinstance(then, list):
        assert len(then) == len(now), place
        for position, pair in enumerate(zip(then, now, strict=True)):
            assert_still_holds(*pair, f"{place}/{position}")
    else:
        assert now == then, place


def plain(value):
    return json.loads(released.as_json(value))


def without_unlabelled(release):
    """A copy forgets them."""
    return replace(released.plants(release))


def test_every_name_takes_the_arguments_that_it_took(release):
    today = released.names()
    for name, then in promised(release, "names").items():
        now = today[name]
        positional = [argument for argument in then["arguments"] if argument[1] == "POSITIONAL_OR_KEYWORD"]
        assert now["arguments"][: len(positional)] == positional, name
        arguments = [RENAMED_DEFAULTS.get(tuple(argument), argument) for argument in then["arguments"]]
        assert [argument for argument in arguments if argument not in now["arguments"]] == [], name
        added = [argument for argument in now["arguments"] if argument not in arguments]
        assert [word for word, kind, default in added if default is None and not kind.startswith("VAR")] == [], name
        assert set(then["attributes"]) - set(now["attributes"]) <= REMOVED, name
        assert set(then["bases"]) - set(now["bases"]) == set(), name


def test_every_command_keeps_its_flags_and_their_defaults(release):
    flags = promised(release, "flags")
    for command in flags.keys() & {"select", "evaluate", "compare"}:
        flags[command]["--jobs"] = "-1"  # it changes no result
    assert_still_holds(flags, released.flags())


def test_the_literal_door_gives_the_same_results_to_the_last_bit(release):
    """The first release dropped a row without a label even where Weka keeps it."""
    table = without_unlabelled(release) if (release / "as-published").exists() else released.plants(release)
    assert_still_holds(promised(release, "results"), plain(released.results(release, table, as_original=True)))


def test_so_does_the_plain_door_with_that_row_dropped_as_at_first():
    release = Path(__file__).with_name("ab542da")
    table, promises = released.plants(release), promised(release, "results")["select"]
    for (method, params), then in zip(released.SETTINGS, promises, strict=True):
        now = fsparity.select(table, method=method, **params)
        if (method, params) != ("mrmr", {}):  # whose default has changed
            assert_still_holds(then, plain({name: getattr(now, name) for name in then}))


def test_a_selection_that_took_dates_for_levels_applies_as_it_did(inputs, tmp_path):
    release = Path(__file__).with_name("e3d3a62")
    fsparity.apply(release / "dated.json", inputs / "as_saved" / "iso-dates.csv", tmp_path / "now.arff")
    assert contents(fsparity.read_table(tmp_path / "now.arff", as_original=True)) == contents(
        fsparity.read_table(release / "dated.arff", as_original=True)
    )


def test_the_store_opens_whole_and_reports(release):
    assert_still_holds(promised(release, "store"), plain(released.stored(release)))
    page = build_report(release).read_text()
    assert all(setting in page for setting in ("infogain", "cfs-greedy", "mrmr", "wrapper-nb", "f-test"))


@pytest.mark.parametrize(
    "release",
    [pytest.param(RELEASES[0], marks=pytest.mark.deep), *RELEASES[1:]],
    ids=lambda folder: folder.name,
    indirect=True,
)
def test_the_study_runs_again_in_its_store_and_selects_the_same(release):
    def selections(store):
        return [[(fit["status"], fit["selection"]) for fit in series] for series in store["fits"]]

    query(release, "DELETE FROM comparisons")
    query(release, "DELETE FROM fits WHERE repetition = 1")
    result = run_study(release / "study.toml", release, report=False)
    assert (result.gate_passed, result.mismatches) == (True, ())
    assert result.new_fits >= 48
    assert selections(plain(released.stored(release))) == selections(promised(release, "store"))


def literal(selector):
    return selector.set_params(as_original=True) if hasattr(selector, "as_original") else selector


def test_pickles_load_transform_and_fit_again(release):
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        kept = pickle.loads((release / "fitted.pickle").read_bytes())
    X, y = released.complete_numbers(table := without_unlabelled(release))
    for (selector, reduced), fresh in zip(kept["selectors"], released.selectors(), strict=True):
        assert repr(selector) == repr(fresh)
        np.testing.assert_array_equal(selector.transform(X), reduced)
        np.testing.assert_array_equal(literal(clone(selector)).fit_transform(X, y), reduced)
    old, new = (fsparity.select(each.take_columns([0, 1, 2]), method="relieff") for each in (kept["table"], table))
    assert (old.scores.tolist(), old.dropped_rows) == (new.scores.tolist(), new.dropped_rows)
