"""This module builds FEAST's unmodified sources into the cache, with the build scripts that come with them."""

import hashlib
import platform
import re
import shutil
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from fsparity.bridge.environment import named_path
from fsparity.bridge.mcode.caller import Authors, Compiler
from fsparity.plumbing import progress
from fsparity.plumbing.cache import cache_folder
from fsparity.plumbing.errors import BackendError, BackendUnavailableError

COMMITS = {"FEAST": "bd9ab704fe8ed1fb93593620b9ce74f9e38e4e07", "MIToolbox": "351d7b6b88dac2149776989482e49aa4fbf2857a"}
_ARCHIVE_SHA256 = "bdbf7517ca7dae04397d2e6103865adf7c3ab0330e0611ed5b8412f8def24947"
_SOURCES_SHA256 = "8e9502c8f823a9b9db887612fefddfb3e1ece47c4000e02f96238046fc0ef429"
"""This is the `_digest` of the sources at those commits."""

_SOURCE = re.compile(r"(FEAST|MIToolbox)/(src/\w+\.c|matlab/\w+\.[cm]|include/\w+/\w+\.h)")
_SCRIPTS = ("MIToolbox/matlab/CompileMIToolbox.m", "FEAST/matlab/CompileFEAST.m")
_MEX_FILES = ("MIToolboxMex", "WeightedMIToolboxMex", "FSToolboxMex", "WeightedFSToolboxMex")
_SEAL = "sha256"
_LARGEST_ARCHIVE = 1 << 20

Files = Mapping[str, bytes]


def built_feast(variable: str, compiler: Compiler) -> Authors:
    """Return the build of the sources that the variable names. Without it, return an earlier build of FEAST 2.0."""
    named = named_path(variable)
    try:
        sources = None if named is None else _read(named, variable)
    except OSError as error:
        raise BackendUnavailableError(
            f"{variable} is {str(named)!r}, which cannot be read: {error.strerror}. {_how_to_get(variable)}"
        ) from error
    digest = _SOURCES_SHA256 if sources is None else _digest(sources)
    key = hashlib.sha256(f"{digest} {compiler.version()} {platform.machine()}".encode()).hexdigest()[:16]
    folder = cache_folder() / f"feast-{key}"
    if not _is_intact(folder):
        if sources is None:
            raise BackendUnavailableError(f"The original of feast needs FEAST's sources. {_how_to_get(variable)}")
        _build(sources, folder, compiler)
    return Authors(folder, "FEAST 2.0" if digest == _SOURCES_SHA256 else f"another FEAST ({digest[:8]})")


def _how_to_get(variable: str) -> str:
    clones = " and ".join(f"https://github.com/Craigacp/{name} at {commit[:7]}" for name, commit in COMMITS.items())
    return f"Clone {clones} into one folder, name that folder in {variable}, and run `fsparity doctor --install`."


def _read(path: Path, variable: str) -> Files:
    if path.is_dir():
        found = (file.relative_to(path).as_posix() for name in COMMITS for file in (path / name).rglob("*.[chm]"))
        sources = {name: (path / name).read_bytes() for name in found if _SOURCE.fullmatch(name)}
        for script in (script for script in _SCRIPTS if script not in sources):
            raise BackendUnavailableError(
                f"{variable} is {str(path)!r}, which has no {script}. {_how_to_get(variable)}"
            )
        return sources
    if path.stat().st_size > _LARGEST_ARCHIVE or hashlib.sha256(path.read_bytes()).hexdigest() != _ARCHIVE_SHA256:
        raise BackendUnavailableError(
            f"{variable} is {str(path)!r}, which does not have the pinned checksum of FEAST 2.0, and was not used. "
            "If you trust it, unpack it and name the folder that holds FEAST and MIToolbox."
        )
    with tarfile.open(path) as archive:
        members = (member for member in archive if _SOURCE.fullmatch(member.name))
        return {member.name: file.read() for member in members if (file := archive.extractfile(member))}


def _digest(files: Files) -> str:
    """Return a checksum that does not depend on the line endings that git chose."""
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name].replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def _contents(folder: Path) -> str:
    return _digest({file.name: file.read_bytes() for file in folder.iterdir() if file.name != _SEAL})


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _contents(folder).encode()
    except OSError:
        return False


def _build(sources: Files, folder: Path, compiler: Compiler) -> None:
    if compiler.run is None:
        raise BackendUnavailableError(
            f"FEAST is not built in {str(folder.parent)!r} yet. Run `fsparity doctor --install`, or let the first fit "
            "build it; either needs a C compiler once."
        )
    progress.note(f"Building FEAST in {folder}. This happens once.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "feast.lock"), tempfile.TemporaryDirectory() as scratch:
            if not _is_intact(folder):
                _compile(sources, Path(scratch), compiler)
                _publish(Path(scratch), folder)
    except OSError as error:
        raise BackendUnavailableError(
            f"Cannot build FEAST in {str(folder.parent)!r}: {error.strerror or error}. "
            "Set FSPARITY_CACHE_DIR to a writable folder."
        ) from error


def _compile(sources: Files, scratch: Path, compiler: Compiler) -> None:
    for name, content in sources.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(content)
    assert compiler.run is not None
    try:
        compiler.run([scratch / script for script in _SCRIPTS])
        lacking = [name for name in _MEX_FILES if not any(scratch.glob(f"*/matlab/{name}.mex*"))]
        reason = f"{lacking[0]} was not made" if lacking else None
    except BackendError as error:
        reason = str(error).partition(". Check that code")[0][:300]
    if reason is not None:
        raise BackendUnavailableError(
            f"FEAST did not compile: {reason}. Octave needs mkoctfile (apt install octave-dev), and MATLAB a C "
            "compiler (mex -setup). Install that, or use backend 'native'."
        )


def _publish(scratch: Path, folder: Path) -> None:
    """Gather the functions beside `folder`, seal them and rename them there, so that a build is whole or absent."""
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    for file in scratch.glob("*/matlab/*.m*"):
        shutil.copy(file, partial)
    (partial / _SEAL).write_text(_contents(partial))
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)
