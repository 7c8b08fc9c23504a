"""This module words the remedy for a mistyped name."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from itertools import islice

_MOST_LISTED = 20


def choose_from(name: object, known: Collection[str], synonyms: Mapping[str, str] | None = None) -> str:
    """Return a sentence that offers the nearest known name, if one is near, and lists the choices.

    `synonyms` maps other names to known ones. If it is given, case and punctuation do not count.
    """
    if synonyms is None:
        near = get_close_matches(str(name), list(islice(known, 10_000)), n=1)
    else:
        meant = {_plain(word): own for word, own in (*synonyms.items(), *zip(known, known, strict=True))}
        near = [meant[word] for word in get_close_matches(_plain(str(name)), meant, n=1, cutoff=0.66)]
    listed = ", ".join(word if word.isprintable() else repr(word) for word in islice(known, _MOST_LISTED))
    more = f" and {len(known) - _MOST_LISTED:,} more" if len(known) > _MOST_LISTED else ""
    return (f"Did you mean {near[0]!r}? " if near else "") + f"Choose from: {listed}{more}."


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
