import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from fsparity.native.paths import PATHS, taking
from fsparity.native.runtime.jit import compiling

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The tests' Java processes are brief, and would spend most of their time in the optimising compiler.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

# A run started in the background inherits an ignored Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Hypothesis makes many small objects, and the collector would keep walking through every imported module."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of third-party data sets, which the repository may not hold."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def weka_samples():
    """The ARFF files of Debian's weka package, which `make test` installs."""
    folder = Path(os.environ.get("FSPARITY_WEKA_SAMPLES", "/usr/share/doc/weka/examples"))
    assert folder.is_dir(), "Install Debian's weka package, or name Weka's data folder in FSPARITY_WEKA_SAMPLES."
    return folder


@pytest.fixture(scope="session")
def inputs():
    """The folder of small invented files, each saved as some tool or person does."""
    return Path(__file__).with_name("inputs")


@pytest.fixture(params=PATHS)
def each_path(request):
    with taking(request.param), compiling(request.param == "compiled"):
        yield request.param


@pytest.fixture
def compiled_path():
    with taking("compiled"), compiling():
        yield
