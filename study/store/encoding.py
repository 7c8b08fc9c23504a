"""This module encodes records and arrays for the store's columns."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.study.records import DatasetRecord, SeriesRecord, SettingRecord

IDENTITY = np.dtype("<u4")
SCORE = np.dtype("<f8")


def to_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=asdict)


def to_blob(array: Array | None, kind: np.dtype[Any]) -> bytes | None:
    return None if array is None else array.astype(kind).tobytes()


def identities_from(blob: bytes | None) -> Indices | None:
    return None if blob is None else np.frombuffer(blob, IDENTITY).astype(np.int64)


def scores_from(blob: bytes | None) -> Floats | None:
    return None if blob is None else np.frombuffer(blob, SCORE)


def series_from(text: str) -> SeriesRecord:
    fields = json.loads(text)
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    fields["dataset"]["relevant"] = tuple(map(tuple, fields["dataset"]["relevant"]))
    fields |= {"setting": SettingRecord(**fields["setting"]), "dataset": DatasetRecord(**fields["dataset"])}
    return SeriesRecord(**fields)


def setting_key(setting: SettingRecord) -> str:
    """Return the key under which the gate checks a setting. Settings that differ only in name share it."""
    return to_json([setting.method, setting.params])
