import pytest


@pytest.fixture(autouse=True)
def _on_the_kernels(compiled_path):
    """These tests are of the kernels, unless one takes each path."""
