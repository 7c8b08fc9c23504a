import pytest

from fsparity.bridge import backend


@pytest.fixture
def no_workers():
    """For a test that counts processes, or changes what only a new worker would notice."""
    backend.shutdown()
    yield
    backend.shutdown()


@pytest.fixture(params=["weka", "octave"])
def tool(request):
    return request.param
