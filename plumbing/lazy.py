"""Public names are imported on first use, so that `fsparity --help` loads no NumPy and `select` no scikit-learn.

A package lists them in its `__init__.pyi`, and nowhere else. Type checkers and editors read the same file.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import lazy_loader


def exports(package: str, init_file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """Return the package's `__getattr__`, `__dir__` and `__all__`. The last omits subpackages and `__version__`."""
    find, listing, names = lazy_loader.attach_stub(package, init_file)
    folder = Path(init_file).parent
    return find, listing, [name for name in names if not name.startswith("_") and not (folder / name).is_dir()]
