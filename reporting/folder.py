"""This module puts a report's files in place, and removes those of an earlier report that no longer belong."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError

STUDY_STORE = "results.sqlite"
"""A folder that holds this file belongs to a study, and no other report may be written there."""

_MANIFEST = ".report-files"
_OURS = re.compile(r"(figures|tables)/[a-z0-9][a-z0-9._-]*\.(png|pdf|csv|tex)")


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files. Only old files that the manifest lists are deleted, so users' own files are safe."""
    earlier = _listed(folder)
    for subfolder in (folder / "figures", folder / "tables"):
        if subfolder.exists() and not subfolder.is_dir():
            raise InputError(f"{subfolder} is a file, but the report needs a folder of that name. Move the file away.")
        subfolder.mkdir(exist_ok=True)
    # Listed before they are written, so that an interrupted build leaves no file unaccounted for.
    _list(folder, earlier | files.keys())
    for name, content in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    _list(folder, files)


def _listed(folder: Path) -> set[str]:
    manifest = folder / _MANIFEST
    lines = manifest.read_text(encoding="utf-8", errors="replace").splitlines() if manifest.is_file() else []
    return set(filter(_OURS.fullmatch, lines))


def _list(folder: Path, names: Iterable[str]) -> None:
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
