"""This module makes the files that lie beside a report's page: its figures, and its tables as CSV and LaTeX."""

from collections.abc import Sequence

from fsparity.plumbing import progress
from fsparity.reporting.canvas import render
from fsparity.reporting.document import Picture, Section, Sheet, leaves
from fsparity.reporting.latex import sheet_latex
from fsparity.reporting.spreadsheets import sheet_csv


def figures_and_tables(sections: Sequence[Section]) -> dict[str, bytes]:
    blocks = [block for section in sections for block in leaves(section.blocks)]
    files = {}
    for sheet in (block for block in blocks if isinstance(block, Sheet) and block.name):
        files[f"tables/{sheet.name}.csv"] = sheet_csv(sheet).encode()
        files[f"tables/{sheet.name}.tex"] = sheet_latex(sheet).encode()
    pictures = [block for block in blocks if isinstance(block, Picture)]
    for done, picture in enumerate(pictures):
        progress.advance("Drawing the figures", done, len(pictures))
        files |= {f"figures/{picture.name}.{ending}": content for ending, content in render(picture.draw).items()}
    return files
