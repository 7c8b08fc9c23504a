"""This module keeps Hypothesis from leaving its `.hypothesis` folder wherever a user runs a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from fsparity.plumbing.cache import cache_folder

_VARIABLE = "HYPOTHESIS_STORAGE_DIRECTORY"


@contextmanager
def storage_in_cache() -> Iterator[None]:
    """Point Hypothesis at our cache. It reads the variable once, so a program already using it keeps its own folder."""
    if _VARIABLE in os.environ:
        yield
        return
    os.environ[_VARIABLE] = str(cache_folder() / "hypothesis")
    try:
        yield
    finally:
        os.environ.pop(_VARIABLE, None)
