import os
import sqlite3
import sys
from types import SimpleNamespace

import psutil
import pytest
from studies import run

from fsparity import BackendUnavailableError, InputError
from fsparity.processes.role import Role
from fsparity.processes.supervisor import Supervisor
from fsparity.study.store import database
from fsparity.study.workers import plugins


@pytest.mark.parametrize(("kind", "journal"), [("ext4", "wal"), ("nfs4", "truncate"), ("lustre", "truncate")])
def test_a_store_on_a_network_has_no_write_ahead_log(kind, journal, tmp_path, monkeypatch):
    mounts = [SimpleNamespace(mountpoint=str(tmp_path), fstype=kind), SimpleNamespace(mountpoint="/", fstype="nfs")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    with database.writing(tmp_path) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == (journal,)


def test_a_file_system_without_locks_is_not_called_full(tmp_path):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = "SQLITE_IOERR_SHMMAP"
    with pytest.raises(InputError, match=r"cannot lock or map it.*local disk"), database.writing(tmp_path):
        raise error


def test_windows_is_refused_by_name(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(BackendUnavailableError, match=r"Windows.*WSL"):
        patch.setattr(sys, "platform", "win32") or run(tmp_path)


def test_dasks_setting_of_the_allocator_does_not_reach_a_worker(monkeypatch):
    monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
    supervisor = Supervisor()
    with supervisor.worker(Role("jobs", "fsparity.study.workers.serving:JobService", (), None)) as worker:
        assert "MALLOC_TRIM_THRESHOLD_" not in worker._process.environ()
    supervisor.close()


def test_hosts_that_share_a_folder_do_not_share_its_cores(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for host in ("one", "two"):
        monkeypatch.setattr("platform.node", lambda host=host: host)
        with plugins._core(Supervisor(), 1):
            pass
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        f"fsparity-cores-{host}-{os.getuid()}" for host in ("one", "two")
    ]
