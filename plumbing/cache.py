"""This module finds the folder in which fsparity keeps what it builds and downloads."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("FSPARITY_CACHE_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("fsparity", appauthor=False)
