"""The scalability study. Each name is imported on first use, so that a worker loads only what it needs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fsparity.study.advice import compare as compare
    from fsparity.study.datasets.real import load_colon as load_colon
    from fsparity.study.datasets.real import load_kddcup99 as load_kddcup99
    from fsparity.study.datasets.synthetic import *  # noqa: F403
    from fsparity.study.differences import diff as diff
    from fsparity.study.engine.estimate import estimate_study as estimate_study
    from fsparity.study.engine.run import run_study as run_study
    from fsparity.study.report import build_report as build_report
    from fsparity.study.store import open_results as open_results

_PROBLEMS = ("corral", "led", "monk1", "monk2", "monk3", "xor", "parity", "sd1", "sd2", "sd3", "redundancy")
_HOMES = {
    "build_report": "report",
    "compare": "advice",
    "diff": "differences",
    "estimate_study": "engine.estimate",
    "load_colon": "datasets.real",
    "load_kddcup99": "datasets.real",
    "open_results": "store",
    "run_study": "engine.run",
    **{f"make_{problem}": "datasets.synthetic" for problem in _PROBLEMS},
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
