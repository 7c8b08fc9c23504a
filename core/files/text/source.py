"""Text files, gzipped or not, as lines."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO, TypeVar

from fsparity.core.errors import InputError
from fsparity.core.files.limits import LONGEST_LINE

Lines = Callable[[], Iterator[str]]
"""Gives the lines from the top, each time that it is called."""

_Result = TypeVar("_Result")


def ending(path: Path) -> str:
    """The ending that names the format, such as ".csv" for "a.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def create_text(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")


def parse_text(path: Path, encoding: str | None, parse: Callable[[Lines], _Result]) -> _Result:
    """Parse the file in the given encoding, or as its byte order mark says, or else as UTF-8 or Windows-1252."""
    with path.open("rb") as raw:
        opener = gzip.open if raw.read(2) == b"\x1f\x8b" else open

    def lines() -> Iterator[str]:
        with opener(path, "rt", encoding=attempt, newline="") as stream:
            line = stream.readline(LONGEST_LINE).removeprefix("\ufeff")
            while line:
                if len(line) >= LONGEST_LINE - 1:
                    raise InputError(f"A line reaches the limit of {LONGEST_LINE:,} characters. Use Parquet instead.")
                yield line
                line = stream.readline(LONGEST_LINE)

    try:
        with opener(path, "rb") as stream:
            attempts = _encodings(encoding, stream.read(2))
        for attempt in attempts:  # noqa: B007
            try:
                return parse(lines)
            except UnicodeError:
                continue
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch or compress it again.") from error
    raise InputError(f"This is not text in {' or '.join(attempts)}. Check the format, or give its --encoding.")


def _encodings(given: str | None, start: bytes) -> tuple[str, ...]:
    if given is None:
        return ("UTF-16",) if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else ("UTF-8", "Windows-1252")
    try:
        "a".encode(given)
    except (LookupError, ValueError):
        raise InputError(f"--encoding {given!r} is not known. Give a name such as utf-8 or cp1250.") from None
    return (given,)
