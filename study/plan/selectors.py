"""This module loads a user's own selectors, estimators and score functions, which are named by import path."""

import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from fsparity.plumbing.errors import InputError
from fsparity.study.plan.fingerprint import code_fingerprint
from fsparity.study.records import SettingRecord


def is_selector(setting: SettingRecord) -> bool:
    return setting.family == "other"


class _Scored:
    """This class wraps a score function as an estimator. Like scikit-learn's, the function may return p-values too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def fit(self, X: Any, y: Any) -> None:
        scores = self._function(X, y)
        self.scores_ = scores[0] if isinstance(scores, tuple) and hasattr(scores[0], "__len__") else scores


def build_selector(path: str, params: Mapping[str, Any]) -> Any:
    if _takes_table(found := import_own(path), params):
        function = partial(found, **{name: _argument(value) for name, value in params.items()})
        try:
            inspect.signature(found).bind("X", "y", **params)
        except TypeError as error:
            raise InputError(f"{path}(X, y) {error}. Correct its params.") from error
        return _Scored(function)
    selector = _construct(path, params)
    if isinstance(selector, type) or not hasattr(selector, "fit"):
        raise InputError(f"{path} is not a selector class. Name one with a `fit` method, or a function of X and y.")
    return selector


def _takes_table(found: Any, params: Mapping[str, Any]) -> bool:
    """Return whether `found` is a function of X and y. One whose arguments `params` fill makes a selector instead."""
    if isinstance(found, type) or not callable(found):
        return False
    try:
        signature = inspect.signature(found)
    except ValueError:
        return False
    unfilled = [
        each for each in signature.parameters.values() if each.name not in params and each.default is each.empty
    ]
    return len(signature.parameters) >= 2 and any(each.kind <= each.POSITIONAL_OR_KEYWORD for each in unfilled)


def by_path(given: Any) -> dict[str, Any]:
    """Name a function, class or estimator by its import path, as a study file would, since workers must import it."""
    named = given if hasattr(given, "__qualname__") else type(given)
    path = f"{named.__module__}.{named.__qualname__}"
    if "<" in path or named is partial:
        raise ValueError("Worker processes cannot import this. Define it at the top of a module, and give any params.")
    params = {} if named is given or not hasattr(given, "get_params") else given.get_params(deep=False)
    defaults = {name: each.default for name, each in inspect.signature(named).parameters.items()}
    changed = {name: value for name, value in params.items() if repr(value) != repr(defaults.get(name))}
    return {"import": path, "params": {name: by_path(one) if is_code(one) else one for name, one in changed.items()}}


def storable(params: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(json.loads(json.dumps(params)))
    except TypeError as error:
        raise InputError(f'{error}. In params, name an object as {{import = "module.Name"}}.') from error


def is_code(value: Any) -> bool:
    return callable(value) or hasattr(value, "get_params")


def look_beside(folder: Path) -> None:
    """Make modules beside the study file importable. Local workers inherit the path."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def check_params(selector: Any) -> None:
    """Check the selector's parameters now. scikit-learn checks them only when it fits, which would be too late."""
    from fsparity.scikit import private

    try:
        private.check_params(selector)
    except ValueError as error:
        raise InputError(f"{error} Correct its params.") from error


def selector_version(path: str, params: Mapping[str, Any]) -> str:
    """Return the package's version, and a fingerprint of any code that is not scikit-learn's or ours."""
    paths = [path, *_imported_by(params)]
    for each in paths:
        import_own(each)
    package = path.partition(".")[0]
    words = ["scikit-learn" if package == "sklearn" else package, getattr(sys.modules[package], "__version__", "")]
    modules = [each.rpartition(".")[0] for each in paths if not each.startswith(("sklearn.", "fsparity."))]
    return " ".join(filter(None, [*map(str, words), f"code {code_fingerprint(modules)}" if modules else ""]))


def _imported_by(params: Mapping[str, Any]) -> Iterator[str]:
    for value in params.values():
        if isinstance(value, Mapping) and "import" in value:
            yield from (str(value["import"]), *_imported_by(value.get("params", {})))


def import_own(path: str) -> Any:
    module, _, name = path.rpartition(".")
    if module == "__main__":
        raise InputError(f"Worker processes cannot import {path}. Move it to a module of its own.")
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # a user's module can fail in any way
        raise InputError(f"Cannot import {path}: {error}. Check the path, and that it is installed.") from error


def _construct(path: str, params: Mapping[str, Any]) -> Any:
    """Import `path` and call it with `params`. A function that is given no `params` is returned as it is."""
    target = import_own(path)
    if not isinstance(target, type) and not params:
        return target
    arguments = {name: _argument(value) for name, value in params.items()}
    try:
        return target(**arguments)
    except (TypeError, ValueError) as error:
        raise InputError(f"{error}. Correct the params of {path}.") from error


def _argument(value: Any) -> Any:
    if isinstance(value, Mapping) and "import" in value:
        if not set(value) <= {"import", "params"} or not isinstance(value.get("params", {}), Mapping):
            raise InputError('An imported parameter is written {import = "module.Name", params = {...}}.')
        return _construct(str(value["import"]), value.get("params", {}))
    return value
