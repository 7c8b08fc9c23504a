import shutil
from pathlib import Path

import pytest
from studies import query

from fsparity.plumbing.errors import InputError
from fsparity.study import diff

FIRST_CELL = "series = 1 AND n_features = 8 AND n_samples = 32"


@pytest.fixture
def changed(tmp_path):
    """Compares a study, in which each fit takes a second, with a copy that a statement has changed."""
    for name in "ab":
        (tmp_path / name).mkdir()
        shutil.copy(Path(__file__).parent / "store" / "version-1.sqlite", tmp_path / name / "results.sqlite")
        query(tmp_path / name, "UPDATE fits SET seconds = 1")

    def changed(statement, **options):
        query(tmp_path / "b", statement)
        return diff(tmp_path / "a", tmp_path / "b", **options)

    return changed


@pytest.mark.parametrize(
    ("statement", "expected", "regressed"),
    [
        ("UPDATE fits SET seconds = 1 + 0.2 * repetition", [], False),
        ("UPDATE fits SET seconds = 50 WHERE repetition = 0", [], False),
        ("UPDATE fits SET seconds = 2 WHERE series = 1", [("slower", None)], True),
        (f"UPDATE fits SET seconds = 2 WHERE {FIRST_CELL}", [("slower", (8, 32))], True),
        ("UPDATE fits SET seconds = 0.5 WHERE series = 1", [("faster", None)], False),
        (f"UPDATE fits SET selection = x'07000000' WHERE {FIRST_CELL}", [("selection", (8, 32))], True),
        (f"UPDATE fits SET status = 'timeout', seconds = NULL WHERE {FIRST_CELL}", [("failed", (8, 32))], True),
        (f"DELETE FROM fits WHERE {FIRST_CELL}", [("unmatched", None)], False),
    ],
)
def test_changes_are_told_from_noise(changed, statement, expected, regressed):
    found = changed(statement)
    assert [(change.kind, change.cell) for change in found.changes] == expected
    assert found.regressed == regressed


@pytest.mark.parametrize("factor", [3, None])
def test_the_factor_decides_what_is_slower(changed, factor):
    assert not changed("UPDATE fits SET seconds = 2", factor=factor).changes


@pytest.mark.parametrize(
    ("statement", "message"),
    [("UPDATE study SET value = '1' WHERE key = 'seed'", "differ in seed"), ("DELETE FROM fits", "no fit in common")],
)
def test_studies_that_cannot_be_compared(changed, statement, message):
    with pytest.raises(InputError, match=message):
        changed(statement)
