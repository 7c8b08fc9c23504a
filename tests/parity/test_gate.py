import numpy as np
import pytest
from literal import as_table

from fsparity import BackendUnavailableError
from fsparity.catalogue import METHODS
from fsparity.native.searches import ranker
from fsparity.parity.case import fitted_to
from fsparity.parity.compare import compare_with_answer
from fsparity.parity.gate import gate_examples, replay, run_gate
from fsparity.parity.recorded.archive import read_recordings

CELL = as_table(np.eye(6), [0, 1] * 3)


@pytest.fixture
def no_java(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))


def gate(method, params, allow_replay):
    [result] = run_gate([(METHODS[method], params)], [CELL, CELL], allow_replay=allow_replay, save_to=None)
    return result


def test_the_gate_runs_the_setting_on_cells_and_generated_inputs():
    result = gate("chi2", {"n_features_to_select": 20}, allow_replay=True)
    assert (result.passed, result.mode, result.examples) == (True, "live", 51)
    assert result.params == {"n_features_to_select": 20}


def test_a_setting_without_a_counterpart_is_unverified():
    result = gate("svm-rfe", {"solver": "fast"}, allow_replay=False)
    assert (result.mode, result.evidence, result.examples) == ("unverified", "none", 0)


def test_without_the_tool_recorded_outputs_stand_in_only_if_allowed(no_java):
    assert gate("cfs", {"direction": "backward"}, allow_replay=True).mode == "replayed"
    uncovered = gate("cfs", {"stale_limit": 3}, allow_replay=True)
    assert uncovered.mode == "unverified"
    assert "do not cover stale_limit=3" in uncovered.note
    with pytest.raises(BackendUnavailableError):
        gate("cfs", {}, allow_replay=False)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_native_reproduces_every_recorded_output(method):
    recordings = read_recordings(method)
    assert len(recordings) == 1 + len(method.recorded_apart)
    assert len(recordings[0].tables) == gate_examples(method)
    for recording in recordings:
        for params, answers in recording.settings:
            for table, answer in zip(recording.tables, answers, strict=True):
                case = fitted_to(table, method, method.resolve(params))
                assert compare_with_answer("native", answer, case).outcome == "match", params


def test_a_setting_that_is_recorded_apart_is_replayed(no_java):
    result = gate("cfs", {"search": "genetic"}, allow_replay=True)
    assert (result.passed, result.mode, result.examples) == (True, "replayed", 10)


@pytest.mark.parametrize("params", [{"search": "exhaustive"}, {"start": (7,)}, {"search": "rank", "rank_offset": 9}])
def test_the_gate_fits_a_setting_to_tables_of_any_width(params):
    result = gate("cfs", params, allow_replay=False)
    assert (result.passed, result.mode, result.refusals) == (True, "live", 0)


def test_a_replay_catches_a_planted_tie_rule(monkeypatch):
    monkeypatch.setattr(ranker, "descending_order", lambda scores: np.argsort(-scores, kind="stable"))
    assert not replay(METHODS["relieff"], {}).passed
