"""Formats that look like delimited text, but are not read. Each is refused by its name."""

import re

from fsparity.core.errors import InputError

_ORANGE_TYPE = r"(?:continuous|discrete|string|time|[cdst]|[^\t\n]+ [^\t\n]+|)"
_REMEDIES = {
    rf"\A.*\t.*\n(?=.*\b(?:continuous|discrete|[cd]\t[cd])\b){_ORANGE_TYPE}(?:\t{_ORANGE_TYPE})+\n"
    r"(?:\t|class|meta|ignore|weight|[cmiw]\b|\w+=\S*| )*\n": (
        "an Orange .tab file. Delete its second and third lines, which hold the types, and name the class with --target"
    ),
    r"(?im)^@(?:inputs?|outputs?)\b": (
        "a KEEL file. Delete its @inputs and @outputs lines, write ? for <null>, and end its name with .arff"
    ),
    r"(?im)\A(?:%.*\n)*@relation\b": "ARFF, or KEEL's form of it. End its name with .arff",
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
