import csv

import pytest
from click.testing import CliRunner
from studies import run

from fsparity import InputError
from fsparity.cli.main import app


def report(*words):
    return CliRunner().invoke(app, ["report", *map(str, words)], catch_exceptions=False)


def test_rebuilds_from_the_store_alone_with_the_users_weights(tmp_path):
    run(tmp_path)
    result = report(tmp_path, "--weight", "error=2", "--weight", "distance=0", "--weight", "time=0")
    assert (result.exit_code, result.stdout.strip()) == (0, str(tmp_path / "report.html"))
    with next(tmp_path.glob("tables/*_ranking.csv")).open(encoding="utf-8") as file:
        ranking = list(csv.DictReader(file))
    assert [row["Fused rank"] for row in ranking] == [row["Error rank"] for row in ranking] == ["1", "2"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "results.sqlite|study"),
        (["--weight", "error"], "like --weight error=2"),
        (["--weight", "eror=2"], "Did you mean 'error'"),
        (["--weight", "time=-1"], "0 or more"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        report(tmp_path, *words)
    assert list(tmp_path.iterdir()) == []
