"""Java's settings are read from the environment at every call, so a change takes effect at once."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fsparity.bridge.environment import named_path
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.weka import Line
from fsparity.plumbing.cache import cache_folder
from fsparity.plumbing.errors import BackendUnavailableError, InputError

Library = Line | Literal["tribuo"]

INSTALL_JDK = "Install a JDK, 11 or later (apt install default-jdk-headless, or brew install openjdk)"


@dataclass(frozen=True)
class AuthorsClass:
    """An `AuthorsClass` locates a search whose Java code the user has supplied."""

    name: str
    variable: str
    path: Path


@dataclass(frozen=True)
class JavaSettings:
    library: Library
    launcher: Path
    heap: str | None
    cache: Path
    authors: AuthorsClass | None


def read_settings(method: Method, params: Params) -> JavaSettings:
    weka, authors = method.evaluator.under(params).weka, _authors_class(method)
    assert weka is not None
    return java_settings(weka.line, authors)


def java_settings(library: Library, authors: AuthorsClass | None = None) -> JavaSettings:
    return JavaSettings(library, _launcher(), _heap(), cache_folder(), authors)


def _authors_class(method: Method) -> AuthorsClass | None:
    variable, search = method.authors_variable, method.searches[0].weka
    path = named_path(variable) if variable else None
    return AuthorsClass(search.name, variable, path) if search and variable and path else None


def _launcher() -> Path:
    home = os.environ.get("JAVA_HOME")
    if found := shutil.which("java", path=Path(home, "bin") if home else None):
        return Path(found).absolute()
    if home:
        raise BackendUnavailableError(
            f"This backend needs Java, but JAVA_HOME is {home!r}, which has no bin/java. "
            "Point JAVA_HOME at a JDK or unset it, or use backend 'native'."
        )
    raise BackendUnavailableError(
        f"This backend needs Java, but there is none on PATH and JAVA_HOME is not set. {INSTALL_JDK}, "
        "or use backend 'native'."
    )


def _heap() -> str | None:
    heap = os.environ.get("FSPARITY_JAVA_HEAP", "").strip()
    if heap and not re.fullmatch(r"[1-9][0-9]*[mMgG]", heap):
        raise InputError(f"FSPARITY_JAVA_HEAP={heap!r} is not a size. Give whole megabytes or gigabytes: 512m or 8g.")
    return heap or None
