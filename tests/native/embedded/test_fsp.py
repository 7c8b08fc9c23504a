import numpy as np
import pytest
from learner_tables import KINDS, fit, make_table, noise, random_table
from plain_embedded import plain_fsp

from fsparity.native.evaluators import fsp
from fsparity.plumbing.errors import TimeLimitError


def test_a_conjunction_gives_known_scores():
    bits = np.arange(16)[:, None] >> np.arange(3, -1, -1) & 1
    table = make_table(bits, bits[:, 1] & bits[:, 3])
    assert fit(table, "fsp").ranking.tolist() == [1, 3, 0, 2]
    cut = fit(table, "fsp", n_features_to_select=2)
    assert (cut.ranking.tolist(), cut.scores.tolist()) == ([1, 3], [0, 3, 0, 2])


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.usefixtures("each_path")
def test_scores_equal_those_of_the_plain_twin_and_of_octave(kind, missing):
    table = random_table(KINDS.index(kind), kind, 50, 40, missing)
    native, octave = (fit(table, "fsp", backend, max_epochs=12) for backend in ("native", "octave"))
    assert native.scores.tolist() == plain_fsp(table, max_epochs=12).tolist() == octave.scores.tolist()
    assert native.ranking.tolist() == octave.ranking.tolist()


@pytest.mark.usefixtures("each_path")
def test_outputs_within_rounding_of_zero_follow_the_ordered_sum():
    rng = np.random.default_rng(0)
    table = make_table(rng.integers(4, size=(600, 40)), rng.integers(2, size=600))  # thirds, which nearly cancel
    assert fit(table, "fsp", max_epochs=20).scores.tolist() == plain_fsp(table, max_epochs=20).tolist()


def test_threads_and_slices_change_nothing(monkeypatch):
    table = noise(100, 10, n_classes=4)
    expected = fit(table, "fsp").scores.tolist()
    monkeypatch.setattr(fsp, "_CELLS_A_CALL", 1)
    assert fit(table, "fsp", n_jobs=3).scores.tolist() == expected


def test_a_long_fit_stops_at_its_time_limit():
    with pytest.raises(TimeLimitError):
        fit(noise(2000, 20), "fsp", max_epochs=2**31 - 1, time_limit=0.05)
