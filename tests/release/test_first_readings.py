"""A store that the first release wrote under as-published, whose readings have changed since."""

import csv
import shutil
from pathlib import Path

import pytest
import released
from studies import query

from fsparity import InputError
from fsparity.study import build_report, diff, estimate_study, run_study


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copytree(Path(__file__).parent / "ab542da" / "as-published", tmp_path / "old"))


def selections(folder):
    return [[fit["selection"].tolist() for fit in series] for series in released.stored(folder)["fits"]]


def summary(folder):
    return list(csv.DictReader((folder / "summary.csv").read_text(encoding="utf-8-sig").splitlines()))


def take_exponents(rows):
    return [float(row.pop(name)) for row in rows for name in ("n_exponent", "m_exponent")]


def test_it_reports_every_figure_as_it_did(old):
    before = summary(old)
    build_report(old)
    after = summary(old)
    # LAPACK fits the exponents, and its last digits depend on the processor.
    assert take_exponents(after) == pytest.approx(take_exponents(before), abs=1e-12)
    assert after == before != []


def test_it_goes_on_under_its_own_readings(old):
    before = selections(old)
    query(old, "DELETE FROM fits WHERE repetition = 1")
    to_run = estimate_study(old / "study.toml", old).to_run
    result = run_study(old / "study.toml", old, skip_parity=True, report=False)
    assert result.new_fits == to_run > 0
    assert selections(old) == before
    assert "begun under edition 1" in result.notes[0]


def test_a_new_folder_gets_todays_readings_and_is_not_compared_with_it(old, tmp_path):
    run_study(old / "study.toml", new := tmp_path / "new", skip_parity=True, report=False)
    assert selections(new) != selections(old)
    with pytest.raises(InputError, match="editions 1 and 2"):
        diff(old, new)
