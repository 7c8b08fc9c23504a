"""Recorded outputs are stored as gzipped JSON, in one or two files for each method."""

import gzip
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.parity.compare import Answer
from fsparity.plumbing.atomic import replacing
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_INDEX_PARTS = ("subset", "ranking", "order")


@dataclass(frozen=True)
class Recording:
    provenance: Provenance
    tables: list[Table]
    settings: list[tuple[Params, list[Answer]]]
    """Each setting pairs the parameters that differ from the defaults with an answer for each table."""


def write_recording(recording: Recording, method: Method, folder: Path) -> None:
    _write(_to_json(recording), folder / f"{method.id}.json.gz")


def write_recordings_apart(recordings: list[Recording], method: Method, folder: Path) -> None:
    _write([*map(_to_json, recordings)], folder / f"{method.id}.apart.json.gz")


def read_recordings(method: Method) -> list[Recording]:
    """Return the recording that has the defaults, and then one for each setting that is recorded apart."""
    apart = _read(f"{method.id}.apart.json.gz") if method.recorded_apart else []
    return [_from_json(stored) for stored in (_read(f"{method.id}.json.gz"), *apart)]


def _write(stored: Any, path: Path) -> None:
    text = json.dumps(stored, separators=(",", ":"), default=np.ndarray.tolist)
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), mtime=0))


def _read(name: str) -> Any:
    return json.loads(gzip.decompress(Path(__file__).with_name(name).read_bytes()))


def _to_json(recording: Recording) -> dict[str, Any]:
    return {
        "provenance": asdict(recording.provenance),
        "tables": [_table_to_json(table) for table in recording.tables],
        "settings": [[params, [*map(_answer_to_json, answers)]] for params, answers in recording.settings],
    }


def _from_json(stored: dict[str, Any]) -> Recording:
    provenance = Provenance(**stored["provenance"])
    settings = [
        (params, [_answer_from_json(answer, provenance.backend) for answer in answers])
        for params, answers in stored["settings"]
    ]
    return Recording(provenance, [_table_from_json(table) for table in stored["tables"]], settings)


def _table_to_json(table: Table) -> dict[str, Any]:
    stored = {"values": table.values, "labels": table.labels, "n_classes": table.n_classes, "n_levels": table.n_levels}
    return stored if table.weights is None else stored | {"weights": table.weights}


def _table_from_json(stored: dict[str, Any]) -> Table:
    def names(count: int) -> tuple[str, ...]:
        return tuple(map(str, range(count)))

    levels = {column: names(count) for column, count in enumerate(stored["n_levels"]) if count}
    labels = np.array(stored["labels"], np.int64 if stored["n_classes"] else np.float64)
    weights = np.array(stored["weights"]) if "weights" in stored else None
    return Table(np.array(stored["values"]), labels, names(stored["n_classes"]), levels, weights=weights)


def _answer_to_json(answer: Answer) -> dict[str, Any]:
    parts = {part: getattr(answer.selection, part) for part in (*_INDEX_PARTS, "scores", "criterion", "merit")}
    given = {part: value for part, value in parts.items() if value is not None}
    return given | {"subsets": answer.subsets, "merits": answer.merits}


def _answer_from_json(stored: dict[str, Any], backend: str) -> Answer:
    parts: dict[str, Any] = {part: np.array(stored[part], np.int64) for part in _INDEX_PARTS if part in stored}
    parts |= {part: np.array(stored[part], np.float64) for part in ("scores", "criterion") if part in stored}
    selection = Selection(**parts, merit=stored.get("merit"), backend=f"recorded {backend}")
    return Answer(selection, [np.array(subset, np.int64) for subset in stored["subsets"]], np.array(stored["merits"]))
