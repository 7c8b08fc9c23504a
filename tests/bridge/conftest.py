import pytest

from fsparity import shutdown


@pytest.fixture
def no_workers():
    """For a test that counts processes, or changes what only a new worker would notice."""
    shutdown()
    yield
    shutdown()


@pytest.fixture(params=["weka", "octave"])
def tool(request):
    return request.param
