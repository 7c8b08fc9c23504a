"""Makes a report's files, puts them in place, and removes those of an earlier report that no longer belong."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from fsparity.core import progress
from fsparity.core.atomic import replacing
from fsparity.core.errors import InputError
from fsparity.study.report.document import Picture, Section, Sheet, leaves
from fsparity.study.report.figures.canvas import render
from fsparity.study.report.output.latex import sheet_latex
from fsparity.study.report.output.spreadsheets import sheet_csv

_MANIFEST = ".report-files"
_OURS = re.compile(r"(figures|tables)/[a-z0-9][a-z0-9._-]*\.(png|pdf|csv|tex)")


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


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Only files that the manifest lists are ever deleted, so whatever else users keep in these folders is safe."""
    earlier = _listed(folder)
    for subfolder in (folder / "figures", folder / "tables"):
        if subfolder.exists() and not subfolder.is_dir():
            raise InputError(f"{subfolder} is a file, but the report needs a folder of that name. Move the file away.")
        subfolder.mkdir(exist_ok=True)
    # Listed before they are written, so that an interrupted build leaves no file unaccounted for.
    _list(folder, earlier | files.keys())
    for name, content in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    _list(folder, files)


def _listed(folder: Path) -> set[str]:
    manifest = folder / _MANIFEST
    lines = manifest.read_text(encoding="utf-8", errors="replace").splitlines() if manifest.is_file() else []
    return set(filter(_OURS.fullmatch, lines))


def _list(folder: Path, names: Iterable[str]) -> None:
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
