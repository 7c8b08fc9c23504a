"""This module writes a selection as JSON, and reads it back."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fsparity.migrations.saved_selections import upgraded_selection
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of
from fsparity.selections.fields import SelectionFields
from fsparity.tabular.table import Header

FORMAT = 2

_MEASURES = ("subset", "ranking", "scores", "merit", "search_merit", "criterion", "relevance", "redundancy", "seconds")
_REMEDY = "Save one with: fsparity select FILE --method ID --json > selection.json"


class Saved(NamedTuple):
    """`Saved` holds what is needed to reduce another table in the same way. A field is None if it is unknown."""

    selected: list[str]
    features: list[str]
    target: str | None = None
    classes: list[str] | None = None
    """The list is empty for a numeric target."""
    levels: dict[str, list[str]] | None = None
    """This gives the levels of each selected feature that is nominal."""
    missing: Sequence[str] = ()
    dates: Sequence[str] = ()
    """These selected features are dates."""
    day_first: bool | None = None

    def positions_in(self, names: Sequence[str]) -> list[int]:
        """Return the positions of the selected features among another table's columns."""
        positions = {name: position for position, name in enumerate(names)}
        if lacking := [name for name in self.selected if name not in positions]:
            strangers = {name.casefold(): name for name in sorted(positions.keys() - {*self.features, self.target})}
            near = [strangers[key] for key in get_close_matches(lacking[0].casefold(), [*strangers][:10_000], n=1)]
            raise InputError(
                f"The selection needs the column{'s' * (len(lacking) > 1)} {some_of(lacking)}, which this table lacks. "
                + (f"If {quoted(near[0])} is meant, rename it." if near else "Add it, or select without it.")
            )
        if len(positions) < len(names) and (twice := [name for name in self.selected if names.count(name) > 1]):
            raise InputError(f"Several columns are called {some_of(twice)}. Give each a name of its own.")
        return [positions[name] for name in self.selected]


def saved_keys(header: Header, columns: Sequence[int]) -> dict[str, Any]:
    selected = header.names_of(columns)
    levels = {name: header.levels[at] for name, at in zip(selected, columns, strict=True) if at in header.levels}
    features = header.names_of(range(header.n_features))
    reading = list(header.missing_words), header.names_of(at for at in columns if at in header.dates), header.day_first
    saved = Saved(selected, features, header.target, list(header.classes), plain(levels), *reading)
    return {"format": FORMAT, **saved._asdict()}


def as_json(selection: SelectionFields) -> dict[str, Any]:
    if selection.header is None:
        raise InputError("This selection does not know its table's columns. Select again, and save that.")
    return {
        "method": selection.method,
        "backend": selection.backend,
        "params": plain(selection.params),
        **saved_keys(selection.header, selection.columns.tolist()),
        **{name: plain(getattr(selection, name)) for name in _MEASURES},
        "path": selection.path and [plain(step._asdict()) for step in selection.path],
        **report_keys(selection),
    }


def report_keys(selection: SelectionFields) -> dict[str, Any]:
    """Return the keys that say what the plain door did."""
    filler = [] if selection.filler is None else selection.names_of(selection.filler.tolist())
    return {"mended": [plain(mend._asdict()) for mend in selection.mended], "filler": filler}


# The hook of `json.dumps` never sees a float, so it cannot turn NaN into null.
def plain(value: Any) -> Any:
    """Return the value as JSON can hold it. A number that is not finite becomes None, and an object its repr."""
    if isinstance(value, np.ndarray):
        return np.where(np.isfinite(value), value, np.array(None)).tolist()
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(plain, value)]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else repr(value)


def json_text(content: Mapping[str, Any]) -> str:
    return json.dumps(content, allow_nan=False) + "\n"


def write_json(content: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    with replacing(Path(path).expanduser()) as scratch:
        scratch.write_text(json_text(content), encoding="utf-8")


def read_saved(path: str | os.PathLike[str]) -> Saved:
    try:
        content = json.loads(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path of the saved selection.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON, so it is no saved selection. {_REMEDY}") from error
    try:
        return from_json(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error.__cause__


def from_json(content: Any) -> Saved:
    version = content.get("format", 1) if isinstance(content, Mapping) else 1
    if version not in (1, FORMAT):
        raise InputError(f"The selection has format {quoted(version)}, which is too new. Upgrade fsparity.")
    try:
        content = upgraded_selection(content)
        saved = Saved(**{"features": [], **{key: content[key] for key in Saved._fields if key in content}})
        lists = saved.selected, saved.features, saved.classes or [], saved.missing or [], [saved.target or ""]
        if _is_words(saved.dates or []) and all(map(_is_words, (*lists, *(saved.levels or {}).values()))):
            return saved._replace(selected=[*dict.fromkeys(saved.selected)])  # FEAST may repeat a column
    except (KeyError, TypeError, IndexError, AttributeError):
        pass
    raise InputError(f"This names no selected features. {_REMEDY}")


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)
