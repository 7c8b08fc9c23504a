"""This module quotes words as Weka does."""

from collections.abc import Iterable

_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\x1e": "\\u001E"}
)


def in_arff(word: str) -> str:
    """Spell a name or a value for an ARFF file."""
    escaped = word.translate(_ESCAPES)
    needs_quotes = escaped != word or word in ("", "?") or any(mark in word for mark in "{}, ")
    return f"'{escaped}'" if needs_quotes else word


def join_options(words: Iterable[str]) -> str:
    """Join options into one string, without the empty ones."""
    return " ".join(
        f'"{word.translate(_ESCAPES)}"' if any(mark.isspace() or mark in "\"'" for mark in word) else word
        for word in words
        if word
    )
