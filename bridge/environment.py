"""This module reads the paths that the user names in environment variables."""

import os
from pathlib import Path

from fsparity.plumbing.errors import BackendUnavailableError


def named_path(variable: str) -> Path | None:
    """Return the absolute path in the variable, or None if the variable is unset or empty."""
    if not (text := os.environ.get(variable)):
        return None
    path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's own raises on an unknown user)
    if os.pathsep in str(path):
        raise BackendUnavailableError(
            f"{variable} names {str(path)!r}, which the tools would split at {os.pathsep!r}. Name one path without it."
        )
    return path
