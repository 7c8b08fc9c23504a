from collections import Counter

import pytest
from studies import TINY, all_fits, odd, run

ONCE = TINY | {"n_features": [8], "repetitions": 1}


def statuses(folder):
    return {(key[0], *key[3:5]): fit.status for key, fit in all_fits(folder).items()}


def test_cells_beyond_a_timeout_are_skipped_and_can_be_retried(tmp_path):
    (switch := tmp_path / "slow").touch()
    slow = odd("hold-the-interpreter", columns=16, rows=64, while_exists=str(switch))
    study = ONCE | {"methods": [slow, odd()], "n_features": [8, 16, 32], "n_samples": [32, 64, 128], "time_limit": 0.5}
    result = run(out := tmp_path / "out", study)
    assert not result.passed
    assert {key[1:]: status for key, status in statuses(out).items() if status != "ok"} == {
        (16, 64): "timeout",
        (16, 128): "skipped",
        (32, 64): "skipped",
        (32, 128): "skipped",
    }
    assert Counter(fit.reason for fit in all_fits(out).values() if fit.reason) == {
        "The fit passed its time limit of 0.5 s.": 1,
        "A smaller cell, 16 features by 64 rows, timed out.": 3,
    }
    switch.unlink()
    assert run(out, study).new_fits == 0
    retried = run(out, study, retry_failed=True)
    assert (retried.passed, retried.new_fits) == (True, 4)


@pytest.mark.parametrize(("method", "backend"), [("relieff", "native"), ("relieff", "weka"), ("fsp", "octave")])
def test_the_time_limit_holds_on_every_backend(tmp_path, method, backend):
    study = ONCE | {"methods": [method], "datasets": ["sd1"], "n_features": [20], "n_samples": [9, 100_000, 100_001]}
    run(tmp_path, study, backends=[backend], time_limit=0.5)
    assert list(statuses(tmp_path).values()) == ["ok", "timeout", "skipped"]


def test_failures_are_stored_with_their_reasons_and_the_study_goes_on(tmp_path):
    expected = {
        "hoard": ("memory", "memory limit of 100 MB"),
        "hoard-in-a-child": ("memory", "memory limit of 100 MB"),
        "die": ("crashed", "Segmentation fault"),
        "raise": ("error", "ZeroDivisionError"),
    }
    run(tmp_path, ONCE | {"methods": [*(odd(does, rows=64) for does in expected), odd()], "memory_limit": "100 MB"})
    for (setting, *_, n_samples, _), fit in all_fits(tmp_path).items():
        status, reason = expected.get(setting, ("ok", "")) if n_samples == 64 else ("ok", "")
        assert fit.status == status
        assert reason in fit.reason


def test_the_memory_limit_counts_the_jvm_and_a_refusal_is_stored(tmp_path):
    wrapper = {"method": "wrapper-nb", "params": {"folds": 100}}
    experiments = [{"methods": [wrapper], "n_samples": [32]}, {"methods": ["infogain"], "n_samples": [32, 1_000_000]}]
    run(tmp_path, ONCE | {"experiments": experiments, "memory_limit": 150}, backends=["weka"])
    assert list(statuses(tmp_path).values()) == ["refused", "ok", "memory"]
