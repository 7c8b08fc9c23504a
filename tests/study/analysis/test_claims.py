import re
from dataclasses import replace

import numpy as np
import pytest
from handmade import fits, paper_series, series, study

from fsparity.study.analysis.claims.checklist import CLAIMS
from fsparity.study.analysis.claims.verdicts import judge_claims
from fsparity.study.analysis.experiments import analyse
from fsparity.study.analysis.published.values import paper_results, published_rows, reproductions
from fsparity.study.plan.planner import make_plan

PAPER = paper_series(repetitions=2)


def judged(chosen, read_fits):
    return {verdict.number: verdict for verdict in judge_claims(analyse(study(*chosen), read_fits))}


def classic(*methods):
    return [one for one in PAPER if one.experiment == "classic" and one.setting.id in methods]


def test_the_whole_study_on_the_tools_tests_every_rule_and_meets_every_published_row():
    analysis = analyse(study(*(replace(one, backend="weka") for one in PAPER)), fits)
    verdicts = judge_claims(analysis)
    assert [verdict.number for verdict in verdicts] == list(range(1, 19))
    assert [check for verdict in verdicts for check in verdict.checks if check.outcome == "not tested"] == []
    assert len(reproductions(analysis)) == len(published_rows(2018)) + len(published_rows(2012))


def planned(plan):
    records = [
        series(
            one.setting.method,
            one.source.dataset,
            params=one.setting.params,
            backend=one.backend,
            **{name: getattr(one, name) for name in ("experiment", "n_features", "n_samples", "repetitions")},
            pseudo_relevant=(0, 1),
        )
        for one in plan.series
    ]
    return study(*records, protocol=plan.protocol.name, edition=plan.protocol.edition)


@pytest.mark.parametrize("protocol", ["default", "as-published"])
@pytest.mark.parametrize("preset", ["paper-2018", "paper-2012"])
def test_every_series_of_the_presets_is_recognised_as_the_papers(preset, protocol):
    record = planned(make_plan(preset, protocol=protocol))
    assert len(paper_results(analyse(record, lambda _: []))) == len(record.series) > 0


def decided(record):
    verdicts = judge_claims(analyse(record, fits))
    return [check.outcome != "not tested" for verdict in verdicts for check in verdict.checks]


def test_native_times_decide_nothing_and_the_reduced_grids_decide_only_time():
    about_time = [rule.is_about_time for rules in CLAIMS.values() for rule in rules]
    assert all(rule.is_about_time for rules in CLAIMS.values() for rule in rules if re.search("Tt|time", rule.text))
    assert decided(study(*PAPER)) == [not each for each in about_time]
    assert decided(planned(make_plan("paper-times"))) == about_time


def test_a_time_is_the_tools_where_both_ran_and_a_second_implementation_is_named():
    def read_fits(one):
        return fits(one, seconds=lambda m, n: 1e-9 * n ** (1 if one.backend == "native" else 2))

    native = classic("relieff")
    ours = [replace(one, backend="octave", evidence="recorded") for one in native]
    check = judged(native + ours, read_fits)[7].checks[0]
    assert (check.outcome, check.evidence) == ("held", "relieff 2; relieff: our code, not the authors'")


@pytest.mark.parametrize(("best", "outcome"), [("relieff", "held"), ("mrmr", "failed")])
def test_the_verdict_follows_the_results(best, outcome):
    def read_fits(one):
        return fits(one, lambda m, *_: np.arange(m)[:: 1 if one.setting.id == best else -1])

    verdict = judged(classic("chi2", "infogain", "relieff", "mrmr"), read_fits)[2]
    assert verdict.outcome == outcome
    assert verdict.checks[1].evidence.startswith(f"{best} 0, ")


def test_a_claim_with_an_untested_part_does_not_hold():
    verdict = judged(classic("relieff"), lambda one: fits(one, lambda m, *_: range(m)))[2]
    assert (verdict.outcome, verdict.parts_held) == ("not tested", "1 of 2")


def test_holes_other_grids_and_other_parameters_test_nothing():
    corral = classic("consistency")[0]
    assert judged([corral], fits)[9].outcome != "not tested"
    assert judged([corral], lambda one: fits(one)[1:])[9].outcome == "not tested"
    assert judged([replace(corral, n_samples=(8, 16))], fits)[9].outcome == "not tested"
    greedy = replace(corral, setting=replace(corral.setting, params={"search": "greedy"}))
    assert judged([greedy], fits)[9].outcome == "not tested"
