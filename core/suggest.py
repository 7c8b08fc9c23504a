"""The remedy for a mistyped name."""

from collections.abc import Collection
from difflib import get_close_matches
from itertools import islice

_MOST_LISTED = 16


def choose_from(name: object, known: Collection[str]) -> str:
    """A sentence that offers the nearest known name, if one is near, and lists the choices."""
    near = get_close_matches(str(name), list(islice(known, 10_000)), n=1)
    listed = ", ".join(word if word.isprintable() else repr(word) for word in islice(known, _MOST_LISTED))
    more = f" and {len(known) - _MOST_LISTED:,} more" if len(known) > _MOST_LISTED else ""
    return (f"Did you mean {near[0]!r}? " if near else "") + f"Choose from: {listed}{more}."
