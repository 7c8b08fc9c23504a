"""This module puts a report's files in place, and removes those of an earlier report that no longer belong."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from fsparity.plumbing.errors import InputError

STUDY_STORE = "results.sqlite"
"""A folder that holds this file belongs to a study, and no other report may be written there."""

_MANIFEST = ".report-files"
_OURS = re.compile(r"(figures|tables)/[a-z0-9][a-z0-9._-]*\.(png|pdf|csv|tex)")


def check_writable(folder: Path) -> None:
    """Raise if a report could not be written into the folder. Nothing is left behind."""
    for place in (folder / "figures", folder / "tables"):
        if not (nearest := _nearest_existing(place)).is_dir():
            raise InputError(f"{nearest} is a file, but the report needs a folder there. Move it, or choose another.")
    for place in (folder, folder / "figures", folder / "tables"):
        try:
            tempfile.TemporaryDirectory(dir=_nearest_existing(place)).cleanup()
        except OSError as error:
            raise InputError(f"Cannot write into {place}: {error.strerror}. Choose a writable folder.") from error


def _nearest_existing(place: Path) -> Path:
    return next(path for path in (place, *place.absolute().parents) if path.exists())


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put a report in the place of an earlier one. If that fails or is interrupted, the earlier one stays whole.

    Only files that the earlier report listed are ever deleted, so whatever else users keep in the folder is safe.
    """
    check_writable(folder)
    files = {**files, _MANIFEST: "".join(f"{name}\n" for name in sorted(files)).encode()}
    names = [*(_listed(folder) - files.keys()), *files]
    if taken := next((name for name in names if (folder / name).is_dir()), None):
        raise InputError(f"{folder / taken} is a folder, but the report needs a file of that name. Move it away.")
    try:
        for subfolder in ("figures", "tables"):
            (folder / subfolder).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".report-", dir=folder) as scratch:
            for number, name in enumerate(names):
                if name in files:
                    Path(scratch, f"new-{number}").write_bytes(files[name])
            _swap(folder, names, Path(scratch))
    except OSError as error:
        raise InputError(f"Cannot write into {folder}: {error.strerror}. Choose a folder with free space.") from error


def _swap(folder: Path, names: Sequence[str], scratch: Path) -> None:
    """Move each old file aside and its successor in. Whatever stops that, put the old files back."""
    is_new = [not (folder / name).exists() for name in names]
    try:
        for number, name in enumerate(names):
            if not is_new[number]:
                (folder / name).replace(scratch / f"old-{number}")
            if (successor := scratch / f"new-{number}").exists():
                successor.replace(folder / name)
    except BaseException:
        for number, name in enumerate(names):
            if is_new[number]:
                (folder / name).unlink(missing_ok=True)
            elif (old := scratch / f"old-{number}").exists():
                old.replace(folder / name)
        raise


def _listed(folder: Path) -> set[str]:
    manifest = folder / _MANIFEST
    lines = manifest.read_text(encoding="utf-8", errors="replace").splitlines() if manifest.is_file() else []
    return set(filter(_OURS.fullmatch, lines))
