"""Sets finished studies beside the published tables, as the Markdown of docs/reproduction.md.

    python benchmarks/reproduction.py DIR... [--update docs/reproduction.md]

Give the folders of paper-2018 and paper-2012 (or of their parts) under either protocol, in any order.
"""

import argparse
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from fsparity.core.atomic import replacing
from fsparity.core.errors import FsparityError, InputError
from fsparity.study.analysis.claims.verdicts import judge_claims
from fsparity.study.analysis.experiments import Analysis, analyse
from fsparity.study.analysis.published.values import Reproduction, reproductions
from fsparity.study.report.wording import NO_VALUE, scalar_cell
from fsparity.study.store import open_results

START, END = "<!-- results: start -->", "<!-- results: end -->"
PROTOCOLS = ("as-published", "default")
COMPARED = {2018: ("VuEr", "VuDi"), 2012: ("VuFs", "VuJi")}
KEY_METHODS = ("infogain", "cfs", "consistency")

Key = tuple[int, int, str, str]
Rows = dict[str, dict[Key, Reproduction]]


def load(folders: Iterable[Path]) -> dict[str, Analysis]:
    """All the folders of one protocol as one analysis."""
    merged: dict[str, Analysis] = {}
    for folder in folders:
        with open_results(folder) as store:
            analysis = analyse(store.study, store.fits)
        earlier = merged.get(analysis.study.protocol)
        results = [*(earlier.results if earlier else ()), *analysis.results]
        merged[analysis.study.protocol] = replace(analysis, results=results)
    return {protocol: merged[protocol] for protocol in PROTOCOLS if protocol in merged}


def markdown(analyses: dict[str, Analysis]) -> str:
    rows: Rows = {
        protocol: {
            (row.year, row.table, row.result.series.setting.method, row.result.dataset): row
            for row in reproductions(analysis)
            if row.result.complete
        }
        for protocol, analysis in analyses.items()
    }
    if not any(rows.values()):
        raise InputError("These folders hold no finished experiment of the papers. Run paper-2018 or paper-2012.")
    return "\n\n".join([*_overview(rows), *_claims(analyses), *_published_tables(rows)])


def _overview(rows: Rows) -> list[str]:
    def near(protocol: str, tables: Sequence[tuple[int, int]], methods: Sequence[str], volume: int) -> str:
        chosen = [row for key, row in rows[protocol].items() if key[:2] in tables and key[2] in methods]
        return f"{sum(row.is_near(COMPARED[row.year][volume]) for row in chosen)} of {len(chosen)}"

    headers = [f"{volume}, {protocol}" for volume in ("Error", "Distance") for protocol in rows]
    lines = [
        [f"{year}, Table {table}", method, *(near(p, [(year, table)], [method], v) for v in range(2) for p in rows)]
        for year, table, method in dict.fromkeys(key[:3] for key in _keys(rows))
    ]
    counts = ", ".join(f"{near(p, [(2018, 3), (2018, 4)], KEY_METHODS, 0)} cases under `{p}`" for p in rows)
    return [
        "### Volumes within 10% of the published ones",
        f"For {', '.join(KEY_METHODS)} on the classic sets, VuEr is within 10% in {counts}.",
        _table(["Published in", "Method", *headers], lines),
    ]


def _claims(analyses: dict[str, Analysis]) -> list[str]:
    lines = [
        [
            str(verdicts[0].number),
            verdicts[0].claim,
            *(v.outcome + (f" ({v.parts_held} parts held)" if v.outcome != "held" else "") for v in verdicts),
        ]
        for verdicts in zip(*map(judge_claims, analyses.values()), strict=True)
    ]
    return ["### Claims", _table(["#", "Claim", *analyses], lines)]


def _published_tables(rows: Rows) -> list[str]:
    parts = ["### Values", "Bold values are within 10% of the published one."]
    for (year, table), keys in groupby(_keys(rows), lambda key: key[:2]):
        headers = [header for name in COMPARED[year] for header in (f"{name}, paper", *rows)]
        lines = [[*key[2:], *(text for name in COMPARED[year] for text in _values(rows, key, name))] for key in keys]
        parts += [f"#### {year}, Table {table}", _table(["Method", "Data set", *headers], lines)]
    return parts


def _keys(rows: Rows) -> list[Key]:
    return sorted(dict.fromkeys(key for found in rows.values() for key in found), key=lambda key: (-key[0], key[1]))


def _values(rows: Rows, key: Key, name: str) -> list[str]:
    found = [by_key.get(key) for by_key in rows.values()]
    texts = [scalar_cell(name, next(row for row in found if row).published[name]).text]
    for row in found:
        if row is None or math.isnan(row.result.scalars[name]):
            texts.append(NO_VALUE)
        else:
            text = scalar_cell(name, row.result.scalars[name]).text
            texts.append(f"**{text}**" if row.is_near(name) else text)
    return texts


def _table(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [headers, ["---"] * len(headers), *lines])


def update(page: Path, text: str) -> None:
    before, start, rest = page.read_text(encoding="utf-8").partition(START)
    _, end, after = rest.partition(END)
    if not (start and end):
        raise InputError(f"{page} has no place for the tables. Add the lines {START} and {END}.")
    with replacing(page) as scratch:
        scratch.write_text(f"{before}{START}\n\n{text}\n\n{END}{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="replace the tables in this page")
    arguments = parser.parse_args()
    try:
        text = markdown(load(arguments.folders))
        if arguments.update:
            update(arguments.update, text)
        else:
            print(text)
    except (FsparityError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
