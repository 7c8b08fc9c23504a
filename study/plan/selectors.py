"""scikit-learn selectors, named by import path."""

import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from fsparity.core.errors import InputError
from fsparity.study.plan.fingerprint import code_fingerprint
from fsparity.study.records import SettingRecord


def is_selector(setting: SettingRecord) -> bool:
    return setting.family == "other"


def build_selector(path: str, params: Mapping[str, Any]) -> Any:
    selector = _construct(path, params)
    if isinstance(selector, type) or not hasattr(selector, "fit"):
        raise InputError(f"{path} is not a selector class. Name one with a `fit` method.")
    return selector


def check_params(selector: Any) -> None:
    """scikit-learn checks values only when it fits, which would be too late."""
    from fsparity.api import sklearn_private

    try:
        sklearn_private.check_params(selector)
    except ValueError as error:
        raise InputError(f"{error} Correct its params.") from error


def selector_version(path: str, params: Mapping[str, Any]) -> str:
    """Its package's version, and a fingerprint of any code that is not scikit-learn's or ours."""
    paths = [path, *_imported_by(params)]
    for each in paths:
        _import(each)
    package = path.partition(".")[0]
    words = ["scikit-learn" if package == "sklearn" else package, getattr(sys.modules[package], "__version__", "")]
    modules = [each.rpartition(".")[0] for each in paths if not each.startswith(("sklearn.", "fsparity."))]
    return " ".join(filter(None, [*map(str, words), f"code {code_fingerprint(modules)}" if modules else ""]))


def _imported_by(params: Mapping[str, Any]) -> Iterator[str]:
    for value in params.values():
        if isinstance(value, Mapping) and "import" in value:
            yield from (str(value["import"]), *_imported_by(value.get("params", {})))


def _import(path: str) -> Any:
    module, _, name = path.rpartition(".")
    if module == "__main__":
        raise InputError(f"Worker processes cannot import {path}. Move it to a module of its own.")
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # a user's module can fail in any way
        raise InputError(f"Cannot import {path}: {error}. Check the path, and that it is installed.") from error


def _construct(path: str, params: Mapping[str, Any]) -> Any:
    """An instance of a class, or a function as it is."""
    target = _import(path)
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
