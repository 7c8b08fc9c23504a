"""Every implementation receives its data as a `Table`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.matrix import Blocked, dense
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.errors import InputError, TooLargeError
from fsparity.plumbing.memory import free_bytes
from fsparity.tabular.kinds import FeatureKind, TargetType
from fsparity.tabular.mend import Mend, concerning
from fsparity.tabular.weights import unless_all_one

_LARGEST_DENSE_COPY = 1 << 29
_COPIES_IN_A_FIT = 2


@dataclass(frozen=True, eq=False)
class ArffTraits:
    """`ArffTraits` holds what Weka would learn of a table from its ARFF file, and could not learn from the values."""

    target_kind: FeatureKind = "nominal"
    sparse_rows: Mask | None = None
    """This marks the rows that are written in sparse form. It is None if there are none."""


class Header(NamedTuple):
    """A header is a table without its rows, which another table must agree with. The fields are those of `Table`."""

    n_features: int
    names: tuple[str, ...] | None
    levels: Mapping[int, tuple[str, ...]]
    target: str
    classes: tuple[str, ...]
    missing_words: tuple[str, ...] = ()
    dates: frozenset[int] = frozenset()
    day_first: bool | None = None

    def names_of(self, columns: Iterable[int]) -> list[str]:
        return [self.names[column] if self.names else f"x{column}" for column in columns]


class Origin(NamedTuple):
    """An origin says where a table came from in a file. The literal door and the writers go back to it."""

    source: Any
    """This is a `fsparity.source.model.Source`."""
    columns: Sequence[int]
    """These are the positions of the table's features among those of the source."""
    is_data: Mask
    """This is false for a row that belongs to the header, such as a row of units."""


@dataclass(frozen=True, eq=False)
class Table:
    """A table holds features and a target that are already checked, as `read_table` gives them.

    `X` and `y` give them as pandas objects. `values` may be the caller's own array: never write to it.

    Attributes
    ----------
    features : tuple of str
        The columns' names.
    target : str
        The target's name.
    classes : tuple of str
        The classes as declared. A numeric target has none.
    weights : float array
        How much each row counts. It is None if every row counts once.
    dropped_rows : int
        Rows that were left out for lack of a label.
    mended : tuple of Mend
        What was changed to make the table that the user meant. It is None if the table has not been mended.
    """

    values: Array
    """The values are rows by columns, in float64 or float32: an array in either memory order, a SciPy matrix in
    column form, or a `Blocked` matrix. Nominal columns hold codes, and NaN is missing.
    """
    labels: Array
    """A label is a position in `classes`, or -1 for none. For a numeric target it is the number, or NaN for none."""
    classes: tuple[str, ...]
    """These are the declared classes, at least two, whether or not they occur. A numeric target has none."""
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """This gives the declared values of each nominal column, in code order."""
    names: tuple[str, ...] | None = None
    target: str = "class"
    dropped_rows: int = 0
    """This many rows were left out for lack of a label."""
    dates: frozenset[int] = frozenset()
    """These columns hold dates, as milliseconds since 1970."""
    target_position: int | None = None
    """This many features stand before the target in the file. It is None if the target is last."""
    arff: ArffTraits | None = None
    groups: Indices | None = None
    """Each row has a group number. Rows that share one, such as a patient's, must stay on one side of a split."""
    missing_words: tuple[str, ...] = ()
    """These words marked missing cells in the file, besides the usual ones."""
    day_first: bool | None = None
    """This says whether a date such as 01/02/2024 starts with the day. It is None if the file has not shown that."""
    mended: tuple[Mend, ...] | None = None
    left_out: frozenset[int] = frozenset()
    """The plain door hands these columns, such as ids, to no method."""
    guessed_classes: bool = False
    """This is true if the target holds numbers that count as classes only because they do not look continuous."""
    used: frozenset[str] = frozenset()
    """The user named these columns as features, whatever they look like."""
    has_text_labels: bool = False
    """This is true if the caller gave the classes as text, so that "1" must not be handed back as 1."""
    frame_types: Mapping[str, Any] | None = None
    """If the caller gave a frame, this holds the pandas type of each column by its name."""
    weights: Floats | None = None
    """Each row counts this much, which may be 0. The field is None if every weight is 1."""
    origin: Origin | None = field(default=None, init=False, repr=False)
    """`dataclasses.replace` forgets the origin, as the changed table may no longer match its file."""
    with_unlabelled: "Table | None" = field(default=None, init=False, repr=False)
    """This is the table before `labelled` dropped rows, for methods that use them. `dataclasses.replace` forgets it."""

    @property
    def n_samples(self) -> int:
        return int(self.values.shape[0])

    @property
    def n_features(self) -> int:
        return int(self.values.shape[1])

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def target_type(self) -> TargetType:
        return "numeric" if self.labels.dtype.kind == "f" and not self.classes else "classes"

    @cached_property
    def features(self) -> tuple[str, ...]:
        """Return the columns' names, which are x0, x1 and so on where the input had none."""
        return self.names or tuple(f"x{column}" for column in range(self.n_features))

    @property
    def header(self) -> Header:
        reading = self.missing_words, self.dates, self.day_first
        return Header(self.n_features, self.names, self.levels, self.target, self.classes, *reading)

    @property
    def usable_columns(self) -> Indices:
        """Return the positions of the features that are not left out."""
        return np.delete(np.arange(self.n_features), list(self.left_out))

    def using(self, names: Iterable[str]) -> "Table":
        """Return the table with these columns noted as `used`."""
        used = self.used.union(names)
        return self if used == self.used else replace(self, used=used).coming_from(self.origin)

    def coming_from(self, origin: Origin | None) -> "Table":
        """Note the origin of a table that has just been made, and return the table."""
        object.__setattr__(self, "origin", origin)
        return self

    @cached_property
    def n_levels(self) -> Indices:
        """Return the number of declared values of each column, which is 0 for numbers and dates."""
        counts = np.zeros(self.n_features, np.int64)
        counts[list(self.levels)] = [len(levels) for levels in self.levels.values()]
        return counts

    def kind(self, column: int) -> FeatureKind:
        return "nominal" if column in self.levels else "date" if column in self.dates else "numeric"

    @property
    def weka_dates(self) -> frozenset[int]:
        """Return the columns that Weka would take for dates. Outside ARFF, dates are plain numbers."""
        return self.dates if self.arff is not None else frozenset()

    @property
    def sparse_rows(self) -> Mask | None:
        """Return which rows an ARFF file wrote in sparse form, or None if it wrote none so."""
        return None if self.arff is None else self.arff.sparse_rows

    @property
    def target_attribute(self) -> int:
        """Return the target's place, from 0, among Weka's attributes, which are the features and the target."""
        return self.n_features if self.target_position is None else self.target_position

    def attribute_of(self, column: int) -> int:
        return column + (column >= self.target_attribute)

    @property
    def is_labelled(self) -> Mask:
        return self.labels >= 0 if self.target_type == "classes" else ~np.isnan(self.labels)

    @property
    def target_values(self) -> Floats:
        """Return the target in the form of a feature: codes or numbers, with NaN for none."""
        return np.where(self.is_labelled, self.labels, np.nan)

    @property
    def row_weights(self) -> Floats:
        """Return each row's weight, even if all are 1."""
        return np.ones(self.n_samples) if self.weights is None else self.weights

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray | Blocked)

    @property
    def blocked(self) -> Blocked | None:
        """Return the values if they are not in memory."""
        values: Any = self.values
        return values if isinstance(values, Blocked) else None

    @property
    def stored_values(self) -> Array:
        """Return every cell that takes memory, as a flat array."""
        return np.asarray(self.values.data) if self.is_sparse else self.values.ravel(order="K")

    def column_block(self, start: int, stop: int) -> Array:
        """Return the columns from `start` up to `stop` as a dense array, even if the table is sparse."""
        return dense(self.values[:, start:stop])

    def as_float64(self) -> Floats:
        """Return the values as a row-major float64 array, copied only if need be."""
        return np.ascontiguousarray(self.dense().values, dtype=np.float64)

    def dense(self) -> "Table":
        if self.blocked is not None:
            if (needed := _COPIES_IN_A_FIT * 8 * self.n_samples * self.n_features) > (
                free := self.blocked.site.free_bytes
            ):
                raise TooLargeError("Holding the whole table", needed, free, "Keep fewer columns, or select in blocks.")
            return replace(self, values=self.blocked.toarray()).coming_from(self.origin)
        if not self.is_sparse:
            return self
        size = self.n_samples * self.n_features * self.values.dtype.itemsize
        if size > _LARGEST_DENSE_COPY and (self.arff is None or _COPIES_IN_A_FIT * size > free_bytes()):
            remedy = "Keep fewer columns" if self.arff else "Pass X.toarray() if you have the memory"
            raise InputError(
                f"This needs a dense copy of the sparse table, which would take {size / 2**30:.1f} GiB. {remedy}, or "
                "use mrmr or a native filter that discretises, such as infogain or cfs, which makes none."
            )
        return replace(self, values=self.column_block(0, self.n_features)).coming_from(self.origin)

    def labelled(self) -> "Table":
        """Return the table without the rows that have no label, and count those in `dropped_rows`."""
        is_labelled = self.is_labelled
        if is_labelled.all():
            return self
        kept = self.take_rows(np.flatnonzero(is_labelled))
        kept = replace(kept, dropped_rows=self.dropped_rows + self.n_samples - kept.n_samples)
        object.__setattr__(kept, "with_unlabelled", self)
        return kept

    def take_rows(self, rows: Array) -> "Table":
        arff = self.arff
        if arff is not None and arff.sparse_rows is not None:
            arff = replace(arff, sparse_rows=arff.sparse_rows[rows])
        groups = None if self.groups is None else self.groups[rows]
        weights = None if self.weights is None else unless_all_one(self.weights[rows])
        return replace(
            self, values=self.values[rows], labels=self.labels[rows], arff=arff, groups=groups, weights=weights
        )

    def take_columns(self, columns: Sequence[int] | Array) -> "Table":
        """Return a table with the same rows and target, and only these features.

        Parameters
        ----------
        columns : list of int
            In the order wanted.

        Returns
        -------
        Table
        """
        if self.with_unlabelled is not None:
            return self.with_unlabelled.take_columns(columns).labelled()
        kept = np.asarray(columns, np.int64).tolist()
        position = self.target_position
        n_before = len(kept) if position is None else sum(column < position for column in kept)
        names = tuple(self.features[column] for column in kept)
        origin = self.origin and self.origin._replace(columns=[self.origin.columns[column] for column in kept])
        return replace(
            self,
            values=self._columns(kept),
            levels={new: self.levels[old] for new, old in enumerate(kept) if old in self.levels},
            names=names,
            dates=frozenset(new for new, old in enumerate(kept) if old in self.dates),
            target_position=None if n_before == len(kept) else n_before,
            mended=self.mended and concerning(self.mended, {*names, self.target}),
            left_out=frozenset(new for new, old in enumerate(kept) if old in self.left_out),
        ).coming_from(origin)

    def _columns(self, kept: list[int]) -> Array:
        if isinstance(self.values, np.ndarray) and self.values.flags.c_contiguous:
            return self.values.take(kept, axis=1)
        if not self.is_sparse and kept == [*range(self.n_features - 1)]:
            return self.values[:, :-1]  # in column order, dropping a last target needs no copy
        return self.values[:, kept]

    @property
    def X(self) -> Any:
        """Return the features as a pandas frame, with nominal columns as categoricals in their declared order."""
        import pandas as pd

        values = self.dense().values
        frame = pd.DataFrame(values, columns=list(self.features), copy=True)
        for column, levels in self.levels.items():
            codes = np.nan_to_num(values[:, column], nan=-1).astype(np.int64)
            frame.isetitem(column, pd.Categorical.from_codes(codes, levels))
        return frame

    @property
    def y(self) -> Any:
        """Return the target as a pandas series, which is categorical for classes."""
        import pandas as pd

        labels = pd.Categorical.from_codes(self.labels, self.classes) if self.classes else self.labels
        return pd.Series(labels, name=self.target)
