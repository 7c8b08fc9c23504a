"""Public names that are imported on first use, so that importing a package stays quick."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__`. `homes` maps each submodule to its public names, separated by spaces."""

    def find(name: str) -> Any:
        if name in homes:
            return import_module(f"{package}.{name}")
        for home, names in homes.items():
            if name in names.split():
                value = getattr(import_module(f"{package}.{home}"), name)
                setattr(sys.modules[package], name, value)
                return value
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
