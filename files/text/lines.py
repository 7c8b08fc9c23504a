"""This module reads text files, gzipped or not, as lines."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, TypeVar

from fsparity.blocks.base import Site
from fsparity.files.limits import LONGEST_LINE, PEAK_BYTES_PER_CELL, check_memory, check_shape
from fsparity.files.stored import StoredFile
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.memory import free_bytes
from fsparity.plumbing.progress import advance
from fsparity.plumbing.sizes import as_size

_SAMPLE_CHARACTERS = 100_000
_CHARACTERS_AT_ONCE = 1_000_000
_CHUNKS_A_SAMPLE = 16
_WELL_PAST_READING_AHEAD = 1 << 18  # only then does the place in a gzipped file tell how much of it is done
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
    ends_mid_line: bool = False
    size: int = 0
    """The size is in characters."""
    holds_apostrophe: bool = False
    n_cells: int = 0
    """This estimates the number of cells in a long file, from its delimiters."""

    @contextmanager
    def unzipped(self) -> Iterator[Any]:
        with self.file.open() as stream:
            yield gzip.open(stream) if self.is_gzipped else stream  # noqa: SIM115

    def lines(self) -> Iterator[str]:
        with self.unzipped() as stream, TextIOWrapper(stream, self.encoding, newline="") as decoded:
            line = decoded.readline(LONGEST_LINE).removeprefix("\ufeff")
            while line:
                _check_line(len(line))
                yield line
                line = decoded.readline(LONGEST_LINE)

    def sample(self, skip_rows: int) -> list[str]:
        """Return the first lines that are not blank."""
        top = first_few(filter(str.strip, islice(self.lines(), skip_rows, None)), len, _SAMPLE_CHARACTERS)
        if any("\0" in line for line in top):
            raise InputError("This is not a text file. Give it the ending of its format, or give its --encoding.")
        return top


def first_few(items: Iterable[Item], size_of: Callable[[Item], int], enough: int, least: int = 5) -> list[Item]:
    """Return the first items, until there are at least `least` and their sizes add up to `enough`."""
    few, size = [], 0
    for item in items:
        few.append(item)
        if (size := size + size_of(item)) >= enough and len(few) >= least:
            break
    return few


def open_text(path: Path, encoding: str | None, site: Site | None = None) -> Text:
    """Go once through the text, and refuse it as soon as it is plainly too large for memory, or else for the site."""
    file = StoredFile.at(path, may_keep=site is None)
    with file.open() as stream:
        # A saved file's name may have lost its ".gz", and pandas and fsspec go by the name alone.
        is_gzipped = stream.read(2) == b"\x1f\x8b"
    text = Text(file, is_gzipped, encoding or "utf-8")
    try:
        with text.unzipped() as stream:
            if encoding is None and stream.read(2) in (codecs.BOM_LE, codecs.BOM_BE):
                text = replace(text, encoding="utf-16")
        return _surveyed(text, path.stat().st_size, site)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch or compress it again.") from error
    except UnicodeError:
        raise InputError(
            f"This is not text in {text.encoding}. Give its --encoding, such as {_LIKELY_ENCODINGS}."
        ) from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known. Give a name such as utf-8 or cp1250.") from None


def _surveyed(text: Text, stored_size: int, site: Site | None) -> Text:
    size = line_length = n_sampled = n_cells = n_lines = 0
    holds_apostrophe = False
    with text.file.open() as stored:
        decoded = TextIOWrapper(gzip.open(stored) if text.is_gzipped else stored, text.encoding, newline="")  # noqa: SIM115
        for number, chunk in enumerate(iter(lambda: decoded.read(_CHARACTERS_AT_ONCE), "")):
            size, holds_apostrophe = size + len(chunk), holds_apostrophe or "'" in chunk
            line_end = max(chunk.rfind("\n"), chunk.rfind("\r", chunk.rfind("\n") + 1))
            line_length = line_length + len(chunk) if line_end < 0 else len(chunk) - 1 - line_end
            _check_line(line_length)
            if number % _CHUNKS_A_SAMPLE == 1 and len(chunk) == _CHARACTERS_AT_ONCE:
                if chunk.isspace():
                    raise InputError(f"The file has over {len(chunk):,} blank characters in a row. Remove them.")
                n_sampled, n_lines = n_sampled + len(chunk), n_lines + (own_lines := chunk.count("\n"))
                n_cells += own_lines + max((chunk.count(mark) for mark in ",;\t| " if mark in chunk), default=0)
                expected = size * stored_size // stored.tell()
                if stored.tell() >= min(stored_size, _WELL_PAST_READING_AHEAD):
                    _check_estimate(expected, n_lines * expected // n_sampled, n_cells * expected // n_sampled, site)
                advance("Checking the text", stored.tell(), stored_size)
    n_cells = n_cells * size // max(1, n_sampled)
    return replace(text, ends_mid_line=line_length > 0, size=size, holds_apostrophe=holds_apostrophe, n_cells=n_cells)


def _check_estimate(size: int, n_lines: int, n_cells: int, site: Site | None) -> None:
    """Refuse what the text so far promises, if that is too large even at half its size."""
    if site is not None:
        site.check_disk(8 * n_cells // 2)
    elif (needed := PEAK_BYTES_PER_CELL * n_cells) > 2 * free_bytes():
        check_memory(needed, f"about {as_size(size)} of text, in {float(f'{n_lines:.2g}'):,.0f} lines,")
    check_shape(n_lines // 2, 0)


def _check_line(length: int) -> None:
    if length >= LONGEST_LINE - 1:
        raise InputError(f"A line reaches the limit of {LONGEST_LINE:,} characters. Use Parquet instead.")


def ending(path: Path) -> str:
    """Return the ending that names the format, such as ".csv" for "a.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def create_text(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")
