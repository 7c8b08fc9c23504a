"""This module turns a data set's entry in a study file into a checked data set."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fsparity.migrations.matlab_names import features_as_called
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import warn
from fsparity.plumbing.suggest import choose_from
from fsparity.study.datasets.generators import PROBLEMS
from fsparity.study.datasets.real import REAL_DATA
from fsparity.study.plan.format import ALL, DatasetEntry, ReadOptions, naming
from fsparity.study.plan.loading import Block
from fsparity.study.plan.selectors import look_beside, selector_version, storable
from fsparity.study.records import DatasetRecord
from fsparity.tabular.table import Table

SOURCES = (*PROBLEMS, *REAL_DATA)


@dataclass(frozen=True)
class Dataset:
    record: DatasetRecord
    table: str | None = None
    """This is the key of the real table, or None for a generator."""
    kept: tuple[int, ...] = ()
    """These columns of the real table are relevant."""
    shape: tuple[int, int] | None = None
    fewest_features: int = 2

    def grid(self, block: Block) -> tuple[list[int], list[int]]:
        """Return the block's numbers of features and of rows, with "all" replaced by this table's size."""
        name, sizes = self.record.id, {}
        for key, most in zip(("n_samples", "n_features"), self.shape or (ALL, ALL), strict=True):
            sizes[key] = sorted({most if size == ALL else size for size in getattr(block, key)})
            if sizes[key][-1] == ALL:
                raise InputError(f'{block.keys[key]}: {name} is generated, so it has no "all". Give numbers.')
            if sizes[key][-1] > most:
                raise InputError(
                    f'{block.keys[key]}: {sizes[key][-1]} is more than {name} has. Give at most {most}, or "all".'
                )
        if (fewest := sizes["n_features"][0]) < self.fewest_features:
            raise InputError(
                f"{block.keys['n_features']}: {fewest} is too few for {name}. Give at least {self.fewest_features}."
            )
        return sizes["n_features"], sizes["n_samples"]


def dataset_id(entry: DatasetEntry) -> str:
    name = (entry.source or "").rpartition(".")[2] or Path(entry.file or "").name.partition(".")[0] or "table"
    suffix = "" if entry.rho is None else f"-{entry.rho:g}"
    return entry.id or name + suffix + ("-pseudo" if entry.scoring == "pseudo-truth" else "")


@dataclass
class DatasetMaker:
    """A `DatasetMaker` makes data sets, and reads each of the user's files only once."""

    folder: Path
    tables: dict[str, Table] = field(default_factory=dict)
    _as_read: dict[str, Table] = field(default_factory=dict, init=False)

    def make(self, entry: DatasetEntry, key: str, block: Block) -> Dataset:
        if (entry.source is None) == (entry.file is None):
            raise InputError(f"{key}: Give either source or file.")
        if entry.source is None:
            _allow_only(entry, key, "file", "relevant", *ReadOptions.model_fields)
            return self._from_file(entry, key)
        if entry.source in PROBLEMS:
            return _generated(entry, entry.source, key)
        if "." in entry.source and not (self.folder / entry.source).exists():
            look_beside(self.folder)
            return _own(entry, entry.source, key, block)
        if entry.source not in REAL_DATA:
            raise InputError(
                f"{key}: Unknown data set {entry.source!r}. {choose_from(entry.source, SOURCES)} "
                'For a table of your own, write {file = "..."} in a study file.'
            )
        _allow_only(entry, key, "source")
        record = DatasetRecord(dataset_id(entry), entry.source, _scoring(entry, key, known_truth=False))
        return Dataset(record, entry.source, shape=REAL_DATA[entry.source].shape)

    def _from_file(self, entry: DatasetEntry, key: str) -> Dataset:
        from fsparity.fitting.admission import refuse_other_numbers
        from fsparity.tabular.targets import for_classifying

        path = self.folder / Path(entry.file or "").expanduser()
        options = entry.model_dump(include=set(ReadOptions.model_fields), exclude_none=True)
        table_key = repr((str(path), options))
        if table_key not in self.tables:
            with naming(key):
                self._as_read[table_key] = read = _as_read_by_the_papers_tools(path, options)
                self.tables[table_key] = for_classifying(read, "a study").dense()
                refuse_other_numbers(self.tables[table_key], "finite", "a study's classifier")
        table = self.tables[table_key]
        with naming(f"{key}.relevant"):
            groups = _relevant_columns(entry.relevant or [], self._as_read[table_key])
        kept = tuple(column for group in groups for column in group)
        relevant = tuple(tuple(kept.index(column) for column in group) for group in groups)
        record = DatasetRecord(dataset_id(entry), "file", _scoring(entry, key, known_truth=bool(kept)), relevant)
        return Dataset(record, table_key, kept, (table.n_samples, table.n_features), max(len(kept), len(groups) + 1))


def _as_read_by_the_papers_tools(path: Path, options: dict[str, Any]) -> Table:
    """Read a file unmended, as a study follows a protocol. Warn where `select` would read the file differently."""
    from fsparity.api.doors import PLAIN
    from fsparity.files import read_table

    table = read_table(path, **options, as_original=True)
    try:
        differences = [*map(str, PLAIN.reread(table.with_unlabelled or table, frozenset()).mended or ())]
    except InputError as stop:
        differences = [str(stop)]
    for difference in differences:
        warn(f"A study takes {path.name} as it is, where select does not. That says: {difference}")
    return table


def _generated(entry: DatasetEntry, source: str, key: str) -> Dataset:
    problem = PROBLEMS[source]
    _allow_only(entry, key, "source", *problem.options)
    options = problem.options | entry.model_dump(include=set(problem.options), exclude_none=True)
    record = DatasetRecord(dataset_id(entry), source, _scoring(entry, key, known_truth=True), problem.relevant, options)
    # The ranking losses divide by the number of irrelevant features.
    return Dataset(record, fewest_features=max(problem.own_columns, len(problem.relevant) + 1))


def _own(entry: DatasetEntry, path: str, key: str, block: Block) -> Dataset:
    """Make a data set of a user's generator. Try its smallest cell now, so that a mistake stops no study half way."""
    from fsparity.study.datasets.own import generate

    _allow_only(entry, key, "source", "params", "relevant")
    n_features, n_samples = Dataset(DatasetRecord(dataset_id(entry), path, "svm")).grid(block)
    with naming(key):
        version = selector_version(path, {})
        (table, returned), (_, again) = (generate(path, entry.params, n_samples[0], n_features[0], at) for at in (0, 1))
        if returned != again:
            raise InputError(f"{path} moves its relevant columns. Keep them in one place; a study shuffles them.")
        relevant = tuple(map(tuple, _relevant_columns(entry.relevant or returned or [], table)))
    if (scoring := _scoring(entry, key, known_truth=bool(relevant))) == "pseudo-truth":
        raise InputError(f"{key}.scoring: A generator has no whole table to select from. Give svm, or name relevant.")
    options = {"params": storable(entry.params), "returned": returned, "version": version}
    return Dataset(
        DatasetRecord(dataset_id(entry), path, scoring, relevant, options), fewest_features=len(relevant) + 1
    )


def _allow_only(entry: DatasetEntry, key: str, *allowed: str) -> None:
    for name in sorted(entry.model_fields_set - {"id", "scoring", *allowed}):
        raise InputError(f"{key}.{name}: This key does not apply to {entry.source or 'a file'}. Remove it.")


def _scoring(entry: DatasetEntry, key: str, *, known_truth: bool) -> Any:
    allowed = ("truth",) if known_truth else ("svm", "pseudo-truth")
    if entry.scoring not in (None, *allowed):
        state = "known" if known_truth else "not known"
        raise InputError(f"{key}.scoring: The relevant features are {state}. Give {' or '.join(allowed)}.")
    return entry.scoring or allowed[0]


def _relevant_columns(relevant: list[Any], table: Table) -> list[list[int]]:
    """Return groups of columns. Each item is a name, a position from 0, or a list of interchangeable columns."""
    groups = [[_column(name, table) for name in (item if isinstance(item, list) else [item])] for item in relevant]
    columns = [column for group in groups for column in group]
    if not all(groups) or len(set(columns)) < len(columns):
        raise InputError("A column is repeated, or a group is empty. Name each relevant column once.")
    return groups


def _column(name: Any, table: Table) -> int:
    if type(name) is int and 0 <= name < table.n_features:
        return name
    features = features_as_called(table, [str(name)])
    if name not in features:
        raise InputError(f"The table has no feature {name!r}. {choose_from(name, table.features)}")
    return features.index(name)
