import os
import socket

import numpy as np
import pytest
from distributed import Client
from studies import TINY, odd, outcomes, query, run, stored_fits, wait_for

from fsparity.plumbing.errors import InputError
from fsparity.study import make_led, open_results
from fsparity.study.analysis.series import analyse_series
from fsparity.study.protocols.model import ScoringRules
from fsparity.study.workers import cluster as cluster_module


def test_one_process_two_processes_and_dask_agree(tmp_path, cluster):
    X, y, _ = make_led(100, 16, random_state=0)
    np.savetxt(file := tmp_path / "mine.csv", np.column_stack([X, y % 2]), "%d", ",")
    study = TINY | {"datasets": ["corral", {"file": str(file)}, {"file": str(file), "scoring": "pseudo-truth"}]}
    assert run(tmp_path / "one", study, jobs=1).passed
    assert run(tmp_path / "two", study, jobs=2).passed
    with Client(cluster.address, set_as_default=False) as client:
        assert run(tmp_path / "dask", study, scheduler=client).passed
        assert client.run(lambda dask_worker: [name for name in dask_worker.plugins if "fsparity" in name]) == {
            worker: [] for worker in client.nthreads()
        }
    assert not cluster.fitting_processes()
    for other in ("two", "dask"):
        assert outcomes(tmp_path / other) == outcomes(tmp_path / "one")
        np.testing.assert_equal(scalars(tmp_path / other), scalars(tmp_path / "one"))


def scalars(folder):
    with open_results(folder) as results:
        found = [
            analyse_series(series, results.fits(series), ScoringRules()).scalars for series in results.study.series
        ]
    return [{name: value for name, value in one.items() if name not in ("MaxTt", "VuTt", "Time")} for one in found]


@pytest.mark.deep
def test_workers_die_and_join_and_each_environment_is_gated(tmp_path, new_cluster, family):
    study = TINY | {"methods": [odd("dawdle")], "repetitions": 25}
    run(tmp_path / "calm", study)
    first = new_cluster.add_worker()
    driver = family.drive(out := tmp_path / "out", study, scheduler=new_cluster.address, skip_parity=False)
    wait_for(lambda: stored_fits(out) > 5)
    first.kill()
    wait_for(lambda: not new_cluster.fitting_processes())

    (other_numpy := tmp_path / "site" / "numpy-99.dist-info").mkdir(parents=True)
    (other_numpy / "METADATA").write_text("Name: numpy\nVersion: 99")
    new_cluster.add_to_path(other_numpy.parent)
    new_cluster.add_worker()
    assert driver.wait(120) == 0
    assert outcomes(out) == outcomes(tmp_path / "calm")
    with open_results(out) as results:
        assert len(results.study.parity) == len(results.study.machines) == 2
    assert query(out, "SELECT count(DISTINCT machine) FROM fits") == [(2,)]


@pytest.mark.deep
def test_fits_never_outnumber_cores_and_a_lost_scheduler_ends_the_study(tmp_path, new_cluster, family):
    os.sched_setaffinity(new_cluster.add_worker(threads=3).pid, {min(os.sched_getaffinity(0))})
    study = TINY | {"methods": [odd("take-turns")], "repetitions": 50}
    driver = family.drive(out := tmp_path / "out", study, scheduler=new_cluster.address)
    wait_for(lambda: stored_fits(out) >= 6)
    new_cluster.scheduler.kill()
    assert driver.wait(120) == 1
    assert query(out, "SELECT DISTINCT status FROM fits") == [("ok",)]
    wait_for(lambda: not new_cluster.fitting_processes())


def test_an_address_where_nothing_listens(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            run(tmp_path / "out", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert not (tmp_path / "out").exists()
