"""Set finished studies beside the published tables, and write the results of docs/reproduction.md.

    python benchmarks/reproduction.py DIR... [--update docs/reproduction.md]

`make reproduction` runs the studies too. Give folders of paper-2018 and paper-2012 under as-published, with any seeds,
and of paper-times. The values and their figure go beside the page.
"""

import argparse
import csv
import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullLocator

from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import FsparityError, InputError
from fsparity.reporting.canvas import BLUE, GREY, RED, Margins, panels, render
from fsparity.study.analysis.claims.verdicts import judge_claims
from fsparity.study.analysis.experiments import Analysis, analyse
from fsparity.study.analysis.published.values import TOLERANCE, Reproduction, reproductions, timed_on_tools
from fsparity.study.protocols.editions import find_protocol
from fsparity.study.report.wording import stated_cost
from fsparity.study.store import open_results

COMPARED = {2018: ("VuEr", "VuDi"), 2012: ("VuFs", "VuJi")}
GROUPS = {
    "Filters, classic sets (Tables 3, 4)": (3, 4),
    "Filters, SD1-3 (6, 7)": (6, 7),
    "Wrappers (9)": (9,),
    "Embedded methods (11 to 13)": (11, 12, 13),
    "Real data (14 to 17)": (14, 15, 16, 17),
}


class Volume(NamedTuple):
    year: int
    table: int
    method: str
    dataset: str
    name: str

    @property
    def is_fitted(self) -> bool:
        """Return whether the published number, or another in its row, may have helped to choose a reading."""
        is_distance = self.name == "VuDi"
        if self.year == 2012 or self.table in (6, 7) or self.table >= 14:
            return True
        if self.table > 7:
            return is_distance
        if self.method == "mrmr":
            return is_distance if self.dataset in ("xor", "parity") else not is_distance and self.dataset != "corral"
        return is_distance if self.method == "relieff" else self.method not in ("fcbf", "interact")


Volumes = dict[Volume, dict[int, Reproduction]]
"""This maps each volume to its reproduction under each seed."""


def load(folders: Iterable[Path]) -> dict[int, Analysis]:
    """Merge all the folders of each seed into one analysis."""
    merged: dict[int, Analysis] = {}
    for folder in folders:
        with open_results(folder) as store:
            analysis = analyse(store.study, store.fits)
        if analysis.protocol != (wanted := find_protocol("as-published")):
            raise InputError(f"{folder} follows {analysis.protocol.label}. Give studies under {wanted.label}.")
        earlier = merged.get(analysis.study.seed)
        results = [*(earlier.results if earlier else ()), *analysis.results]
        merged[analysis.study.seed] = replace(analysis, results=results)
    return dict(sorted(merged.items()))


def compared_volumes(analyses: dict[int, Analysis]) -> Volumes:
    volumes: Volumes = {}
    for seed, analysis in analyses.items():
        for row in (row for row in reproductions(analysis) if row.result.complete):
            for name in COMPARED[row.year]:
                volume = Volume(row.year, row.table, row.result.series.setting.method, row.result.dataset, name)
                volumes.setdefault(volume, {})[seed] = row
    if not volumes:
        raise InputError("These folders hold no finished experiment of the papers. Run paper-2018 or paper-2012.")
    return volumes


def counts_table(volumes: Volumes, seeds: Sequence[int]) -> str:
    of_2018 = [volume for volume in volumes if volume.year == 2018]
    groups = {title: [each for each in of_2018 if each.table in tables] for title, tables in GROUPS.items()} | {
        "**All of 2018**": of_2018,
        "Of those, fitted": [each for each in of_2018 if each.is_fitted],
        "Of those, predicted": [each for each in of_2018 if not each.is_fitted],
        "The 2012 paper, fitted": [each for each in volumes if each.year == 2012],
    }

    def hits(members: Sequence[Volume], among: Sequence[int]) -> int:
        return sum(all(s in volumes[v] and volumes[v][s].is_near(v.name) for s in among) for v in members)

    columns = {f"Seed {seed}": [seed] for seed in seeds} | ({"Every seed": [*seeds]} if len(seeds) > 1 else {})
    lines = [
        [title, len(members), *(hits(members, among) for among in columns.values())]
        for title, members in groups.items()
        if members
    ]
    return _table(["Within 10%", "Of", *columns], lines)


def claims_table(analysis: Analysis) -> str:
    lines = [
        [each.number, each.claim, each.outcome + f" ({each.parts_held} parts held)" * (each.outcome != "held")]
        for each in judge_claims(analysis)
    ]
    return _table(["#", "Claim", "Outcome"], lines)


def exponents_table(analysis: Analysis) -> str:
    """Tabulate each method's exponents: in n from the grid with the most rows, and in m from the widest grid."""
    timed = [result for results in timed_on_tools(analysis) for result in results if result.complete]
    lines = []
    for method in dict.fromkeys(result.series.setting.method for result in timed):
        own = [result for result in timed if result.series.setting.method == method]
        exponents = []
        for axis in range(2):
            fitted = [result for result in own if not math.isnan(result.exponents[axis])]
            reach = max((max(result.grid[1 - axis]) for result in fitted), default=0)
            widest = [result.exponents[axis] for result in fitted if max(result.grid[1 - axis]) == reach]
            exponents.append(f"{fmean(widest):.1f}, to {reach:,}" if widest else "")
        code = "original" if own[0].series.evidence == "original" else "ours"
        lines.append([method, code, stated_cost(own[0].series.setting), *exponents])
    return _table(["Method", "Code", "Stated cost", "Exponent of n", "Exponent of m"], lines)


def _table(headers: Sequence[str], lines: Sequence[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in [headers, ["---"] * len(headers), *lines])


def write_values(volumes: Volumes, seeds: Sequence[int], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        by_seed = [f"seed_{seed}" for seed in seeds]
        writer.writerow([*Volume._fields[:-1], "volume", "kind", "published", *by_seed, "seeds_within_10_percent"])
        for volume, rows in volumes.items():
            ours = [f"{rows[seed].result.scalars[volume.name]:.2f}" if seed in rows else "" for seed in seeds]
            published, kind = next(iter(rows.values())).published[volume.name], ("predicted", "fitted")
            hits = sum(row.is_near(volume.name) for row in rows.values())
            writer.writerow([*volume, kind[volume.is_fitted], f"{published:.2f}", *ours, hits])


def draw(volumes: Volumes) -> Figure:
    figure, both = panels(1, 2, (3.4, 3.4), Margins(left=0.65, across=0.7), xscale="log", yscale="log")
    ends = (0.15, 90.0)
    for axes, name, title in zip(both, COMPARED[2018], ("Error (VuEr)", "Distance (VuDi)"), strict=True):
        low, high = ([end * factor for end in ends] for factor in (1 - TOLERANCE, 1 + TOLERANCE))
        axes.fill_between(ends, low, high, color=GREY, alpha=0.5, linewidth=0, label="within 10%")
        for is_fitted, label, colour, marker in ((True, "fitted", BLUE, "o"), (False, "predicted", RED, "^")):
            chosen = [[*rows.values()] for v, rows in volumes.items() if (v.name, v.is_fitted) == (name, is_fitted)]
            published = [rows[0].published[name] for rows in chosen]
            ours = [[row.result.scalars[name] for row in rows] for rows in chosen]
            axes.vlines(published, [*map(min, ours)], [*map(max, ours)], colour, linewidth=0.7)
            axes.plot(published, [*map(fmean, ours)], marker, color=colour, mfc="none", mew=0.8, label=label)
        axes.set(title=title, xlabel="Published", ylabel="Reproduced", xlim=ends, ylim=ends)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set(ticks=(0.3, 1, 3, 10, 30), minor_locator=NullLocator(), major_formatter=FormatStrFormatter("%g"))
    both[0].legend(loc="upper left")
    return figure


def update(page: Path, tables: dict[str, str]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, table in tables.items():
        if not (place := re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)):
            raise InputError(f"{page} has no place for a table. Add the lines <!-- {name} --> and <!-- end -->.")
        text = text[: place.start(1)] + table + text[place.end(1) :]
    with replacing(page) as scratch:
        scratch.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="replace this page's tables, values and figure")
    arguments = parser.parse_args()
    try:
        analyses = load(arguments.folders)
        volumes, first = compared_volumes(analyses), next(iter(analyses.values()))
        tables = {
            "counts": counts_table(volumes, [*analyses]),
            "claims": claims_table(first),
            "exponents": exponents_table(first),
        }
        print(*tables.values(), sep="\n")
        if page := arguments.update:
            update(page, tables)
            write_values(volumes, [*analyses], page.with_suffix(".csv"))
            page.with_suffix(".png").write_bytes(render(lambda: draw(volumes))["png"])
    except (FsparityError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
