"""Makes the scikit-learn model that judges a selection, or that a wrapper searches with."""

import re
from pkgutil import resolve_name
from typing import Any

from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler

from fsparity.catalogue.models import MODELS
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line, quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.scikit.neighbours import FASTER
from fsparity.tabular.table import Table

_WEIGHS_CLASSES_ALIKE = re.compile(r"balanced_accuracy|matthews_corrcoef|(f1|recall|precision|jaccard)(_macro)?")
_BUILT_IN_TOO = ("c45", "knn", "nb")
_TREES_IN_A_WRAPPER = 30  # a search trains thousands of forests


def make_model(model: Any, n_classes: int, balanced: bool, seed: int) -> tuple[str, Any]:
    """Return the model's name and the model. A user's own is copied, and only gets a seed if it has none."""
    model = ("logistic" if n_classes else "ridge") if model is None else model
    if isinstance(model, str) and "." not in model:
        name, made = model, _named(model, n_classes, balanced)
    else:
        made = _own(_imported(model) if isinstance(model, str) else model, n_classes > 0)
        name = type(made).__name__
    unseeded = (key for key, value in made.get_params().items() if key.endswith("random_state") and value is None)
    return name, made.set_params(**dict.fromkeys(unseeded, seed))


def _named(name: str, n_classes: int, balanced: bool) -> Any:
    paths = {
        known: path for known, named in MODELS.items() if (path := named.classifier if n_classes else named.regressor)
    }
    if name not in paths:
        target = "classes" if n_classes else "a numeric target"
        raise InputError(f"There is no model {quoted(name)} for {target}. {choose_from(name, paths)}")
    kind = resolve_name(f"sklearn.{paths[name]}")
    made = FASTER.get(kind, kind)(**MODELS[name].arguments or {})
    made.set_params(**(n_classes == 2 and MODELS[name].for_two_classes) or {})
    if balanced and "class_weight" in made.get_params():
        made.set_params(class_weight="balanced")
    # Its margin is in the target's unit.
    scaler = StandardScaler().set_output(transform="default")
    return TransformedTargetRegressor(made, transformer=scaler) if not n_classes and hasattr(made, "epsilon") else made


def _imported(path: str) -> Any:
    try:
        found = resolve_name(path)
        return found() if isinstance(found, type) and hasattr(found, "fit") else found
    except Exception as error:  # a user's module can fail in any way
        raise InputError(f"Cannot make the model {path}: {first_line(error)}. Check its import path.") from error


def _own(model: Any, for_classes: bool) -> Any:
    try:
        if (is_classifier if for_classes else is_regressor)(made := clone(model)):
            return made
    except (TypeError, AttributeError, RuntimeError):
        pass
    raise InputError(
        f"{quoted(model)} cannot be the model. This target needs a scikit-learn "
        f"{'classifier' if for_classes else 'regressor'}, or one of the names {', '.join(MODELS)}."
    )


def learner_of(learner: Any, table: Table, scoring: Any, seed: int) -> Any:
    """Return a wrapper's learner, which is given as an estimator, as a model's name or as an import path."""
    if learner in _BUILT_IN_TOO:
        raise InputError(f"The learner {learner!r} has a method of its own. Use wrapper-{learner}.")
    if learner is None or isinstance(learner, str):
        made = make_model(learner, table.n_classes, weighs_classes_alike(scoring), seed % 2**32)[1]
        return made.set_params(n_estimators=_TREES_IN_A_WRAPPER) if learner == "forest" else made
    try:
        if is_classifier(clone(learner)) or is_regressor(learner):
            return learner
    except (TypeError, AttributeError, RuntimeError):
        pass
    name = f"The class {learner.__name__}" if isinstance(learner, type) else f"A {type(learner).__name__}"
    raise InputError(
        f"{name} cannot be the learner. Give 'c45', 'knn', 'nb' or an instance of a scikit-learn classifier "
        "or regressor, such as LogisticRegression()."
    )


def weighs_classes_alike(scoring: Any) -> bool:
    return isinstance(scoring, str) and _WEIGHS_CLASSES_ALIKE.fullmatch(scoring) is not None
