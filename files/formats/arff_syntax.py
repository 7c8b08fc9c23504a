"""This module splits an ARFF line into words, and quotes a word."""

import re

from fsparity.plumbing.errors import InputError

# Lone surrogates cannot come out of a decoded file, so these stand for nothing else.
MISSING, OPEN, CLOSE = "\ud800?", "\ud800{", "\ud800}"

_MARKS = {"?": MISSING, "{": OPEN, "}": CLOSE}
_TOKEN = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([^\x00-\x20,{}%'"]+|[{}])|(['"%])""", re.DOTALL)
_NEEDS_TOKENISING = re.compile(r"""['"%\x00-\x08\x0e-\x1b]""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_BARE = re.compile(r"[\w.+-]+", re.ASCII)


def tokens(line: str, number: int) -> list[str]:
    """Split a line into words at commas and spaces, up to any % comment. A quoted ? or brace is an ordinary word."""
    if line.isascii() and not _NEEDS_TOKENISING.search(line):
        words = line.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
        return list(map(_MARKS.get, words, words)) if "?" in line or "{" in line or "}" in line else words
    words = []
    for single, double, bare, stray in _TOKEN.findall(line):
        if stray == "%":
            break
        if stray:
            raise InputError(f"Line {number} opens a quote that is never closed. Close it, or escape it as \\{stray}.")
        words.append(_MARKS.get(bare, bare) if bare else unescaped(single or double))
    return words


def unescaped(quoted: str) -> str:
    return _ESCAPE.sub(_unescape, quoted)


def as_written(token: str) -> str:
    return token.removeprefix("\ud800")


def quote(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def _unescape(match: re.Match[str]) -> str:
    escaped = match[1]
    return chr(int(escaped, 8)) if escaped[0] in "01234567" else _ESCAPED.get(escaped, escaped)
