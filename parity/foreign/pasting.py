"""This module writes a test that repeats one comparison, ready to be pasted."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from fsparity.plumbing.arrays import Array, Indices


def name_of(code: Any) -> str:
    """Return the code's name, as MODULE:NAME if it can be imported that way."""
    if isinstance(code, str):
        return code
    module, name = getattr(code, "__module__", ""), getattr(code, "__qualname__", None)
    if name is None:
        return f"partial({name_of(code.func)}, ...)" if isinstance(code, partial) else " ".join(repr(code).split())
    return f"{module}:{name}" if module != "__main__" and getattr(sys.modules.get(module), name, None) is code else name


def pasted_test(name: str, method: str, outcome: str, X: Array, y: Indices, options: Mapping[str, Any]) -> str:
    is_named = all(part.isidentifier() for part in name.replace(":", ".").split("."))
    code = (repr(name) if ":" in name or "." in name else name) if is_named else "your_implementation"
    cells = repr(X.tolist())
    arguments = ", ".join([code, repr(method), "[(X, y)]", *(f"{key}={value!r}" for key, value in options.items())])
    return "\n".join(
        [
            f"def test_{method}_{outcome}():".replace("-", "_").replace("changed ", "changed_"),
            *["    from math import nan"] * ("nan" in cells),
            "    from fsparity.parity import check_implementation",
            f"    X, y = {cells}, {y.tolist()}",
            f"    result = check_implementation({arguments})",
            "    assert result.passed, result",
        ]
    )
