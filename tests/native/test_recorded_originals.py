"""Native INTERACT and mRMR against outputs of their authors' own code."""

import json
from pathlib import Path

import numpy as np
import pytest
from literal import select


def recorded(name):
    cases = json.loads((Path(__file__).parents[1] / "recorded" / f"{name}.json").read_text())["cases"]
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])


@recorded("interact")
def test_interact(case):
    result = select(np.array(case["X"], float), case["y"], "interact", **case["parameters"])
    assert result.order.tolist() == case["expected"]


@recorded("mrmr")
def test_mrmr(case):
    k, scheme = case["parameters"]["k"], case["parameters"]["scheme"]
    result = select(np.array(case["X"], float), case["y"], "mrmr", n_features_to_select=k, scheme=scheme)
    assert result.ranking.tolist() == case["expected"]
