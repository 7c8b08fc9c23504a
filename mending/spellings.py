"""This module recognises spellings of one label, such as "Yes", "yes " and "YES"."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from fsparity.mending.draft import TARGET, Draft
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.model import Levels

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:\.0*)?")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_LONGEST_CODE = 2
_SHORT_ANSWERS = {"y", "n", "no", "t", "f", "m", "w", "ja", "si", "sí", "ok", "up", "on"}


def folded(word: str) -> str:
    """Return what all the spellings of a label have in common."""
    return _tidied(word).casefold()


def merge_spellings(draft: Draft) -> Iterator[int]:
    for position in draft.of_kind("text", "levels"):
        words = draft.words[position]
        groups = _groups(words, position == TARGET)
        if len(groups) == len(words):
            continue
        groups = [part for group in groups for part in _split_by_case(draft, position, group, groups)]
        if len(groups) == len(words):
            continue
        counts = dict(zip(words, draft.counts(position).tolist(), strict=True))
        label_of: dict[str, str] = {}
        for group in groups:
            label = max(group, key=lambda word: (word == _tidied(word), counts[word]))
            label_of |= dict.fromkeys(group, label)
        spellings = [label_of[word] for word in words]
        is_sorted = draft.source.sorts_words and draft.kinds[position] == "text"
        draft[position] = draft[position].respelled(spellings, sorted(set(spellings)) if is_sorted else None)
        yield position


def _tidied(word: str) -> str:
    """Return the word in one Unicode form, with single plain spaces, and without outer ones or a closing full stop."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).translate(_INVISIBLE)
    word = " ".join(word.split())
    return word if word.endswith("..") or len(word) < 2 else word.removesuffix(".")


@lru_cache(maxsize=64)  # the columns of a wide table share their levels
def _groups(words: Levels, is_target: bool) -> list[list[str]]:
    """Group the spellings of each label. In a target, 1 and 1.0 are one class; in a feature they may be two codes."""
    groups: dict[str, list[str]] = {}
    for word in words:
        key = folded(word)
        number = _WHOLE_NUMBER.fullmatch(key) if is_target else None
        groups.setdefault(number[1] if number else key, []).append(word)
    return list(groups.values())


def _split_by_case(draft: Draft, position: int, group: list[str], groups: Sequence[list[str]]) -> list[list[str]]:
    """Return a group of spellings whole if it is one label, and in parts if case tells its labels apart."""
    by_case: dict[str, list[str]] = {}
    for word in group:
        by_case.setdefault(_tidied(word), []).append(word)
    key, keys = folded(group[0]), {folded(other[0]) for other in groups}
    if len({*map(str.casefold, by_case)}) == len(by_case):
        return [group]
    if all(map(_GENOTYPE.fullmatch, keys)) or (len(key) <= _LONGEST_CODE and len(keys) == 1):
        return list(by_case.values())  # as in AA, Aa and aa
    short_keys = {other for other in keys if len(other) <= _LONGEST_CODE and other.isalpha()}
    if len(key) > _LONGEST_CODE or (key in _SHORT_ANSWERS and short_keys <= _SHORT_ANSWERS):
        return [group]
    if draft.kinds[position] == "levels" or (position == TARGET and draft.source.target_type == "classes"):
        return list(by_case.values())
    one, other, *_ = by_case
    raise InputError(
        f"Column {quoted(draft.name(position))} holds both {quoted(one)} and {quoted(other)}, which may be one label "
        f"or two. Spell them alike, or keep them apart with {draft.as_written(position)}."
    )
