"""Text files, gzipped or not, as lines."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, TypeVar

from charset_normalizer import from_bytes

from fsparity.core.errors import InputError
from fsparity.core.files.limits import LONGEST_LINE, check_memory

_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_CHARACTERS = 100_000

Item = TypeVar("Item")


@dataclass(frozen=True)
class Text:
    path: Path
    opener: Callable[..., Any]
    encoding: str
    ends_mid_line: bool
    size: int
    """In bytes, unzipped."""
    holds_apostrophe: bool

    def lines(self) -> Iterator[str]:
        with self.opener(self.path, "rt", encoding=self.encoding, newline="") as stream:
            line = stream.readline(LONGEST_LINE).removeprefix("\ufeff")
            while line:
                if len(line) >= LONGEST_LINE - 1:
                    raise InputError(f"A line reaches the limit of {LONGEST_LINE:,} characters. Use Parquet instead.")
                yield line
                line = stream.readline(LONGEST_LINE)

    def sample(self, skip_rows: int) -> list[str]:
        """The first lines that are not blank."""
        top = first_few(filter(str.strip, islice(self.lines(), skip_rows, None)), len, _SAMPLE_CHARACTERS)
        if any("\0" in line for line in top):
            raise InputError("This is not a text file. Give it the ending of its format, or give its --encoding.")
        return top


def first_few(items: Iterable[Item], size_of: Callable[[Item], int], enough: int) -> list[Item]:
    """Those on which guesses rest: at least five, and as many as make `enough`."""
    few, size = [], 0
    for item in items:
        few.append(item)
        if (size := size + size_of(item)) >= enough and len(few) >= 5:
            break
    return few


def open_text(path: Path, encoding: str | None) -> Text:
    check_memory(2 * path.stat().st_size, "this file")
    data = path.read_bytes()
    opener = gzip.open if data.startswith(b"\x1f\x8b") else open
    try:
        data = data if opener is open else gzip.decompress(data)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch or compress it again.") from error
    try:
        if encoding:
            data.decode(encoding)
        # Shown one character, the library does not judge how the text reads: it takes the first encoding that fits.
        encoding = encoding or from_bytes(data, 1, 1, threshold=100, cp_isolation=_USUAL_ENCODINGS)[0].encoding
        return Text(
            path, opener, encoding, not data[-4:].rstrip(b"\0").endswith((b"\n", b"\r")), len(data), b"'" in data
        )
    except (IndexError, UnicodeError):
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(f"This is not text in {tried}. Check the format, or give its --encoding.") from None
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known. Give a name such as utf-8 or cp1250.") from None


def ending(path: Path) -> str:
    """The ending that names the format, such as ".csv" for "a.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def create_text(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")
