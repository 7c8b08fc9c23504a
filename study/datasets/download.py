"""This module downloads a file once into the user's cache, and checks it against a pinned checksum."""

import hashlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from fsparity.plumbing import progress
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.cache import cache_folder
from fsparity.plumbing.errors import InputError

_TIMEOUT_SECONDS = 30
_MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class Remote:
    name: str
    sha256: str
    urls: tuple[str, ...]

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


def fetch(remote: Remote) -> Path:
    """Return the cached file, after downloading it if it is absent or damaged."""
    path = cache_folder() / "data" / remote.name
    if not (path.is_file() and remote.matches(path.read_bytes())):
        content = _download(remote)
        with replacing(path) as scratch:
            path.parent.mkdir(parents=True, exist_ok=True)
            scratch.write_bytes(content)
    return path


def _download(remote: Remote) -> bytes:
    failures = []
    for url in remote.urls:
        progress.note(f"Downloading {url}")
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                content: bytes = response.read(_MOST_BYTES)
        except (OSError, HTTPException) as error:
            failures.append(f"{url}: {error}")
            continue
        if remote.matches(content):
            return content
        failures.append(f"{url}: wrong checksum")
    raise InputError(
        f"Cannot download {remote.name} ({'; '.join(failures)}). Put the file in a folder and name it with --data-dir."
    )
