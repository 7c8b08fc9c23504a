"""The scalability study. Each name is imported on first use, so that a worker loads only what it needs."""

from typing import TYPE_CHECKING

from fsparity.core.lazy import exports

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

_GENERATORS = "corral led monk1 monk2 monk3 xor parity sd1 sd2 sd3 redundancy"
_HOMES = {
    "advice": "compare",
    "datasets.real": "load_colon load_kddcup99",
    "datasets.synthetic": " ".join(f"make_{name}" for name in _GENERATORS.split()),
    "differences": "diff",
    "engine.estimate": "estimate_study",
    "engine.run": "run_study",
    "measures": "",
    "report": "build_report",
    "store": "open_results",
}

if not TYPE_CHECKING:
    __all__ = sorted(" ".join(_HOMES.values()).split())
    __getattr__ = exports(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
