from pathlib import Path

import pytest
from studies import TINY, all_fits, odd, plant_wrong_ranking, query, run, stored_fits

from fsparity.files import read_table
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.study import open_results

ONE = TINY | {"methods": ["infogain"]}


@pytest.fixture
def without_java(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "no-java"))


def record(folder):
    with open_results(folder) as results:
        return results.study


def test_a_failed_gate_leaves_nothing_timed(tmp_path, monkeypatch):
    plant_wrong_ranking(tmp_path / "plant", monkeypatch)
    result = run(tmp_path / "out", ONE, skip_parity=False, report=True)
    assert (result.gate_passed, result.passed, result.report) == (False, False, None)
    assert stored_fits(tmp_path / "out") == 0
    mismatch = record(tmp_path / "out").parity[0].mismatches[0]
    assert Path(mismatch.file).parent == tmp_path / "out" / "mismatches"
    assert mismatch.file in mismatch.command
    assert read_table(mismatch.file).n_features >= 2


def test_a_mismatch_on_the_grid_is_saved_and_the_study_goes_on(tmp_path, monkeypatch):
    plant_wrong_ranking(tmp_path / "plant", monkeypatch, from_rows=64)
    run(tmp_path / "out", ONE, backends=["native"])
    result = run(tmp_path / "out", ONE, backends=["native", "original"])
    assert (result.passed, result.fits, result.new_fits, result.pairs_compared) == (False, {"ok": 24}, 12, 12)
    assert [(one.n_samples, one.backends) for one in result.mismatches] == [(64, ("native", "weka"))] * 6
    assert read_table(next(one.file for one in result.mismatches if one.file)).n_samples == 64
    assert record(tmp_path / "out").parity_skipped


def test_the_gate_is_stored_and_a_new_version_reruns_it_and_the_fits(tmp_path):
    both = {"backends": ["native", "weka"], "skip_parity": False}
    result = run(tmp_path, ONE, **both)
    assert (result.passed, result.pairs_compared) == (True, 12)
    assert (result.parity[0].mode, result.parity[0].examples > 50) == ("live", True)

    query(tmp_path, "UPDATE gates SET result = json_set(result, '$.note', 'from before')")
    assert run(tmp_path, ONE, **both).parity[0].note == "from before"

    query(tmp_path, "UPDATE gates SET tool_version = 'Weka 1.0'")
    query(tmp_path, "UPDATE series SET version = 'Weka 1.0' WHERE backend = 'weka'")
    query(tmp_path, "UPDATE fits SET seconds = 1000")
    result = run(tmp_path, ONE, **both)
    assert (result.parity[0].note, result.new_fits, result.pairs_compared) == ("", 12, 12)
    assert {key[1] for key, fit in all_fits(tmp_path).items() if fit.seconds == 1000} == {"native"}
    assert stored_fits(tmp_path) == 36
    assert "12 fits of other versions" in result.notes[0]


@pytest.mark.usefixtures("without_java")
def test_without_weka_an_optional_backend_is_left_out_and_parity_is_replayed(tmp_path):
    study = TINY | {"methods": ["infogain", odd()], "backends_if_available": ["original"]}
    result = run(tmp_path / "out", study, skip_parity=False)
    assert (result.passed, result.fits) == (True, {"ok": 24})
    assert [one.mode for one in result.parity] == ["replayed", "unverified"]
    assert "Weka is not available, so the study ran natively only" in record(tmp_path / "out").notes[0]
    assert not record(tmp_path / "out").parity_skipped


@pytest.mark.usefixtures("without_java")
def test_without_weka_a_study_that_asks_for_it_fails(tmp_path):
    with pytest.raises(BackendUnavailableError, match="needs Java"):
        run(tmp_path / "out", "quick", backends=["weka"])
    assert not (tmp_path / "out").exists()
