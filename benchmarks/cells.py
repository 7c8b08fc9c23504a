"""What is timed, and the least speed-up that each cell must show."""

from dataclasses import dataclass, field
from typing import Any

MAIN = ("tall", "wide", "dense")
GENERAL = ("monk", "led", "kdd", "madelon", "missing")


@dataclass(frozen=True)
class Cell:
    method: str
    workload: str
    target: float
    against: str = "original"
    """Whom the target is set against: the original backend, or a peer."""
    params: dict[str, Any] = field(default_factory=dict)
    general: bool = False
    """Whether the cell only shows that the fast paths are general. It then counts in no mean."""


_FILTER_TARGETS = {
    "infogain": (50, 8, 8),
    "chi2": (40, 8, 8),
    "cfs": (50, 50, 10),
    "consistency": (50, 20, 50),
    "relieff": (1000, 50, 100),
    "fcbf": (30, 8, 8),
    "interact": (30, 8, 8),
}
_LEARNER_TARGETS = {"wrapper-c45": 20, "wrapper-nb": 30, "wrapper-knn": 200, "svm-rfe": 5}


def _small(method: str, name: str) -> str:
    """Weka's SVM-RFE refuses KDD Cup's nominal columns, so it gets them as numbers."""
    return "kdd-numeric" if (method, name) == ("svm-rfe", "kdd") else f"{name}-small"


CELLS = [
    *(Cell(method, *pair) for method, targets in _FILTER_TARGETS.items() for pair in zip(MAIN, targets, strict=True)),
    *(Cell("mrmr", workload, 10, "fast-select", {"pool": None}) for workload in MAIN),
    *(Cell("fsp", workload, 100) for workload in MAIN),
    *(
        Cell(method, workload, target)
        for method, target in _LEARNER_TARGETS.items()
        for workload in ("small", "nominal")
    ),
    Cell("svm-rfe", "wide-1024", 10, "scikit-learn", {"solver": "fast"}),
    *(
        Cell(method, name, 30 if method == "relieff" else 5, general=True)
        for method in _FILTER_TARGETS
        for name in GENERAL
    ),
    *(Cell(method, _small(method, name), 5, general=True) for method in _LEARNER_TARGETS for name in GENERAL),
]
