"""These sections compare our results with the papers' tables and claims."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from fsparity.reporting.document import Block, Cell, Disclosure, Heading, Picture, Section, Sheet, Tabs, Text, Tone
from fsparity.study.analysis.claims.verdicts import ClaimVerdict, Decision
from fsparity.study.analysis.experiments import Analysis
from fsparity.study.analysis.published.values import (
    CITATIONS,
    SCALARS,
    Reproduction,
    paper_results,
    reproductions,
    timed_on_tools,
)
from fsparity.study.report.figures.curves import distances_against_rows
from fsparity.study.report.wording import contender_label, count, scalar_cell

_TONES: dict[Decision, Tone] = {"held": "good", "failed": "bad", "not tested": "quiet"}
_COMPARED_VOLUMES = ("VuEr", "VuDi", "VuFs", "VuJi")


def published_section(analysis: Analysis) -> Section:
    by_table: dict[tuple[int, int], list[Reproduction]] = {}
    for row in reproductions(analysis):
        by_table.setdefault((row.year, row.table), []).append(row)
    blocks: list[Block] = []
    if by_table:
        blocks = [
            Text(analysis.protocol.notes.beside_the_papers),
            Text("Published times come from another machine and other code: compare their shape only."),
            Tabs({_tab_title(*table): [_table_sheet(rows)] for table, rows in by_table.items()}),
        ]
    return Section("published", "Beside the papers", [*blocks, *_relieff_figure(analysis)])


def claims_section(analysis: Analysis, verdicts: Sequence[ClaimVerdict]) -> Section:
    has_evidence = paper_results(analysis) or any(timed_on_tools(analysis))
    if analysis.study.preset is None and not has_evidence:
        return Section("claims", "", [])
    introduction = (
        f"{tally(verdicts)}. A claim fails if one of its parts does, and holds only if all were tested. The papers "
        "give no thresholds, so the rules are ours; open a claim to see them. Their figures are means over the data "
        "sets named. The papers timed Weka and MATLAB, so only the original tools' times decide a part about time."
    )
    blocks: list[Block] = [Text(introduction)]
    if not has_evidence:
        text = (
            "This study runs none of the papers' experiments on their grids, so it tests no claim, and its volumes "
            "cannot be set beside the published ones. The presets paper-2018 and paper-2012 do both."
        )
        blocks = [Text(text)]
    return Section("claims", "The papers' claims", [*blocks, *map(_claim, verdicts), _all_claims(verdicts)])


def tally(verdicts: Sequence[ClaimVerdict]) -> str:
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    return ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in _TONES)


def _claim(verdict: ClaimVerdict) -> Disclosure:
    rows: list[list[Cell | str]] = [[check.rule, _badge(check.outcome), check.evidence] for check in verdict.checks]
    sheet = Sheet(None, f"Parts that held: {verdict.parts_held}.", ["Rule", "Decision", "Evidence"], rows)
    in_part = f" ({verdict.parts_held} parts held)" if verdict.outcome == "failed" and len(rows) > 1 else ""
    return Disclosure(_badge(verdict.outcome), f"{verdict.number}. {verdict.claim}{in_part}", [sheet])


def _all_claims(verdicts: Sequence[ClaimVerdict]) -> Disclosure:
    rows: list[list[Cell | str]] = [
        [count(verdict.number), _badge(verdict.outcome), check.rule, _badge(check.outcome), check.evidence]
        for verdict in verdicts
        for check in verdict.checks
    ]
    sheet = Sheet("claims", "Every rule of every claim.", ["Claim", "Verdict", "Rule", "Decision", "Evidence"], rows)
    return Disclosure(Cell("all"), "The same in one table", [sheet])


def _badge(outcome: Decision) -> Cell:
    return Cell(outcome, tone=_TONES[outcome])


def _tab_title(year: int, table: int) -> str:
    return f"Table {table}" if year == 2018 else f"{year} paper"


def _table_sheet(reproduced: Sequence[Reproduction]) -> Sheet:
    year, table = reproduced[0].year, reproduced[0].table
    rows: list[list[Cell | str]] = []
    for row in reproduced:
        naming = [contender_label(row.result.series), row.result.dataset]
        near = {name for name in _COMPARED_VOLUMES if name in row.published and row.is_near(name)}
        ours = [scalar_cell(name, row.result.scalars[name], "good" if name in near else "") for name in SCALARS[year]]
        rows.append([*naming, "ours" if row.result.complete else "ours, unfinished", *ours])
        published = [scalar_cell(name, value, "quiet") for name, value in row.published.items()]
        rows.append(
            [
                *(Cell(text, tone="quiet") for text in (row.result.series.setting.method, naming[1], "published")),
                *published,
            ]
        )
    caption = f"Table {table} of {CITATIONS[year]}. Volumes within 10% of the published ones are blue and bold."
    return Sheet(f"published-{year}_table-{table}", caption, ["Method", "Data set", "Source", *SCALARS[year]], rows)


def _relieff_figure(analysis: Analysis) -> list[Block]:
    results = [
        result
        for result in paper_results(analysis)
        if result.series.setting.method == "relieff" and result.series.experiment in ("classic", "redundancy")
    ]
    caption = "ReliefF's distances on large samples: the classic sets at m = 128, and the redundancy sets, dashed."
    picture = Picture("relieff-distances", caption, partial(distances_against_rows, results))
    return [Heading("ReliefF on large samples"), picture] if results else []
