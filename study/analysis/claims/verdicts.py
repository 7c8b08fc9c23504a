"""This module decides every claim from a study's results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fsparity.study.analysis.claims.checklist import CLAIMS
from fsparity.study.analysis.claims.evidence import Evidence, UntestedError
from fsparity.study.analysis.claims.rules import Rule
from fsparity.study.analysis.experiments import Analysis
from fsparity.study.analysis.published.values import REDUCED, paper_results, timed_on_tools
from fsparity.study.analysis.series import SeriesResult

Decision = Literal["held", "failed", "not tested"]


@dataclass(frozen=True)
class Check:
    rule: str
    outcome: Decision
    evidence: str


@dataclass(frozen=True)
class ClaimVerdict:
    number: int
    claim: str
    checks: list[Check]

    @property
    def outcome(self) -> Decision:
        """Return the verdict. One failed part fails the claim, and the claim holds only if every part was tested."""
        outcomes = {check.outcome for check in self.checks}
        return "failed" if "failed" in outcomes else "not tested" if "not tested" in outcomes else "held"

    @property
    def parts_held(self) -> str:
        return f"{sum(check.outcome == 'held' for check in self.checks)} of {len(self.checks)}"


def judge_claims(analysis: Analysis) -> list[ClaimVerdict]:
    """Decide every claim. The papers timed Weka and MATLAB, so native times decide nothing."""
    results, timed = paper_results(analysis), timed_on_tools(analysis)
    return [
        ClaimVerdict(
            number, claim, [_timed(r, timed) if r.is_about_time else _check(r, Evidence(results)) for r in rules]
        )
        for number, (claim, rules) in enumerate(CLAIMS.items(), start=1)
    ]


def _check(rule: Rule, evidence: Evidence) -> Check:
    try:
        holds, figures = rule.test(evidence)
    except UntestedError as missing:
        return Check(rule.text, "not tested", str(missing))
    return Check(rule.text, "held" if holds else "failed", figures)


def _timed(rule: Rule, by_grid: Sequence[Sequence[SeriesResult]]) -> Check:
    for evidence in map(Evidence, by_grid):
        check, used = _check(rule, evidence), evidence.used
        is_reduced = any(result.series.experiment.endswith(REDUCED) for result in used)
        if check.outcome != "not tested":
            ours = ", ".join(dict.fromkeys(each.setting for each in used if each.series.evidence != "original"))
            notes = ["on a reduced grid"] * is_reduced + [f"{ours}: our code, not the authors'"] * bool(ours)
            return Check(check.rule, check.outcome, "; ".join([check.evidence, *notes]))
    return Check(rule.text, "not tested", "it needs the original tools' times, as from the preset paper-times")
