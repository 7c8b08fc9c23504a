"""Our INTERACT and mRMR reproduce every recorded output of the authors' code."""

import json
from pathlib import Path

import pytest
from bridge_kit import fit, make_table


def cases(name):
    recorded = json.loads((Path(__file__).parents[1] / "recorded" / f"{name}.json").read_text())
    return [pytest.param(case, id=case["name"]) for case in recorded["cases"]]


@pytest.mark.parametrize("case", cases("interact"))
def test_interact_in_java(case):
    table = make_table(case["X"], case["y"], case["parameters"]["categorical"])
    selection = fit(table, "interact", threshold=case["parameters"]["threshold"])
    assert selection.order.tolist() == case["expected"]
    assert selection.subset.tolist() == sorted(case["expected"])


@pytest.mark.parametrize("case", cases("mrmr"))
def test_mrmr_in_octave(case):
    k, scheme = case["parameters"]["k"], case["parameters"]["scheme"]
    selection = fit(make_table(case["X"], case["y"]), "mrmr", n_features_to_select=k, scheme=scheme)
    assert selection.ranking.tolist() == case["expected"]
