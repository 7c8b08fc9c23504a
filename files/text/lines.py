"""This module reads text files, gzipped or not, as lines."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, TypeVar

from fsparity.files.limits import LONGEST_LINE, check_memory
from fsparity.files.stored import StoredFile
from fsparity.plumbing.errors import InputError

_SAMPLE_CHARACTERS = 100_000
_LIKELY_ENCODINGS = (
    "cp1252 for Western European Windows, cp1250 for Central European, cp1251 for Russian, gbk or big5 for Chinese, "
    "cp932 for Japanese or cp949 for Korean"
)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Text:
    file: StoredFile
    is_gzipped: bool
    encoding: str
    ends_mid_line: bool
    size: int
    """The size is in bytes, after unzipping."""
    holds_apostrophe: bool

    @contextmanager
    def unzipped(self) -> Iterator[Any]:
        with self.file.open() as stream:
            yield gzip.open(stream) if self.is_gzipped else stream  # noqa: SIM115

    def lines(self) -> Iterator[str]:
        with self.unzipped() as stream, TextIOWrapper(stream, self.encoding, newline="") as decoded:
            line = decoded.readline(LONGEST_LINE).removeprefix("\ufeff")
            while line:
                if len(line) >= LONGEST_LINE - 1:
                    raise InputError(f"A line reaches the limit of {LONGEST_LINE:,} characters. Use Parquet instead.")
                yield line
                line = decoded.readline(LONGEST_LINE)

    def sample(self, skip_rows: int) -> list[str]:
        """Return the first lines that are not blank."""
        top = first_few(filter(str.strip, islice(self.lines(), skip_rows, None)), len, _SAMPLE_CHARACTERS)
        if any("\0" in line for line in top):
            raise InputError("This is not a text file. Give it the ending of its format, or give its --encoding.")
        return top


def first_few(items: Iterable[Item], size_of: Callable[[Item], int], enough: int) -> list[Item]:
    """Return the first items, until there are at least five and their sizes add up to `enough`."""
    few, size = [], 0
    for item in items:
        few.append(item)
        if (size := size + size_of(item)) >= enough and len(few) >= 5:
            break
    return few


def open_text(path: Path, encoding: str | None) -> Text:
    check_memory(2 * path.stat().st_size, "this file")
    file = StoredFile.at(path)
    with file.open() as stream:
        data = stream.read()
    # A saved file's name may have lost its ".gz", and pandas and fsspec go by the name alone.
    is_gzipped = data.startswith(b"\x1f\x8b")
    try:
        data = gzip.decompress(data) if is_gzipped else data
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch or compress it again.") from error
    encoding = encoding or ("utf-16" if data.startswith((codecs.BOM_LE, codecs.BOM_BE)) else "utf-8")
    try:
        data.decode(encoding)
    except UnicodeError:
        raise InputError(f"This is not text in {encoding}. Give its --encoding, such as {_LIKELY_ENCODINGS}.") from None
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known. Give a name such as utf-8 or cp1250.") from None
    ends_mid_line = not data[-4:].rstrip(b"\0").endswith((b"\n", b"\r"))
    return Text(file, is_gzipped, encoding, ends_mid_line, len(data), b"'" in data)


def ending(path: Path) -> str:
    """Return the ending that names the format, such as ".csv" for "a.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def create_text(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")
