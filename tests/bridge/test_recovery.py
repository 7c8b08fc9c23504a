"""A killed tool, a full heap, a time limit and Ctrl-C: a clear error, nothing left, and the next call works."""

import signal
import tempfile
from unittest.mock import Mock

import numpy as np
import pexpect
import pytest
from bridge_kit import during_the_fit, endless_fit, find_planted, fit, make_table, planted, worker_processes

from fsparity import shutdown
from fsparity.bridge.mcode.octave import OctaveService
from fsparity.plumbing.errors import BackendError, MemoryLimitError, TimeLimitError
from fsparity.processes.family import is_alive, kill

WIDE = make_table(np.eye(2, 5000), [0, 1])  # CFS wants 50 MB for its correlations


@pytest.fixture
def scratch(no_workers, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def kill_the_tool():
    kill(worker_processes()[-1:])


def kill_the_worker():
    kill(worker_processes()[:1])


def press_ctrl_c():
    signal.raise_signal(signal.SIGINT)


def test_each_mishap_in_turn(tool, scratch):
    mishaps = [
        (kill_the_tool, None, BackendError, "(Weka|Octave) was killed"),
        (press_ctrl_c, None, KeyboardInterrupt, None),
        (lambda: None, 0.2, TimeLimitError, "time limit of 0.2 s"),
    ]
    if tool == "octave":  # the JVM is its worker, but Octave is a process of its own
        mishaps.append((kill_the_worker, None, BackendError, r"Octave was killed \(signal 9\)"))
    assert find_planted(tool, 0) == 0
    for action, time_limit, error, message in mishaps:
        processes = worker_processes()
        assert len(processes) == (2 if tool == "octave" else 1)
        with during_the_fit(action), pytest.raises(error, match=message):
            endless_fit(tool, time_limit)
        assert not any(map(is_alive, processes))
        assert not worker_processes()
        assert not list(scratch.iterdir())
        assert find_planted(tool, 3) == 3


def test_an_end_of_output_that_oct2py_lets_through_is_a_death():
    service = OctaveService.__new__(OctaveService)
    service._oct2py = Mock(**{"octave.feval.side_effect": pexpect.EOF("End Of File")})
    with pytest.raises(BackendError, match="Octave was killed"):
        service._feval("sum", [], 1)


def test_a_tool_killed_while_idle_is_replaced_without_an_error(tool, scratch):
    find_planted(tool, 0)
    kill_the_tool()
    assert find_planted(tool, 1) == 1
    assert len(list(scratch.iterdir())) == 1


def test_a_full_heap(scratch, monkeypatch):
    monkeypatch.setenv("FSPARITY_JAVA_HEAP", "32m")
    with pytest.raises(MemoryLimitError, match=r"heap of 32m is full\. Set FSPARITY_JAVA_HEAP"):
        fit(WIDE, "cfs")
    assert not worker_processes()
    assert not list(scratch.iterdir())
    assert find_planted("weka", 1) == 1
    monkeypatch.setenv("FSPARITY_JAVA_HEAP", "1g")
    assert fit(WIDE, "cfs", search="greedy").merit > 0


def test_start_up_is_apart_from_the_fit_and_its_limit(no_workers):
    first = fit(planted(1), "infogain", time_limit=60)
    assert first.startup_seconds > first.seconds
    assert fit(planted(1), "infogain").startup_seconds < first.startup_seconds / 10


def test_a_fit_that_ends_past_its_limit_fails_however_soon_it_ends():
    with pytest.raises(TimeLimitError):
        fit(planted(1), "infogain", time_limit=1e-9)


def test_shutdown_ends_a_fit_under_way(scratch):
    with during_the_fit(shutdown), pytest.raises(BackendError, match="killed"):
        endless_fit("weka")
    assert not worker_processes()
    assert not list(scratch.iterdir())
