"""Writes ARFF without loss: every bit of every number, and levels and classes as declared."""

from pathlib import Path

from fsparity.core.files.formats.arff_syntax import quote
from fsparity.core.files.text.source import create_text
from fsparity.core.files.text.spelling import levels_with_target, spelled_rows
from fsparity.core.table import Table


def write_arff(table: Table, path: Path) -> None:
    levels = levels_with_target(table)
    with create_text(path) as stream:
        stream.write("@relation fsparity\n\n")
        for column, name in enumerate([*table.features, table.target]):
            kind = "{" + ",".join(map(quote, levels[column])) + "}" if column in levels else "numeric"
            stream.write(f"@attribute {quote(name)} {kind}\n")
        stream.write("\n@data\n")
        stream.writelines(",".join(row) + "\n" for row in spelled_rows(table, quote, missing="?"))
