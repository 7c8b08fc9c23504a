"""This section opens the page with what a reader must be warned of, and what the study found."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import geometric_mean

import numpy as np

from fsparity.reporting.document import Finding, Findings, Section, Text
from fsparity.study.analysis.claims.verdicts import ClaimVerdict
from fsparity.study.analysis.experiments import Analysis, Experiment, by_family
from fsparity.study.analysis.published.values import reproductions
from fsparity.study.analysis.speedups import speedups
from fsparity.study.analysis.standings import field_of, standings, with_ties
from fsparity.study.records import StudyRecord
from fsparity.study.report.sections.experiment import experiment_anchor
from fsparity.study.report.sections.papers import tally
from fsparity.study.report.wording import (
    BY,
    NO_PARITY_CLAIM,
    contender_label,
    duration,
    has_parity_claim,
    plural,
    significant,
)


def findings_section(analysis: Analysis, weights: Mapping[str, float], verdicts: Sequence[ClaimVerdict]) -> Section:
    overall = [_parity(analysis.study), *_speed(analysis), *_papers(analysis, verdicts), _fits(analysis)]
    leaders = [finding for experiment in analysis.experiments for finding in _leader(experiment, weights)]
    return Section("findings", "Findings", [*_warnings(analysis), Findings(overall), Findings(leaders)])


def _warnings(analysis: Analysis) -> Iterator[Text]:
    study = analysis.study
    if study.parity_skipped:
        yield Text("The parity gate was skipped, so these selections were not checked against the originals.", "bad")
    if waiting := sum(r.n_planned - r.n_finished - r.failures.total() for r in analysis.results):
        yield Text(f"Unfinished study. Fits yet to run: {waiting:,}. The same command resumes it.", "caution")
    if len(analysis.hardware) > 1:
        kinds = "; ".join(
            f"{processor}, {cores} cores, {system}" for processor, cores, system in sorted(analysis.hardware)
        )
        yield Text(f"These times mix unlike machines, so they may not be comparable: {kinds}.", "caution")
    if replayed := dict.fromkeys(gate.method for gate in study.parity if gate.mode == "replayed"):
        yield Text(
            f"Parity was replayed from recorded outputs, with no tool running, for {', '.join(replayed)}.", "caution"
        )
    if unclaimed := dict.fromkeys(r.setting for r in analysis.results if not has_parity_claim(r.series.setting)):
        yield Text(f"Native only, with {NO_PARITY_CLAIM}: {', '.join(unclaimed)}.", "caution")
    if caution := analysis.protocol.notes.caution:
        yield Text(caution, "caution")
    yield from (Text(note, "caution") for note in study.notes)


def _parity(study: StudyRecord) -> Finding:
    mismatches = len(study.grid_mismatches) + sum(len(gate.mismatches) for gate in study.parity)
    in_gate = sum(gate.examples for gate in study.parity)
    on_grid = f" and {study.pairs_compared:,} on the timed grid" if study.pairs_compared else ""
    details = [f"{plural(in_gate, 'comparison')} in the gate{on_grid}."]
    if unverified := dict.fromkeys(gate.method for gate in study.parity if gate.mode == "unverified"):
        details.append(f"Unverified: {', '.join(unverified)}.")
    if mismatches or not all(gate.passed for gate in study.parity):
        headline = plural(mismatches, "mismatch") if mismatches else "Gate failed"
        return Finding("Parity", headline, details, "parity", "bad")
    if not in_gate + study.pairs_compared:
        return Finding("Parity", "Not checked", details, "parity", "caution")
    whole = not study.parity_skipped and all(gate.mode == "live" for gate in study.parity)
    return Finding("Parity", "No mismatch", details, "parity", "good" if whole else "caution")


def _speed(analysis: Analysis) -> Iterator[Finding]:
    if found := [speedup for speedup in speedups(analysis.results) if speedup.tool.series.evidence == "original"]:
        found.sort(key=lambda speedup: speedup.in_largest_cell)
        mean = geometric_mean(speedup.in_largest_cell for speedup in found)
        low, high = (
            f"{significant(end.in_largest_cell)}{BY} ({end.tool.setting}, {end.tool.dataset})"
            for end in (found[0], found[-1])
        )
        details = ["Native against the original code: the geometric mean over the largest cells."]
        details += [f"From {low} to {high}."] if len(found) > 1 else []
        yield Finding("Speed", f"{significant(mean)}{BY} as fast", details, "speed", "good" if mean >= 1 else "bad")


def _papers(analysis: Analysis, verdicts: Sequence[ClaimVerdict]) -> Iterator[Finding]:
    if any(verdict.outcome != "not tested" for verdict in verdicts):
        detail = "Each is decided from these results by a stated rule."
        yield Finding("The papers' claims", tally(verdicts), [detail], "claims")
    rows = {row.result: row for row in reproductions(analysis) if row.result.complete}.values()
    if near := [row.is_near("VuEr" if row.year == 2018 else "VuFs") for row in rows]:
        detail = f"Volumes under error or F-score, against the published ones; protocol {analysis.protocol.label}."
        yield Finding("Beside the papers", f"{sum(near)} of {len(near)} within 10%", [detail], "published")


def _fits(analysis: Analysis) -> Finding:
    planned, finished = sum(r.n_planned for r in analysis.results), sum(r.n_finished for r in analysis.results)
    failed = sum(result.failures.total() for result in analysis.results)
    settings, datasets = {r.setting for r in analysis.results}, {r.dataset for r in analysis.results}
    details = [
        f"{plural(len(settings), 'method')} on {plural(len(datasets), 'data set')}.",
        f"Failed or skipped: {failed:,}." if failed else "None failed.",
    ]
    anchor = "run" if analysis.study.machines or failed else "glossary"
    if finished == planned > 0:
        return Finding("Fits", f"All {planned:,} finished", details, anchor, "good")
    return Finding("Fits", f"{finished:,} of {planned:,} finished", details, anchor, "bad" if failed else "caution")


def _leader(experiment: Experiment, weights: Mapping[str, float]) -> Iterator[Finding]:
    field = field_of(experiment.contenders)
    if field is None or not (ranked := standings(field, weights)):
        return
    first = [standing.series.setting.id for standing in ranked if standing.place == 1]
    times = with_ties(np.array([standing.levels["time"] for standing in ranked]))
    fastest = [contender_label(each.series) for each, time in zip(ranked, times, strict=True) if time == times.min()]
    tie = ", tied to the millisecond," if len(fastest) > 1 else ","
    details = [
        *_lowest_errors(experiment),
        f"Fastest: {', '.join(fastest)}{tie} {duration(times.min())} a fit.",
        f"Pareto front: {', '.join(s.series.setting.id for s in ranked if s.on_front)}.",
        *([f"Not counted: {', '.join(field.left_out)}."] if field.left_out else []),
    ]
    headline = f"{first[0]} leads the fused ranking"
    if len(first) > 1:
        headline = f"{', '.join(first[:-1])} and {first[-1]} tie at the top of the fused ranking"
    yield Finding(f"Experiment {experiment.name}", headline, details, experiment_anchor(experiment))


def _lowest_errors(experiment: Experiment) -> Iterator[str]:
    """Name the lowest error in each family, since the errors of rankings and of subsets are different measures."""
    for family, members in by_family(experiment.contenders).items():
        field = field_of(members)
        if field is None or len(field.settings) < 2:
            continue
        errors = field.level("error").mean(axis=0)
        if best := [setting for setting, error in zip(field.settings, errors, strict=True) if error == errors.min()]:
            yield f"Lowest mean error of the {family.lower()}: {', '.join(best)}, {errors.min():.3f}."
