"""This module decides which backends run a setting."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from fsparity.api import dispatch
from fsparity.catalogue import BACKENDS, find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.suggest import choose_from
from fsparity.study.plan.selectors import is_selector
from fsparity.study.records import SettingRecord


def check_backend(name: str) -> str:
    if name not in BACKENDS:
        raise InputError(f"Unknown backend {name!r}. {choose_from(name, BACKENDS)}")
    return name


def resolve(setting: SettingRecord) -> tuple[Method, Params]:
    """Return the setting's method from the catalogue, with all its parameters."""
    method = find_method(setting.method)
    return method, method.resolve(setting.params)


def counterpart(setting: SettingRecord) -> str | None:
    """Return the backend that the gate compares the setting with, or None if there is none."""
    if is_selector(setting):
        return None
    method, params = resolve(setting)
    return method.original if method.has_counterpart(params) else None


def concrete_backend(setting: SettingRecord, backend: str) -> str:
    if not is_selector(setting):
        method, params = resolve(setting)
        return dispatch.implementation(method, backend, params).name
    if backend != "native":
        raise InputError(f"{setting.id} is a scikit-learn selector and does not run on {backend}. Use native.")
    return backend


def most_features(setting: SettingRecord, backend: str) -> int | None:
    if is_selector(setting):
        return None
    method, params = resolve(setting)
    return dispatch.implementation(method, backend, params).reach(method).most_features


def serving(setting: SettingRecord, backends: Iterable[str]) -> list[str]:
    """Return those of the backends that can run the setting."""
    found = []
    for backend in backends:
        with suppress(InputError):
            found.append(concrete_backend(setting, backend))
    return found


def parse_backends(words: Iterable[str]) -> Mapping[str, list[str]]:
    """Read words of the form B or ID=B into lists of backends by id. The empty id stands for every method."""
    chosen: dict[str, list[str]] = {}
    for word in words:
        name, _, backend = word.rpartition("=")
        chosen.setdefault(name, []).append(check_backend(backend))
    return chosen
