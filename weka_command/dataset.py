"""A `Dataset` is a file as Weka holds it after loading: a relation's name, its attributes and its rows."""

from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from fsparity.files.assemble import assemble
from fsparity.files.contents import Contents
from fsparity.files.formats.arff_header import Attribute, read_header
from fsparity.files.formats.arff_syntax import as_written, tokens
from fsparity.files.read import about_file, opened
from fsparity.files.request import Request, Roles
from fsparity.files.text.lines import ending, open_text
from fsparity.plumbing.arrays import Array, Floats, Mask
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.tabulate import literal_table
from fsparity.tabular.table import ArffTraits, Table
from fsparity.weka_command.csv_loader import load_csv, why_string


@dataclass(frozen=True)
class Dataset:
    path: Path
    relation: str
    attributes: list[Attribute]
    """A string attribute has the words that occur as its levels."""
    values: Array
    """The values are as in `Table`, but include the class."""
    sparse_rows: Mask | None = None
    weights: Floats | None = None

    def position_of(self, target: int | None) -> int:
        """Return the class's position, which is by default the last."""
        if target is not None and target >= len(self.attributes):
            raise InputError(f"-c {target + 1} is beyond the last attribute of {self.path}. Give less.")
        return len(self.attributes) - 1 if target is None else target

    def refuse_strings(self) -> None:
        for attribute in self.attributes:
            if attribute.kind == "string":
                reason = f", because {why_string(attribute)}" if ending(self.path) == ".csv" else ""
                raise InputError(
                    f"{self.path}: {quoted(attribute.name)} is a string attribute to Weka{reason}. Its evaluators "
                    "refuse strings. Correct or remove the column, or use fsparity select."
                )

    def table(self, target: int) -> Table:
        """Return the table for the methods, in which strings are nominal."""
        attributes, kind = self.attributes, self.attributes[target].kind
        contents = Contents(
            self.values,
            [attribute.name for attribute in attributes],
            {column: attribute.levels for column, attribute in enumerate(attributes) if attribute.levels},
            Roles(target, frozenset(), frozenset()),
            dates=frozenset(column for column, attribute in enumerate(attributes) if attribute.kind == "date"),
            arff=ArffTraits(
                "date" if kind == "date" else "numeric" if kind == "numeric" else "nominal", self.sparse_rows
            ),
            weights=self.weights,
        )
        return literal_table(assemble(contents, Request())).labelled()


def load(file: str, for_filter: bool = False) -> Dataset:
    """Load a file. One in a format that Weka lacks, such as Parquet, is read as `fsparity select` reads it."""
    path = Path(file).expanduser()
    if ending(path) == ".csv":
        with about_file(path):
            attributes, values = load_csv(open_text(path, None), for_filter)
        return Dataset(path, path.name[: path.name.lower().rindex(".csv")], attributes, values)
    with opened(path, Request()) as contents:
        if contents.arff is not None:
            return _of_arff(path, contents)
        attributes = [
            Attribute(name, "nominal" if contents.levels.get(column) else "numeric", contents.levels.get(column, ()))
            for column, name in enumerate(contents.names)
        ]
        sparse_rows = None if isinstance(contents.values, np.ndarray) else np.ones(contents.values.shape[0], bool)
        return Dataset(path, file, attributes, contents.values, sparse_rows)


def _of_arff(path: Path, contents: Contents) -> Dataset:
    assert contents.arff is not None
    text = open_text(path, None)
    lines = ((number, words) for number, line in enumerate(text.lines(), start=1) if (words := tokens(line, number)))
    number, first = next(lines)
    declared, _ = read_header(chain([(number, first)], lines))
    attributes = [
        replace(attribute, levels=contents.levels.get(column, ())) if attribute.kind == "string" else attribute
        for column, attribute in enumerate(declared)
    ]
    relation = as_written(first[1]) if first[0].lower() == "@relation" and len(first) > 1 else path.stem
    return Dataset(path, relation, attributes, contents.values, contents.arff.sparse_rows, contents.weights)
