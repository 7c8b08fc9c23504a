"""Scores the final selection on rows that the user kept aside."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from fsparity.api.applying import apply
from fsparity.evaluation.copies import copies_in
from fsparity.evaluation.deadline import Deadline
from fsparity.evaluation.fields import OnTestRows
from fsparity.evaluation.nested import predictions
from fsparity.evaluation.scoring import Scorer
from fsparity.files.reduce import reduced
from fsparity.fitting.admission import refuse_other_numbers
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.scikit.splits import Split
from fsparity.selections.saved import from_json, saved_keys
from fsparity.source.memory import source_of
from fsparity.source.model import Source
from fsparity.tabular.table import Table
from fsparity.tabular.weights import refuse_weights


@dataclass(frozen=True)
class FileToRead:
    """This is a test file with the reader's arguments that say how it is laid out."""

    path: str | os.PathLike[str]
    layout: Mapping[str, Any] = field(default_factory=dict)


class KeptAside:
    """The test rows are read and checked before any long work, and are then untouched until the final score."""

    def __init__(self, test: Any, training: Table, scoring: Any, model: Any, positive: int | None) -> None:
        self._columns = training.usable_columns
        own = _read_like(test, training).labelled()
        if not own.n_samples:
            raise InputError(f"The test rows have no labels in {training.target!r}. Give labelled rows to score on.")
        refuse_weights(own.weights, "the score on the test rows")
        refuse_other_numbers(own, "below 1e150", "evaluate's model")
        parts = training.values[:, self._columns], own.values
        values = (
            sparse.vstack([*map(sparse.csr_array, parts)], "csc")
            if any(map(sparse.issparse, parts))
            else np.vstack(parts)
        )
        labels = np.append(training.labels, own.labels)
        self._table = Table(
            values, labels, own.classes, own.levels, own.names, has_text_labels=training.has_text_labels
        )
        train, rows = np.arange(training.n_samples), np.arange(training.n_samples, len(labels))
        copies = copies_in(self._table)
        self._split = Split(train, rows if copies is None else rows[~np.isin(copies[rows], copies[train])])
        self._n_copies = len(rows) - len(self._split.test)
        if not len(self._split.test):
            raise InputError("Every test row is a copy of a training row. Give rows that the selection has not seen.")
        self._scorer = Scorer(scoring, model, self._table, positive)
        self._chance = self._scorer.chance(self._split.test, train)

    def judge(self, kept: Indices) -> OnTestRows:
        subsets = [self._columns.searchsorted(np.sort(kept)), np.arange(len(self._columns))]
        found = predictions(self._table, self._split, subsets, self._scorer, Deadline())
        (score, error), with_all = (
            (self._scorer.score([[one]]), self._scorer.standard_error([[one]])) for one in found
        )
        return OnTestRows(score, error, *with_all, self._chance, len(self._split.test), self._n_copies)


def _read_like(test: Any, training: Table) -> Table:
    """Return the test rows with the training table's usable columns, types, levels and classes."""
    saved = saved_keys(training.header, training.usable_columns.tolist())
    if isinstance(test, str | os.PathLike | FileToRead):
        file = test if isinstance(test, FileToRead) else FileToRead(test)
        table: Table = apply(saved, file.path, **file.layout)
        return table
    if not (isinstance(test, Table) or (isinstance(test, tuple | list) and len(test) == 2)):
        raise InputError("test must be a pair (X, y), a Table, or the path of a file. Give one of those.")
    source = Source.of_table(test) if isinstance(test, Table) else source_of(*test)
    if source.ambiguity is not None:
        raise InputError(source.ambiguity)
    if source.names is None or training.names is None:
        if source.n_features != training.n_features:
            raise InputError(f"The test rows have {source.n_features:,} columns. Give all {training.n_features:,}.")
        source = replace(source, names=training.features)
    return reduced(source, from_json(saved))
