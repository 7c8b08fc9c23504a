"""From a study file's method entry to a checked setting."""

import json
import sys
from pathlib import Path
from typing import Any

from fsparity.core.catalogue import find_method
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.study.plan.format import MethodEntry, naming
from fsparity.study.plan.selectors import build_selector, check_params
from fsparity.study.records import SettingRecord


def make_setting(entry: MethodEntry, key: str, folder: Path) -> SettingRecord:
    if "." in entry.method:
        with naming(key):
            return _selector_setting(entry, folder)
    with naming(key):
        method = find_method(entry.method)
    given = {}
    for name, value in entry.params.items():
        with naming(f"{key}.params.{name}"):
            given[name] = _parameter(method, name, value)
    with naming(f"{key}.params"):
        params = method.changed(method.resolve(given))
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
    if callable(value):
        raise InputError("A study cannot store a function. Give its name.")
    return method.parameter(name).check(None if value == "none" else value)  # TOML has no null


def _selector_setting(entry: MethodEntry, folder: Path) -> SettingRecord:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # for a module beside the study file; local workers inherit the path
    try:
        params = json.loads(json.dumps(entry.params))
    except TypeError as error:
        raise InputError(f'{error}. In params, name an object as {{import = "module.Name"}}.') from error
    selector = build_selector(entry.method, params)
    check_params(selector)
    if entry.output != "ranking" and not hasattr(selector, "get_support"):
        raise InputError(f'{entry.method} has no get_support. If it sets ranking_ or scores_, add output = "ranking".')
    return SettingRecord(
        entry.id or entry.method.rpartition(".")[2], entry.method, params, "other", entry.output or "subset"
    )
