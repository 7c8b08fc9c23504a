"""The model that judges a selection."""

from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.preprocessing import StandardScaler

from fsparity.catalogue.models import MODELS
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line, quoted
from fsparity.plumbing.suggest import choose_from


def make_model(model: Any, n_classes: int, balanced: bool, seed: int) -> tuple[str, Any]:
    """Its name and itself. One that the user made is left as it is, but for a seed if it has none."""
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
    made = resolve_name(f"sklearn.{paths[name]}")(**MODELS[name].arguments or {})
    made.set_params(**(n_classes == 2 and MODELS[name].for_two_classes) or {})
    if balanced and "class_weight" in made.get_params():
        made.set_params(class_weight="balanced")
    # Its margin is in the target's unit.
    return TransformedTargetRegressor(made, transformer=StandardScaler()) if hasattr(made, "epsilon") else made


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


def respond(model: Any, method: str, seen: Any, labels: Array, unseen: Any, n_classes: int) -> Array:
    """Train a copy, and give what its `method` says of the unseen rows. With nothing to go by, it guesses."""
    if seen.shape[1] == 0 or (labels == labels[0]).all():
        return guess(method, labels, unseen.shape[0], n_classes)
    try:
        trained = clone(model).fit(seen, labels)
        response = np.asarray(getattr(trained, method)(unseen))
    except (ValueError, TypeError) as error:
        raise InputError(
            f"The model {type(model).__name__} failed on a fold of {len(labels):,} rows and {seen.shape[1]:,} "
            f"column(s): {first_line(error)}. Choose another model, or fewer folds."
        ) from error
    return response.ravel() if method == "predict" else _for_all_classes(response, trained.classes_, n_classes)


def guess(method: str, labels: Array, n_rows: int, n_classes: int) -> Array:
    """The commonest class, the classes' shares or the mean, whatever the features."""
    dummy = (DummyClassifier() if n_classes else DummyRegressor()).fit(np.zeros((len(labels), 1)), labels)
    if method == "predict":
        return np.asarray(dummy.predict(np.zeros((n_rows, 1))))
    shares = _for_all_classes(dummy.predict_proba(np.zeros((n_rows, 1))), dummy.classes_, n_classes)
    return shares if method == "predict_proba" else np.zeros(n_rows if n_classes == 2 else shares.shape)


def _for_all_classes(response: Array, seen: Array, n_classes: int) -> Array:
    if len(seen) == n_classes:
        return response
    filled = np.full((len(response), n_classes), min(0.0, -np.abs(response).max() * (response.min() < 0)))
    filled[:, seen] = response if response.ndim == 2 else np.column_stack((-response, response))
    return filled
