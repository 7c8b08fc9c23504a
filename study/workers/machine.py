"""This module describes the machine that a fit runs on."""

import hashlib
import platform
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from fsparity.native.runtime.jit import numba_is_off
from fsparity.plumbing.cores import usable_cores
from fsparity.plumbing.version import __version__
from fsparity.study.records import MachineRecord


@cache
def this_machine() -> MachineRecord:
    versions = {"fsparity": __version__, "python": platform.python_version()}
    for package in ("numpy", "numba", "scipy", "scikit-learn"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    if numba_is_off():
        versions.pop("numba", None)
    system = f"{platform.system()} {platform.machine()}"
    return MachineRecord(platform.node(), _processor(), usable_cores(), system, versions)


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def environment_key(machine: MachineRecord) -> str:
    """Return a key that is equal for machines that should compute alike, and so can share one run of the gate."""
    return _digest(machine.processor, machine.system, sorted(machine.versions.items()))


def machine_key(machine: MachineRecord) -> str:
    return _digest(machine.host, machine.cores, environment_key(machine))
