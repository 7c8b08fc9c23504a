import pytest

from fsparity.blocks.base import Site
from fsparity.blocks.machine import ThisMachine


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Make blocks of a few cells that are never joined, and return the arguments that ask for blocks."""
    monkeypatch.setattr(Site, "most_cells", 7)
    monkeypatch.setattr(ThisMachine, "gathers", lambda *_: False)
    return {"memory_limit": "1 TB"}
