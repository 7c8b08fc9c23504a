"""Decides every claim from a study's results."""

from dataclasses import dataclass
from typing import Literal

from fsparity.study.analysis.claims.checklist import CLAIMS
from fsparity.study.analysis.claims.evidence import Evidence, UntestedError
from fsparity.study.analysis.claims.rules import Rule
from fsparity.study.analysis.experiments import Analysis
from fsparity.study.analysis.published.values import paper_results

Outcome = Literal["held", "failed", "not tested"]


@dataclass(frozen=True)
class Check:
    rule: str
    outcome: Outcome
    evidence: str


@dataclass(frozen=True)
class ClaimVerdict:
    number: int
    claim: str
    checks: list[Check]

    @property
    def outcome(self) -> Outcome:
        """One failed part fails the claim, and it holds only if every part was tested."""
        outcomes = {check.outcome for check in self.checks}
        return "failed" if "failed" in outcomes else "not tested" if "not tested" in outcomes else "held"

    @property
    def parts_held(self) -> str:
        return f"{sum(check.outcome == 'held' for check in self.checks)} of {len(self.checks)}"


def judge_claims(analysis: Analysis) -> list[ClaimVerdict]:
    evidence = Evidence(paper_results(analysis))
    return [
        ClaimVerdict(number, claim, [_check(rule, evidence) for rule in rules])
        for number, (claim, rules) in enumerate(CLAIMS.items(), start=1)
    ]


def _check(rule: Rule, evidence: Evidence) -> Check:
    try:
        holds, figures = rule.test(evidence)
    except UntestedError as missing:
        return Check(rule.text, "not tested", str(missing))
    return Check(rule.text, "held" if holds else "failed", figures)
