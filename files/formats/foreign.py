"""Some formats look like delimited text, but hold no table with a class. This module refuses each by name."""

import re

from fsparity.plumbing.errors import InputError

_REMEDIES = {
    r"\A#1\.[23]\s*\n\d+\s+\d+": (
        "a GCT file, which has genes in rows, and its classes in a .cls file. Delete its first two lines and the "
        "column Description, and give --transpose, with the classes as a last row or in a sheet named by --labels"
    ),
    r"(?m)^!(?:Series_title|series_matrix_table_begin)\b": (
        "a GEO series matrix. Delete the lines that start with !, but move the one with the classes, usually "
        "!Sample_characteristics_ch1, to the end. Then give --transpose"
    ),
}


def refuse_foreign_formats(top: list[str]) -> None:
    start = "".join(line.rstrip("\r\n") + "\n" for line in top)
    for pattern, remedy in _REMEDIES.items():
        if re.search(pattern, start):
            raise InputError(f"This is {remedy}.")
