"""Dask's arrays, frames and workers, on a real cluster of several processes."""

import os
import signal
import socket

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from in_blocks import assert_same, signal_and_noise

from fsparity import FCBF, BackendUnavailableError, InputError, read_table, select
from fsparity.blocks import cluster as cluster_module
from fsparity.blocks.base import Site
from fsparity.blocks.matrix import Blocked
from fsparity.native.paths import taking
from fsparity.plumbing.progress import listening

X, Y = signal_and_noise(900, 12)
FRAME = pd.DataFrame(X, columns=list("abcdefghijkl")).assign(
    colour=[["red", "Red", "blue"][(at % 4 == 0) + label // 2] for at, label in enumerate(Y)],
    price=[f"${at % 50 + 9 * label}.50" for at, label in enumerate(Y)],
    flag=Y == 1,
    id=np.arange(900),
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """Blocks are three columns wide, and no more than two columns ever come into this process together."""

    def at_most_two_columns(matrix, toarray=Blocked.toarray):
        assert matrix.shape[0] * matrix.shape[1] <= 2 * len(X)
        return toarray(matrix)

    monkeypatch.setattr(Site, "most_cells", 3 * len(X))
    monkeypatch.setattr(Blocked, "toarray", at_most_two_columns)
    with taking("numpy"):  # each worker would otherwise load the kernels
        yield


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path_factory.mktemp("dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster:
        yield cluster


def test_the_workers_run_the_kernels_too(cluster):
    with Client(cluster), taking("compiled"):
        assert_same(select(da.from_array(X, chunks=(250, 5)), Y, "cfs"), select(X, Y, "cfs"))


def check_collections():
    array, frame = da.from_array(X, chunks=(250, 5)), dd.from_pandas(FRAME, npartitions=4)
    top_3 = {"n_features_to_select": 3}
    for method, params in (("infogain", {}), ("interact", {}), ("feast", {"n_features_to_select": 2})):
        assert_same(select(array, da.from_array(Y, 300), method, **params), select(X, Y, method, **params))
    assert_same(select(frame, Y, "mrmr", **top_3), select(FRAME, Y, "mrmr", **top_3))
    assert_same(select(array.round(), Y, "chi2", categorical=[3]), select(X.round(), Y, "chi2", categorical=[3]))
    reduced = FCBF().fit(frame, dd.from_pandas(pd.Series(Y), npartitions=2)).transform(frame)
    assert isinstance(reduced, dd.DataFrame)
    assert list(reduced.columns) == select(FRAME, Y, "fcbf").names


def test_collections_without_a_client(monkeypatch):
    monkeypatch.setattr("fsparity.blocks.machine.ThisMachine.gathers", lambda *_: False)
    check_collections()


def test_collections_on_the_workers(cluster):
    with Client(cluster) as client:
        check_collections()
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_another_method_refuses_before_it_computes_anything():
    never = da.from_array(X, chunks=100).map_blocks(lambda block: 1 / 0, dtype=float, meta=X[:0])
    with pytest.raises(InputError, match="relieff needs the whole table in memory"):
        select(never, Y, "relieff")


@pytest.mark.parametrize("ending", [".parquet", ".csv"])
def test_a_file_while_a_worker_is_killed(ending, cluster, tmp_path):
    file, frame = tmp_path / f"table{ending}", FRAME.assign(y=Y)
    frame.to_parquet(file) if ending == ".parquet" else frame.to_csv(file, index=False)
    expected = select(read_table(file), method="fcbf")

    class Killer:
        """It kills a worker that holds codes, once the search has begun to count them."""

        killed = None

        def advance(self, stage, done, total):
            if stage == "Removing redundant features" and self.killed is None and ending == ".parquet":
                self.killed = max(client.has_what().items(), key=lambda pair: len(pair[1]))[0]
                os.kill(client.run(os.getpid)[self.killed], signal.SIGKILL)

        def note(self, message):
            pass

    with Client(cluster, set_as_default=False) as client, listening(killer := Killer()):
        table = read_table(file, scheduler=cluster.scheduler_address, temp_dir=tmp_path)
        assert_same(select(table, method="fcbf"), expected)
        assert (killer.killed is None) == (ending == ".csv")
        client.wait_for_workers(2)


def test_a_scheduler_that_does_not_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(BackendUnavailableError, match="No Dask scheduler answers"):
            read_table(tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
