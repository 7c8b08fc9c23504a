import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from fsparity.native.paths import PATHS, taking
from fsparity.native.runtime.jit import compiling
from fsparity.plumbing.cache import cache_folder

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis mixes in the constants of whichever modules are loaded, so a seed's draws would depend on the tests' order.
providers._get_local_constants = lambda: providers._local_constants

# The tests' Java processes are brief, and would spend most of their time in the optimising compiler.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

# Each process that imports NumPy would otherwise start a thread for each core, and leave it spinning.
for library in ("OPENBLAS", "OMP"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
if SHARED_DATA.is_dir():
    os.environ.setdefault("FSPARITY_FEAST_PATH", str(SHARED_DATA / "feast-2.0.tar.gz"))

# A run started in the background inherits an ignored Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Hypothesis makes many small objects, and the collector would keep walking through every imported module."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of third-party data sets, which the repository may not hold."""
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def feast_sources():
    """FEAST's archive or folder, which the repository may not hold either."""
    if not os.environ.get("FSPARITY_FEAST_PATH"):
        pytest.skip("../shared/data is absent, and FSPARITY_FEAST_PATH is not set")
    return Path(os.environ["FSPARITY_FEAST_PATH"])


@pytest.fixture(scope="session")
def feast_is_here():
    """Whether FEAST's sources are named, or an earlier run has built them."""
    return bool(os.environ.get("FSPARITY_FEAST_PATH") or any(cache_folder().glob("feast-*")))


@pytest.fixture
def original_of_method(request):
    """For a test that runs the original of its parameter `method`, which may be FEAST."""
    method = request.node.callspec.params["method"]
    if getattr(method, "id", method) == "feast":
        request.getfixturevalue("feast_sources")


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
