"""The MATLAB adapter's conversions and errors, against a stand-in for matlabengine."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bridge_kit import fit, make_table, planted

from fsparity.api import dispatch
from fsparity.catalogue import find_method
from fsparity.plumbing.errors import BackendError, BackendUnavailableError


@pytest.fixture
def stand_in(no_workers, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent / "stand_in")
    monkeypatch.setenv("OCT2PY_TEMP_DIR", str(tmp_path))


def test_tables_and_results_cross_unchanged(stand_in):
    bits = (np.arange(16)[:, None] >> np.arange(3, -1, -1)) & 1
    table = replace(make_table(bits, bits[:, 1] & bits[:, 3]), values=np.asfortranarray(bits, np.uint8))
    selection = fit(table, "fsp", on="matlab")
    assert (selection.ranking.tolist(), selection.scores.tolist()) == ([1, 3, 0, 2], [0, 3, 0, 2])
    assert fit(table, "mrmr", on="matlab", scheme="miq", n_features_to_select=1).ranking.tolist() == [1]
    found = dispatch.provenance(find_method("mrmr"), "matlab", {})
    assert (found.backend, found.version.split()[0], found.evidence) == ("matlab", "MATLAB", "recorded")


@pytest.mark.parametrize(
    ("failure", "error", "message"),
    [
        ("start_matlab:EngineError", BackendUnavailableError, r"did not start \(First line second line\)"),
        ("fsparity_timed:MatlabExecutionError", BackendError, r"MATLAB failed \(First line second line\)"),
        ("fsparity_timed:RejectedExecutionError", BackendError, "MATLAB was killed"),
    ],
)
def test_the_engines_errors_are_translated(stand_in, monkeypatch, failure, error, message):
    monkeypatch.setenv("STAND_IN_FAILS", failure)
    with pytest.raises(error, match=message):
        fit(planted(0), "fsp", on="matlab")


def test_without_the_engine_octave_does_not_stand_in(no_workers, monkeypatch, tmp_path):
    (tmp_path / "matlab.py").touch()  # hides a real engine, if there is one
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BackendUnavailableError, match="matlabengine"):
        fit(planted(0), "fsp", on="matlab")
