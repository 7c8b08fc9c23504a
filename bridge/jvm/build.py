"""This module fetches the pinned jars and compiles java/ into the user's cache."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from importlib import resources
from pathlib import Path

from filelock import FileLock

from fsparity.bridge.jvm.settings import INSTALL_JDK, Library
from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendUnavailableError

SOURCES = Path(str(resources.files("fsparity.java")))

_SOURCE_FILES = ("pom.xml", "jars.sha256", "src/**/*.java")
_BUILT_FILES = ("**/*.jar", "**/*.class")
_SOURCE_FOLDERS: dict[Library, tuple[str, ...]] = {
    "weka39": ("common", "weka39"),
    "weka36": ("common", "weka36"),
    "tribuo": ("tribuo",),
}
_SEAL = "contents.sha256"
_OR_COPY = "or copy the cache folder from a machine where `fsparity doctor --install` has run"


def build_folder(cache: Path) -> Path:
    """Return the build folder for the current sources. Its name is the same everywhere, so a cache can be copied."""
    return cache / f"java-{_digest(SOURCES, _SOURCE_FILES)[:16]}"


def is_intact(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _digest(folder, _BUILT_FILES).encode()
    except OSError:
        return False


def class_path(folder: Path, library: Library, bundled_jars: list[Path]) -> list[Path]:
    if library == "tribuo":
        return [folder / library, *sorted((folder / library).glob("*.jar"))]
    if library == "weka36":
        return [folder / library, folder / "weka-stable.jar"]
    return [
        folder / library,
        *bundled_jars,
        *(jar for jar in sorted(folder.glob("*.jar")) if jar.name != "weka-stable.jar"),
    ]


def ensure_built(cache: Path, java_home: Path, bundled_jars: list[Path]) -> Path:
    """Return the build folder, building it first if it is absent or damaged. An intact cache is only read."""
    folder = build_folder(cache)
    if is_intact(folder):
        return folder
    try:
        maven, javac = _find_maven(), _find_javac(java_home)
        cache.mkdir(parents=True, exist_ok=True)
        progress.note(f"Fetching Weka's add-ons and Tribuo with Maven, and building in {folder}. This happens once.")
        with FileLock(cache / "build.lock"), tempfile.TemporaryDirectory() as scratch:
            if not is_intact(folder):
                built = _fetch(maven, Path(scratch))
                _check_pins(built)
                for library in _SOURCE_FOLDERS:
                    _compile(javac, built, library, bundled_jars)
                _publish(built, folder)
    except OSError as error:
        raise BackendUnavailableError(
            f"Cannot build the Weka bridge in {str(cache)!r}: {error.strerror or error}. "
            "Set FSPARITY_CACHE_DIR to a writable folder."
        ) from error
    return folder


def _digest(folder: Path, patterns: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern)):
        digest.update(name.encode() + hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()


def _find_maven() -> str:
    if maven := shutil.which("mvn"):
        return maven
    raise BackendUnavailableError(
        "This backend needs Maven once, to fetch Weka's add-ons, but mvn is not on PATH. "
        f"Install it (apt install maven, or brew install maven), {_OR_COPY}."
    )


def _find_javac(java_home: Path) -> str:
    if javac := shutil.which("javac", path=java_home / "bin"):
        return javac
    raise BackendUnavailableError(
        f"This backend needs a Java compiler once, but {str(java_home)!r} has no javac. {INSTALL_JDK}, {_OR_COPY}."
    )


def _fetch(maven: str, scratch: Path) -> Path:
    shutil.copyfile(SOURCES / "pom.xml", scratch / "pom.xml")  # Maven writes beside it, and SOURCES may be read-only
    if failure := _run([maven, "--batch-mode", "--quiet", "--update-snapshots"], scratch):
        raise BackendUnavailableError(
            f"Maven could not fetch Weka's add-ons ({failure}). Check the network and Maven's settings, {_OR_COPY}."
        )
    return scratch / "target"


def _check_pins(built: Path) -> None:
    for pin in (SOURCES / "jars.sha256").read_text().splitlines():
        expected, name = pin.split()
        if not (built / name).is_file() or hashlib.sha256((built / name).read_bytes()).hexdigest() != expected:
            raise BackendUnavailableError(
                f"The {name} that Maven fetched does not have the pinned checksum, and was not used. "
                "Delete it from Maven's local repository (~/.m2/repository), check its mirror, and retry."
            )


def _compile(javac: str, built: Path, library: Library, bundled_jars: list[Path]) -> None:
    sources = [str(path) for part in _SOURCE_FOLDERS[library] for path in (SOURCES / "src" / part).rglob("*.java")]
    libraries = os.pathsep.join(map(str, class_path(built, library, bundled_jars)))
    if failure := _run([javac, "--release", "11", "-proc:none", "-cp", libraries, "-d", library, *sources], built):
        raise BackendUnavailableError(f"javac could not compile the Weka bridge ({failure}). {INSTALL_JDK}.")


def _run(command: list[str], folder: Path) -> str | None:
    """Run the command. Return None if it succeeds, and otherwise its first error line."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return None
    lines = re.sub(r"\x1b\[[0-9;]*m", "", done.stdout + done.stderr).strip().splitlines()
    complaints = [line for line in lines if "error" in line.lower()] or lines or [f"exit status {done.returncode}"]
    return complaints[0].strip()[:300]


def _publish(built: Path, folder: Path) -> None:
    """Seal the build, copy it beside `folder` and rename it there, as `built` may be on another file system."""
    (built / _SEAL).write_text(_digest(built, _BUILT_FILES))
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    shutil.copytree(built, partial)
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)
