"""This module tells one state of a user's code from another, as its version does not change with every edit."""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any


class _Finder(ModuleFinder):
    def find_module(self, *arguments: Any, **more: Any) -> Any:
        try:
            return super().find_module(*arguments, **more)
        except AttributeError as error:  # it cannot follow a folder without an __init__.py
            raise ImportError from error


def code_fingerprint(modules: Iterable[str]) -> str:
    """Hash these imported modules, the rest of their packages, and their imports from their own folder."""
    digests = {hashlib.sha256(file.read_bytes()).digest() for module in modules for file in _source_files(module)}
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:8]


def _source_files(module: str) -> set[Path]:
    top, own = sys.modules[module.partition(".")[0]], getattr(sys.modules[module], "__file__", None)
    folders = [Path(folder) for folder in getattr(top, "__path__", ())]
    files = {file for folder in folders for file in folder.rglob("*.py")}
    if own is not None and own.endswith(".py"):
        root = folders[0].parent if folders else Path(own).parent
        if not any(root.is_relative_to(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")):
            (finder := _Finder([str(root)])).run_script(own)
            files |= {Path(file) for found in finder.modules.values() if (file := vars(found)["__file__"])}
    return {file for file in {*files, Path(own or "")} if file.is_file()}
