"""This module turns a method's entry in a study file into a checked setting."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fsparity.catalogue import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.study.plan.format import MethodEntry, naming
from fsparity.study.plan.selectors import build_selector, check_params, look_beside, storable
from fsparity.study.records import SettingRecord


def make_setting(entry: MethodEntry, key: str, folder: Path, of_protocol: Mapping[str, Params]) -> SettingRecord:
    if "." in entry.method:
        with naming(key):
            return _selector_setting(entry, folder)
    with naming(key):
        method = find_method(entry.method)
    given = dict(of_protocol.get(method.id, {}))
    for name, value in entry.params.items():
        with naming(f"{key}.params.{name}"):
            given[name] = _parameter(method, name, value)
    with naming(f"{key}.params"):
        params = method.changed(method.resolve(given))
    if "keep" in params:
        raise InputError(f"{key}.params.keep: A study draws and shuffles its columns. Remove this key.")
    output = method.output(params)
    if entry.output not in (None, output):
        raise InputError(f"{key}.output: {method.id} gives a {output}. Remove this key.")
    for name in params if output == "ranking" else ():
        if method.parameter(name).cuts_ranking:
            raise InputError(
                f"{key}.params.{name}: A study scores whole rankings, so it cannot cut them. Remove this key."
            )
    return SettingRecord(entry.id or method.id, method.id, json.loads(json.dumps(params)), method.family, output)


def _parameter(method: Method, name: str, value: Any) -> Any:
    if callable(value) or hasattr(value, "get_n_splits"):
        raise InputError("A study cannot store a function or a splitter. Give its name, or a number of folds.")
    return method.parameter(name).check(None if value == "none" else value)  # TOML has no null


def _selector_setting(entry: MethodEntry, folder: Path) -> SettingRecord:
    look_beside(folder)
    params = storable(entry.params)
    selector = build_selector(entry.method, params)
    check_params(selector)
    output = entry.output or ("subset" if hasattr(selector, "get_support") else "ranking")
    if output == "subset" and not hasattr(selector, "get_support"):
        raise InputError(f'{entry.method} has no get_support, so it can only rank. Remove output = "subset".')
    return SettingRecord(entry.id or entry.method.rpartition(".")[2], entry.method, params, "other", output)
