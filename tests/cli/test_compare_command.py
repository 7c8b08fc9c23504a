import json

import pytest
from click.testing import CliRunner

from fsparity.cli.main import app


@pytest.fixture
def compare(tmp_path):
    rows = "".join(f"{('yes', 'no')[at % 2]},{at % 3}.5,{'uv'[at % 2]},{at % 5 or '?'}\n" for at in range(40))
    (tmp_path / "data.csv").write_text(f"label,noise,signal,gaps\n{rows}")
    start = [
        "compare",
        str(tmp_path / "data.csv"),
        "--target",
        "label",
        "--method",
        "infogain",
        "--method",
        "cfs",
        "--folds",
        "3",
    ]
    return lambda *words: CliRunner().invoke(app, [*start, *words], catch_exceptions=False)


def test_json(compare):
    advice = json.loads(compare("--budget", "600", "--json").stdout)
    found = [(one["method"], one["error"], one["n_selected"], one["n_samples"]) for one in advice["methods"]]
    assert found == [("infogain", 0, 1, 40), ("cfs", 0, 1, 40)]
    assert (advice["recommended"], advice["majority_error"]) == ("infogain", 0.5)
    assert (advice["selected"], advice["score"], advice["scoring"]) == (["signal"], 1, "balanced_accuracy")


def test_table(compare):
    result = compare("--budget", "600")
    assert result.exit_code == 0
    assert "predicted, full table" in result.stdout
    assert "Recommended: infogain. " in result.stdout


def test_a_budget_in_which_nothing_fits(compare):
    result = compare("--budget", "1e-9")
    assert result.exit_code == 1
    assert result.stdout.count("did not fit in the budget") == 2
    assert "Raise the budget" in result.stdout
