"""This module lets earlier releases' pickles load. A pickle names each class and function by its old module."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_MOVED = {
    "fsparity.functions": "fsparity",
    "fsparity.selectors": "fsparity",
    "fsparity.selectors.rankers": "fsparity",
    "fsparity.selectors.subsets": "fsparity",
    "fsparity.core": "fsparity",
    "fsparity.core.selection": "fsparity",
    "fsparity.core.table": "fsparity.tabular.table",
    "fsparity.study.evaluation": "fsparity",
    "fsparity.study.evaluation.results": "fsparity",
    "fsparity.study.measures.scalars": "fsparity.measures.scalars",
}
"""This maps each former module to the one that now offers its names."""


class _FormerModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # tools that scan `sys.modules` must not trigger imports
            raise AttributeError(name)
        return getattr(import_module(_MOVED[self.__name__]), name)


def register_former_modules() -> None:
    sys.modules.update({name: _FormerModule(name) for name in _MOVED})
