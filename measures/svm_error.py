"""Where the relevant features are unknown, a selection's error is that of a cross-validated linear SVM."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

FOLDS = 5
_MOST_LEVELS = 100
_STEPS_A_ROW = 100


def kept_by_ranker(n_features: int) -> int:
    """Return how many features a ranker keeps: a tenth, and at least two.

    Parameters
    ----------
    n_features : int

    Returns
    -------
    int
    """
    return min(n_features, max(2, math.ceil(n_features / 10)))


def svm_error(table: Table, select: Callable[[Table], Indices], seed: int, *, select_first: bool = False) -> float:
    """Return the share of rows that a linear SVM (C = 1) misclassifies in stratified 5-fold cross-validation.

    Columns are scaled to the training fold's range, a missing number becomes its mean, and a nominal column becomes
    indicators of its 100 commonest values. An empty subset, or a fold with one class, predicts the majority.

    Parameters
    ----------
    table : Table
    select : callable
        Gets each training fold as a `Table`, and returns the columns to keep.
    seed : int
        The seed of the folds.
    select_first : bool
        Select once on all rows instead, which can find a perfect classifier in pure noise.

    Returns
    -------
    float
    """
    if table.n_samples < 2:
        raise InputError("Cross-validation needs at least two rows. Use a larger sample.")
    chosen_first = select(table) if select_first else None
    mistakes = 0
    for held_out in stratified_folds(table.labels, seed):
        train = table.take_rows(~held_out)
        if np.all(train.labels == train.labels[0]):
            columns = np.empty(0, np.int64)
        else:
            columns = select(train) if chosen_first is None else chosen_first
        mistakes += count_mistakes(table, np.sort(columns), held_out)
    return mistakes / table.n_samples


def stratified_folds(labels: Indices, seed: int) -> list[Mask]:
    """Return the held-out rows of each fold. Each class is dealt round the folds, so a class may have any size."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    fold = np.empty(len(labels), np.int64)
    fold[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % FOLDS
    return [fold == number for number in range(min(FOLDS, len(labels)))]


def count_mistakes(table: Table, columns: Indices, held_out: Mask) -> int:
    """Count the held-out rows that an SVM trained on the others gets wrong. With no inputs, predict the majority."""
    train_labels = table.labels[~held_out]
    inputs = _encode(table, columns, ~held_out)
    if inputs.shape[1] == 0 or np.all(train_labels == train_labels[0]):
        predicted = np.full(held_out.sum(), np.bincount(train_labels).argmax())
    else:
        predicted = _predict(inputs[~held_out], train_labels, inputs[held_out])
    return int(np.count_nonzero(predicted != table.labels[held_out]))


def _encode(table: Table, columns: Indices, train: Mask) -> Floats:
    """Encode the columns for the SVM.

    Nominal columns become indicators, missing values become means, the training range becomes [0, 1], and constant
    columns are dropped.
    """
    nominal = table.n_levels[columns] > 2
    parts = [table.values[:, columns[~nominal]], *(indicators(table.values[:, c], train) for c in columns[nominal])]
    inputs = np.hstack(parts, dtype=np.float64)
    seen = inputs[train]
    low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
    varies = high > low
    scaled: Floats = (inputs[:, varies] - low[varies]) / (high - low)[varies]
    if (missing := np.isnan(scaled)).any():
        np.copyto(scaled, np.nanmean(scaled[train], axis=0), where=missing)
    return scaled


def indicators(codes: Floats, train: Mask | Indices) -> Mask:
    """Return an indicator column for each of the commonest levels in the training rows."""
    levels, counts = np.unique(codes[train], return_counts=True)
    return np.asarray(codes[:, None] == levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])


def _merge_duplicates(inputs: Floats, labels: Indices) -> tuple[Floats, Indices, Floats]:
    """Return the distinct rows with their counts as weights, which give the same SVM from far fewer rows."""
    rows = np.ascontiguousarray(np.column_stack([inputs, labels]))
    keys = rows.view(np.dtype((np.void, rows.strides[0]))).ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return inputs[first], labels[first], counts.astype(np.float64)


def _trained(inputs: Floats, labels: Indices) -> Any:
    """Train on the merged rows. Large weights can make libsvm cycle, so after a limit, train on the unmerged rows."""
    most_steps = _STEPS_A_ROW * max(1000, len(labels))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        merged = SVC(kernel="linear", random_state=0, max_iter=most_steps).fit(*_merge_duplicates(inputs, labels))
    if merged.fit_status_ == 0:
        return merged
    return SVC(kernel="linear", random_state=0, max_iter=min(10 * most_steps, 2**31 - 1)).fit(inputs, labels)


def _predict(inputs: Floats, labels: Indices, unseen: Floats) -> Indices:
    with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = _trained(inputs, labels)
        if len(model.classes_) > 2:
            return np.asarray(model.predict(unseen))
    # One product with the weights, where `predict` would make one with each support vector.
    return np.asarray(model.classes_[(unseen @ model.coef_[0] + model.intercept_[0] >= 0).astype(np.int64)])
