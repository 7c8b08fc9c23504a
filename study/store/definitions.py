"""A definition is all that a series' results depend on. Results under different definitions never share a store."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsparity.plumbing.errors import InputError
from fsparity.study.store.encoding import to_json
from fsparity.study.store.reader import SeriesName

Facts = dict[str, Any]


@dataclass(frozen=True)
class Definition:
    study: Facts
    setting: Facts
    dataset: Facts
    series: Facts


def _subjects(name: SeriesName, definition: str) -> Iterator[tuple[str, Facts]]:
    experiment, setting, dataset, _ = name
    parts = json.loads(definition)
    yield "the study", parts["study"]
    yield f"the method {setting!r}", parts["setting"]
    yield f"the data set {dataset!r} of {experiment!r}", parts["dataset"]
    yield f"{setting!r} on {dataset!r} in {experiment!r}", parts["series"]


def check_compatible(
    connection: sqlite3.Connection, wanted: Mapping[SeriesName, Definition], folder: Path
) -> list[int]:
    """Raise if stored fits had another definition. Return the series whose definition changed but that hold no fit."""
    now = {subject: facts for name, one in wanted.items() for subject, facts in _subjects(name, to_json(one))}
    rows = connection.execute(
        "SELECT id, EXISTS (SELECT 1 FROM fits WHERE series = series.id), definition,"
        " experiment, setting, dataset, backend FROM series"
    )
    outdated = []
    for number, has_fits, definition, *name in rows.fetchall():
        changes = [
            f"{key} of {subject} was {json.dumps(before[key])} and is now {json.dumps(value)}"
            for subject, before in _subjects(tuple(name), definition)
            for key, value in now.get(subject, {}).items()
            if before.get(key, value) != value
        ]
        if changes and has_fits:
            raise InputError(
                f"{folder} holds results that cannot be mixed with these: the {changes[0]}. "
                "Give --out another folder, undo the change, or give a changed method or data set a new id."
            )
        if changes:
            outdated.append(number)
    return outdated
