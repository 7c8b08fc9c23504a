"""This module runs a filter over its one or two batches, and writes each result whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, zip_longest
from pathlib import Path
from typing import BinaryIO

from fsparity.files.formats.arff_header import Attribute
from fsparity.files.write import check_writable
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.weka_command.dataset import Dataset, load
from fsparity.weka_command.filters import output
from fsparity.weka_command.filters.attribute_selection import AttributeSelection
from fsparity.weka_command.filters.discretize import Discretize
from fsparity.weka_syntax.command_line import FILTER_PACKAGE, FilterLine, Options

_FILTERS: dict[str, type[AttributeSelection | Discretize]] = {
    "AttributeSelection": AttributeSelection,
    "Discretize": Discretize,
}


def run_filter(line: FilterLine, stdin: BinaryIO | None, n_jobs: int) -> Iterator[str]:
    """Write the files that the line names, and yield what goes to standard output."""
    chosen = _FILTERS[line.name](Options(line.options))
    _check_destinations(line)
    first, *others = batches = [_load(batch.source, stdin) for batch in line.batches]
    for other in others:
        _check_same_attributes(first, other)
    fitted = chosen.fit(first, first.position_of(line.target), n_jobs)
    header = output.header(f"{first.relation}-{FILTER_PACKAGE}.{line.name}{''.join(fitted.options)}", fitted)
    yield fitted.remarks
    with ExitStack() as files:
        for data, (_, destination) in zip(batches, line.batches, strict=True):
            text = chain([header], output.rows(data, fitted, line.decimals))
            if destination is None:
                yield from text
                continue
            path = Path(destination).expanduser()
            scratch = path if _is_device(path) else files.enter_context(replacing(path.resolve()))
            with scratch.open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(text)


def _is_device(path: Path) -> bool:
    """Return whether the path is something like /dev/null, which is written to and never replaced."""
    return path.is_char_device() or path.is_fifo()


def _check_destinations(line: FilterLine) -> None:
    paths = [Path(batch.destination).expanduser() for batch in line.batches if batch.destination is not None]
    files = [path for path in paths if not _is_device(path)]
    if len({path.resolve() for path in files}) < len(files):
        raise InputError(f"-o and -s both name {files[0]}. Give each result a file of its own.")
    for path in files:
        for batch in line.batches:
            check_writable(path, Path(batch.source or os.devnull))


def _load(source: str | None, stdin: BinaryIO | None) -> Dataset:
    if source is not None:
        return load(source, for_filter=True)
    stream = stdin or sys.stdin.buffer
    if stream.isatty():
        raise InputError("No file was given. Add -i FILE, or pipe ARFF into the command.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "standard input.arff")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            return load(str(path))
        except InputError as error:
            raise InputError(str(error).replace(str(path), "Standard input")) from None


def _check_same_attributes(first: Dataset, second: Dataset) -> None:
    def declared(one: Attribute | None) -> object:
        return one and (one.name, one.kind, one.kind == "nominal" and one.levels)

    for number, (one, other) in enumerate(zip_longest(first.attributes, second.attributes), start=1):
        if declared(one) != declared(other):
            raise InputError(
                f"Attribute {number}, {quoted((one or other).name)}, differs between {first.path} and {second.path}. "
                "Weka needs the same names, types and values in the same order. Declare them alike, or use "
                "fsparity select and fsparity apply, which match by name."
            )
