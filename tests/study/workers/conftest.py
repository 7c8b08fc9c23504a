import json

import pytest
from studies import Family, wait_for


class Cluster(Family):
    """A real Dask scheduler and its workers, as processes on loopback."""

    def __init__(self, folder, **variables):
        super().__init__(DASK_TEMPORARY_DIRECTORY=str(folder), DASK_LOGGING__DISTRIBUTED="error", **variables)
        file = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", str(file))
        self.address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]

    def _dask(self, role, *arguments):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        return self.start("-m", "dask", role, *loopback, *arguments)

    def add_worker(self, threads=1):
        return self._dask("worker", self.address, "--no-nanny", "--nthreads", str(threads))

    def fitting_processes(self):
        return self.members("-m fsparity.")


@pytest.fixture
def new_cluster(tmp_path):
    (tmp_path / "turns").mkdir()
    with Cluster(tmp_path, ODD_TURNS=str(tmp_path / "turns")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    from distributed import Client

    with Cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.add_worker()
        cluster.add_worker()
        with Client(cluster.address, set_as_default=False) as client:
            client.wait_for_workers(2)
        yield cluster


@pytest.fixture
def family():
    with Family() as family:
        yield family
