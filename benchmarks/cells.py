"""This module lists the cells that are timed, and the least speed-up that each must show."""

from dataclasses import dataclass, field
from typing import Any, Literal

MAIN = ("tall", "wide", "dense")
GENERAL = ("monk", "led", "kdd", "madelon", "missing")
SMALL_REAL = ("diabetes", "glass", "ionosphere", "vote", "wine")
REAL = (*SMALL_REAL, "credit-g", "segment-challenge", "soybean", "wdbc", "digits", "colon")
LEAST_ON_REAL, LEAST_OVER_PEERS = 4, 2


@dataclass(frozen=True)
class Cell:
    method: str
    workload: str
    target: float
    against: str = "original"
    """The target is set against the original backend, or against the peer that is named here."""
    params: dict[str, Any] = field(default_factory=dict)
    group: Literal["main", "general", "real", "parts", "peers"] = "main"
    """"main", "general" and "real" time the papers' methods on the main workloads, on other kinds of data, and on more
    real tables. "parts" times Weka's other parts, and "peers" the settings that are timed only against peers.
    """

    @property
    def must_beat_peers(self) -> bool:
        """Return False for the exact SVM-RFE, whose peer solves an easier problem and is the fast solver's rival."""
        return self.method != "svm-rfe" or self.against != "original"

    @property
    def is_on_real_data(self) -> bool:
        return self.group == "real" or self.workload.startswith(("kdd", "madelon"))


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

_PARTS: dict[tuple[str, str], list[dict[str, Any]]] = {
    ("gainratio", "dense"): [{}],
    ("symuncert", "dense"): [{}],
    ("correlation", "dense"): [{}],
    ("correlation", "dense-numeric"): [{}],
    ("oner", "dense"): [{}],
    ("infogain", "dense"): [{"binarize": True}, {"ignore": (0,)}],
    ("chi2", "dense"): [{"binarize": True}],
    ("relieff", "dense"): [{"by_distance": True}],
    ("relieff", "dense-numeric"): [{}],
    ("cfs", "dense-numeric"): [{}],
    ("cfs", "dense"): [
        *({"search": search} for search in ("genetic", "linear-forward", "rank")),
        {"search": "greedy", "full_ranking": True},
        {"start": (14, 15)},
    ],
    ("cfs", "dense-20"): [{"search": "exhaustive"}, {"search": "random"}],
    ("interact", "dense"): [{"locally_predictive": True}],
    ("svm-rfe", "small"): [{"C": 0.3}, {"step": 4}, {"step_percent": 30, "percent_until": 8}],
    ("wrapper-nb", "small"): [
        *({"scoring": name} for name in ("rmse", "mae", "f-meas", "auc", "auprc")),
        {"scoring": "auc", "positive_class": "-IRClass 2"},
    ],
    ("wrapper-c45", "small"): [{"confidence": 0.1}, {"least_leaf": 5}, {"pruned": False}, {"scoring": "auc"}],
    ("wrapper-knn", "small"): [{"n_neighbors": 3}, {"scoring": "auc"}],
    ("wrapper-knn", "small-numeric"): [{}, {"scoring": "corr-coeff"}],
}


def _small(method: str, name: str) -> str:
    """Name the small workload for a method. Weka's SVM-RFE refuses KDD Cup's nominal columns, so it gets numbers."""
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
        Cell(method, name, 30 if method == "relieff" else 5, group="general")
        for method in _FILTER_TARGETS
        for name in GENERAL
    ),
    *(Cell(method, _small(method, name), 5, group="general") for method in _LEARNER_TARGETS for name in GENERAL),
    *(Cell(*place, 10, params=params, group="parts") for place, settings in _PARTS.items() for params in settings),
    *(Cell(method, name, LEAST_ON_REAL, group="real") for method in ("infogain", "relieff", "cfs") for name in REAL),
    *(
        Cell(f"wrapper-{learner}", name, LEAST_ON_REAL, group="real")
        for learner in ("c45", "nb", "knn")
        for name in SMALL_REAL
    ),
    *(
        Cell(method, name, LEAST_OVER_PEERS, "praznik", params | {"n_features_to_select": 50}, "peers")
        for method, params in {"mrmr": {"pool": None}, "jmi": {}, "cmim": {}}.items()
        for name in ("leukemia", "wide", "madelon", "tall")
    ),
]
