"""Every method, as plain data. Listing the methods loads no backend and no NumPy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from fsparity.core.errors import InputError
from fsparity.core.parameters import Parameter, Params
from fsparity.core.suggest import choose_from

BACKENDS = ("native", "weka", "octave", "matlab", "original")


@dataclass(frozen=True)
class Method:
    id: str
    title: str
    family: Literal["filter", "embedded", "wrapper"]
    output: Literal["ranking", "subset"]
    cost: str
    """The cost that Bolon-Canedo et al. (2018) state, in n rows and m features."""
    original: Literal["weka", "octave"] | None
    """The backend that `original` stands for."""
    native: str
    """The module with the method's `fit`, and with its `evaluator` if it searches."""
    parameters: tuple[Parameter, ...]
    discretises: bool = False
    """Whether numeric columns are cut by MDL first."""

    @property
    def searches(self) -> bool:
        """Whether the method searches through subsets, and so can give any subset's merit."""
        return any(parameter.name == "search" for parameter in self.parameters)

    def parameter(self, name: str) -> Parameter:
        known = {parameter.name: parameter for parameter in self.parameters}
        if name not in known:
            raise InputError(f"{self.id} has no parameter {name!r}. {choose_from(name, known)}")
        return known[name]

    def resolve(self, given: Mapping[str, Any]) -> Params:
        """Every parameter's checked value, with defaults for those not given."""
        params = {parameter.name: parameter.default for parameter in self.parameters}
        params |= {name: self.parameter(name).check(value) for name, value in given.items()}
        _check_combination(params)
        return params

    def changed(self, params: Mapping[str, Any]) -> Params:
        """The parameters that differ from their defaults."""
        return {name: value for name, value in params.items() if value != self.parameter(name).default}

    def parse(self, assignments: Iterable[str]) -> Params:
        """Read NAME=VALUE words from a command line."""
        params = {}
        for assignment in assignments:
            name, equals, text = assignment.partition("=")
            if not equals:
                raise InputError(f"{assignment!r} has no value. Write --set NAME=VALUE.")
            parameter = self.parameter(name.strip().replace("-", "_"))
            params[parameter.name] = parameter.parse(text)
        return params

    def has_counterpart(self, params: Mapping[str, Any]) -> bool:
        """Whether another backend can run this setting. Without one there is no parity claim."""
        return self.original is not None and params.get("solver") != "fast"

    def resolve_backend(self, backend: str, params: Mapping[str, Any]) -> str:
        """The concrete backend that `backend` names, if it can run this setting."""
        if backend not in BACKENDS:
            raise InputError(f"Unknown backend {backend!r}. {choose_from(backend, BACKENDS)}")
        if backend == "native":
            return backend
        if self.original is None or not self.has_counterpart(params):
            setting = "a scikit-learn learner" if self.original is None else "solver='fast'"
            raise InputError(f"{self.id} with {setting} is native only, with no parity claim. Use backend 'native'.")
        serving = ("weka",) if self.original == "weka" else ("octave", "matlab")
        if backend != "original" and backend not in serving:
            raise InputError(f"{self.id} does not run on {backend}. Use native, original or {' or '.join(serving)}.")
        return self.original if backend == "original" else backend


def _check_combination(params: Params) -> None:
    if params.get("n_features_to_select") is not None and params.get("threshold") is not None:
        raise InputError("n_features_to_select and threshold both cut the ranking. Give only one of them.")
    if params.get("search") == "greedy" and params["direction"] == "bidirectional":
        raise InputError("The greedy search is not bidirectional. Use search='best-first', or another direction.")
    if params.get("conservative") and (params["search"], params["direction"]) != ("greedy", "forward"):
        raise InputError("conservative applies to the forward greedy search only. Add search='greedy', or drop it.")


_COUNT = Parameter("n_features_to_select", int, None, "Keep this many, or all if None", minimum=1, optional=True)
_THRESHOLD = Parameter("threshold", float, None, "Keep only features that score strictly above this", optional=True)
_MISSING = Parameter("missing_separate", bool, False, "Count missing as a value instead of spreading it")
_SEED = Parameter("seed", int, 1, "Seed of Java's generator", minimum=-(2**31))
_SEARCH = (
    Parameter("search", str, "best-first", "BestFirst or GreedyStepwise", ("best-first", "greedy")),
    Parameter(
        "direction", str, "forward", "Add features, remove them, or both", ("forward", "backward", "bidirectional")
    ),
    Parameter("stale_limit", int, 5, "Best-first stops after this many expansions without gain", minimum=1),
    Parameter("conservative", bool, False, "Forward greedy search also adds features that leave the merit equal"),
)
_RELIEFF = (
    _COUNT,
    _THRESHOLD,
    Parameter("n_neighbors", int, 10, "Neighbours from each class", minimum=1),
    Parameter("sample_size", int, None, "Rows to draw, or every row once if None", minimum=1, optional=True),
    _SEED,
)
_MRMR = (
    _COUNT,
    Parameter("scheme", str, "mid", "Relevance minus redundancy, or over it", ("mid", "miq")),
    Parameter(
        "pool", int, 1000, "Only this many most relevant features compete; all if None", minimum=1, optional=True
    ),
    Parameter("discretize", str, "sd", "Cut at the mean plus and minus one deviation, or by MDL", ("sd", "mdl")),
)
_CFS = (*_SEARCH, Parameter("locally_predictive", bool, True, "Add locally predictive features at the end"), _MISSING)
_DELTA = Parameter("threshold", float, 1e-4, "Drop a feature that adds less consistency; 0 or less means 1e-4")
_SOLVER = Parameter("solver", str, "exact", "Weka's SMO step for step, or a fast one without parity", ("exact", "fast"))
_EPOCHS = Parameter("max_epochs", int, 100, "Most passes through the rows", minimum=1)
_WRAPPER = (
    *_SEARCH,
    Parameter("folds", int, 5, "Folds of the cross-validation", minimum=2),
    Parameter("threshold", float, 0.01, "Repeat, up to 5 times, while the errors vary by a larger share"),
    _SEED,
)
_BY_TABLE = (_COUNT, _THRESHOLD, _MISSING)
_METHODS = (
    Method("chi2", "Chi-squared", "filter", "ranking", "nm", "weka", "filters.chi2", _BY_TABLE, True),
    Method("infogain", "Information gain", "filter", "ranking", "nm", "weka", "filters.infogain", _BY_TABLE, True),
    Method("relieff", "ReliefF", "filter", "ranking", "n²m", "weka", "relieff.weights", _RELIEFF),
    Method("mrmr", "mRMR", "filter", "ranking", "nm²", "octave", "filters.mrmr", _MRMR),
    Method("cfs", "CFS", "filter", "subset", "nm²", "weka", "filters.cfs", _CFS, True),
    Method("fcbf", "FCBF", "filter", "subset", "nm log m", "weka", "filters.fcbf", (_THRESHOLD,), True),
    Method("interact", "INTERACT", "filter", "subset", "nm²", "weka", "filters.interact", (_DELTA,), True),
    Method("consistency", "Consistency", "filter", "subset", "nm²", "weka", "filters.consistency", _SEARCH, True),
    Method("svm-rfe", "SVM-RFE", "embedded", "ranking", "max(n,m)m²", "weka", "embedded.svm_rfe", (_COUNT, _SOLVER)),
    Method("fsp", "FS-P", "embedded", "ranking", "nm", "octave", "embedded.fsp", (_COUNT, _EPOCHS)),
    Method("wrapper-c45", "Wrapper, C4.5", "wrapper", "subset", "not stated", "weka", "wrappers.c45", _WRAPPER),
    Method("wrapper-knn", "Wrapper, k-NN", "wrapper", "subset", "not stated", "weka", "wrappers.knn", _WRAPPER),
    Method("wrapper-nb", "Wrapper, naive Bayes", "wrapper", "subset", "not stated", "weka", "wrappers.nb", _WRAPPER),
)
METHODS = {method.id: method for method in _METHODS}

CUSTOM_WRAPPER = Method(
    "wrapper",
    "Wrapper, scikit-learn learner",
    "wrapper",
    "subset",
    "not stated",
    None,
    "wrappers.custom",
    (Parameter("learner", object, None, "A scikit-learn classifier"), *_WRAPPER),
)


def find_method(method_id: str) -> Method:
    if not isinstance(method_id, str) or method_id not in METHODS:
        raise InputError(f"Unknown method {method_id!r}. {choose_from(method_id, METHODS)}")
    return METHODS[method_id]
