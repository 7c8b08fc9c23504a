"""These sections show what the results rest on: parity, machines and versions, and the fits that failed."""

from collections import Counter

from fsparity.fitting.provenance import EVIDENCE_MEANING
from fsparity.parity.results import MethodParity
from fsparity.reporting.document import Block, Cell, Heading, Section, Sheet, Text
from fsparity.study.analysis.experiments import Analysis, grouped
from fsparity.study.records import StudyRecord
from fsparity.study.report.wording import BY, NO_PARITY_CLAIM, backend_label, count, parameters_text, plural

_MOST_MISMATCHES_SHOWN = 200


def parity_section(analysis: Analysis) -> Section:
    study = analysis.study
    blocks: list[Block] = [
        Text(
            "Parity means the same subset, or the same whole ranking, from the native method and from its counterpart. "
            "The gate checks it before anything is timed, on generated inputs and on small cells of this study's data."
        )
    ]
    if study.parity_skipped:
        blocks.append(Text("The gate was skipped for some or all settings (--skip-parity).", "bad"))
    if study.parity:
        blocks.append(_gate_sheet(study))
    for note, gates in grouped([gate for gate in study.parity if gate.note], lambda gate: gate.note).items():
        blocks.append(Text(f"{', '.join(dict.fromkeys(gate.method for gate in gates))}: {note}", "quiet"))
    if study.pairs_compared:
        pairs, differing = plural(study.pairs_compared, "pair"), len(study.grid_mismatches)
        blocks.append(
            Text(f"On the timed grid, {pairs} of selections from two backends were compared; {differing:,} differ.")
        )
    if mismatches := _mismatch_rows(study):
        caption = f"Mismatches; at most the first {_MOST_MISMATCHES_SHOWN}."
        headers = ["Method", "Where", "Difference", "Saved input"]
        blocks.append(Sheet("mismatches", caption, headers, mismatches[:_MOST_MISMATCHES_SHOWN]))
    meanings = " ".join(f"“{level}”: {meaning}." for level, meaning in EVIDENCE_MEANING.items() if level != "none")
    blocks.append(Text(f"An evidence level stands beside every time of a tool. {meanings}", "quiet"))
    return Section("parity", "Parity", blocks)


def run_section(analysis: Analysis) -> Section:
    blocks: list[Block] = []
    if machines := analysis.study.machines:
        rows: list[list[Cell | str]] = [
            [
                key,
                m.host,
                m.processor,
                count(m.cores),
                m.system,
                ", ".join(map(" ".join, m.versions.items())),
                m.native_path,
            ]
            for key, m in machines.items()
        ]
        headers = ["Id", "Host", "Processor", "Cores", "System", "Versions", "Native path"]
        blocks.append(Sheet("machines", "The machines; runs.csv names the one that ran each fit.", headers, rows))
    if failures := _failure_rows(analysis):
        headers = ["Experiment", "Method", "Backend", "Data set", "Status", "Fits", "Commonest reason"]
        caption = "Fits without a result. Skipped ones lie beyond a cell that timed out; --retry-failed runs all again."
        blocks += [Heading("Failed fits"), Sheet("failed-fits", caption, headers, failures)]
    return Section("run", "Machines and failures" if failures else "Machines", blocks)


def _gate_sheet(study: StudyRecord) -> Sheet:
    headers = ["Method", "Parameters", "Compared with", "Evidence", "Examples", "Refused", "Mismatches", "Result"]
    rows: list[list[Cell | str]] = [
        [
            gate.method,
            parameters_text(gate.params or {}),
            gate.version if gate.mode != "unverified" else "nothing",
            gate.evidence,
            count(gate.examples),
            count(gate.refusals),
            count(len(gate.mismatches), "bad" if gate.mismatches else ""),
            _gate_result(gate),
        ]
        for gate in study.parity
    ]
    return Sheet("parity", "The gate's comparisons.", headers, rows)


def _gate_result(gate: MethodParity) -> Cell:
    if not gate.passed:
        return Cell("failed", tone="bad")
    if gate.mode == "unverified":
        return Cell(f"unverified: {NO_PARITY_CLAIM}", tone="caution")
    marks = ["replayed from recorded outputs"] if gate.mode == "replayed" else []
    if gate.rounding_ties:
        marks.append(f"{plural(gate.rounding_ties, 'tie')} within rounding")
    return Cell(", ".join(["passed", *marks]), tone="caution" if marks else "good")


def _mismatch_rows(study: StudyRecord) -> list[list[str]]:
    in_gate = [[gate.method, "the gate", m.detail, m.file or ""] for gate in study.parity for m in gate.mismatches]
    return in_gate + [
        [
            m.setting,
            f"{m.dataset}, {m.n_features} {BY} {m.n_samples}, repetition {m.repetition}, {'/'.join(m.backends)}",
            m.detail,
            m.file or "",
        ]
        for m in study.grid_mismatches
    ]


def _failure_rows(analysis: Analysis) -> list[list[Cell | str]]:
    rows: list[list[Cell | str]] = []
    for result in analysis.results:
        series = result.series
        for status in dict.fromkeys(status for status, _ in result.failures):
            reasons = Counter({reason: fits for (found, reason), fits in result.failures.items() if found == status})
            outcome = [Cell(status, tone="bad"), count(reasons.total()), Cell(reasons.most_common(1)[0][0])]
            rows.append([series.experiment, result.setting, backend_label(series), result.dataset, *outcome])
    return rows
