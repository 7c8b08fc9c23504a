import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from studies import TINY, all_fits, query, run

from fsparity.plumbing.errors import InputError
from fsparity.study import open_results

VERSION_1 = Path(__file__).with_name("version-1.sqlite")


@pytest.fixture
def store(tmp_path):
    """Written by fsparity 0.1.0: TINY, natively and on Weka, with the gate."""
    return Path(shutil.copy(VERSION_1, tmp_path / "results.sqlite"))


def test_a_version_1_store_is_read_and_left_as_it_is(store):
    with open_results(store.parent) as results:
        study = results.study
    assert (study.seed, study.protocol, study.pairs_compared, study.parity_skipped) == (0, "default", 24, False)
    assert [(one.method, one.passed) for one in study.parity] == [("cfs", True), ("infogain", True)]
    assert study.series[0].dataset.relevant == ((0,), (1,), (2,), (3,))
    fits = all_fits(store.parent)
    assert len(fits) == 48
    fit = fits["infogain", "weka", "corral", 8, 64, 2]
    assert sorted(fit.selection) == list(range(8))
    assert fit.machine in study.machines
    assert [path.name for path in store.parent.iterdir()] == [store.name]
    assert store.read_bytes() == VERSION_1.read_bytes()


def test_a_version_1_store_is_extended_and_still_agrees(store):
    query(store.parent, "DELETE FROM comparisons")
    query(store.parent, "DELETE FROM fits WHERE series IN (SELECT id FROM series WHERE backend = 'native')")
    result = run(store.parent, TINY)
    assert (result.passed, result.new_fits, result.pairs_compared) == (True, 24, 24)


DAMAGE = {
    "newer": lambda store: query(store.parent, "PRAGMA user_version = 2"),
    "foreign": lambda store: query(store.parent, "PRAGMA application_id = 0"),
    "table dropped": lambda store: query(store.parent, "DROP TABLE gates"),
    "record garbled": lambda store: query(store.parent, "UPDATE series SET record = '{'"),
    "definition garbled": lambda store: query(store.parent, "UPDATE series SET definition = '[]'"),
    "selection garbled": lambda store: query(store.parent, "UPDATE fits SET selection = x'01'"),
    "empty": lambda store: store.write_bytes(b""),
    "text": lambda store: store.write_text("not a database" * 100),
    "cut short": lambda store: store.write_bytes(store.read_bytes()[:20_000]),
    "overwritten": lambda store: store.write_bytes(store.read_bytes()[:-9000] + b"\xff" * 9000),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(store, damage):
    DAMAGE[damage](store)
    before = store.read_bytes()
    for use in (all_fits, run):
        with pytest.raises(InputError, match="Upgrade fsparity" if damage == "newer" else "is damaged"):
            use(store.parent)
    assert store.read_bytes() == before


def test_a_write_that_a_kill_cut_short_is_rolled_back(store):
    dying = "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('PRAGMA cache_size = 1')"
    dying += "; c.execute('UPDATE fits SET reason = zeroblob(50000)'); os._exit(0)"
    subprocess.run([sys.executable, "-c", dying, store], check=True)
    assert store.read_bytes() != VERSION_1.read_bytes()
    assert {fit.reason for fit in all_fits(store.parent).values()} == {""}


def test_a_folder_without_a_store(tmp_path):
    with pytest.raises(InputError, match=r"holds no results\.sqlite"):
        all_fits(tmp_path)
