"""Whatever the blocks, the selection and every score are those in memory."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from in_blocks import assert_same, in_blocks, signal_and_noise
from scipy import sparse

from fsparity import InputError, select
from fsparity.api.doors import LITERAL, PLAIN, table_through
from fsparity.blocks.machine import ThisMachine
from fsparity.catalogue import METHODS
from fsparity.fitting.in_blocks import works_in_blocks
from fsparity.native.paths import PATHS, taking
from fsparity.parity.generate.cases import Wanted, cases

IN_BLOCKS = [method.id for method in METHODS.values() if works_in_blocks(method, method.defaults)]


class Cramped(ThisMachine):
    def __init__(self, most_cells, joins=False):
        super().__init__()
        self.most_cells, self._joins = most_cells, joins

    def gathers(self, needed):
        return self._joins


def test_the_methods_that_work_from_counts_work_in_blocks():
    promised = "chi2 infogain gainratio symuncert cfs fcbf mrmr jmi cmim feast consistency interact correlation"
    assert set(IN_BLOCKS) >= set(promised.split())


def outcome(door, table, case):
    try:
        with warnings.catch_warnings(action="ignore"):
            return door.fit(door.reread(table, frozenset()), case.method, "native", case.params)
    except InputError as error:
        return error


def check_drawn(method_id, n_examples):
    @settings(max_examples=n_examples, phases=[Phase.generate])  # shrinking would take minutes
    @given(
        cases(METHODS[method_id], Wanted(most_features=24)),
        st.builds(Cramped, st.sampled_from([1, 40, 150, 700, 10**6]), st.booleans()),
        st.sampled_from([LITERAL, PLAIN]),
        st.sampled_from(PATHS),
    )
    def check(case, site, door, path):
        with taking(path):
            whole = replace(case.table.with_unlabelled or case.table)
            expected, found = outcome(door, whole, case), outcome(door, in_blocks(whole, site), case)
        if isinstance(found, InputError):  # these are the refusals that the manual states
            reasons = "needs the whole table in memory", "cannot be cut in blocks"
            assert isinstance(expected, InputError) or any(reason in str(found) for reason in reasons)
        else:
            assert_same(found, expected)

    check()


@pytest.mark.parametrize("method_id", IN_BLOCKS)
def test_drawn_tables(method_id):
    check_drawn(method_id, 12)


@pytest.mark.deep
@pytest.mark.parametrize("method_id", IN_BLOCKS)
def test_many_drawn_tables(method_id):
    check_drawn(method_id, 300)


@pytest.mark.parametrize("method_id", IN_BLOCKS)
@pytest.mark.parametrize("is_thin", [False, True], ids=["dense", "thin"])
def test_a_table_with_signal_and_unlabelled_rows(method_id, is_thin, each_path):
    X, y = signal_and_noise(600, 10)
    X[:, 1:] *= (np.random.default_rng(1).random((600, 9)) < 0.01 + 0.02 * y[:, None]) if is_thin else 1
    X = sparse.hstack([sparse.csc_array(X), sparse.csc_array((600, 12))], "csc") if is_thin else X
    table = table_through(PLAIN, X, np.where(np.arange(600) % 50, y, np.nan))
    with warnings.catch_warnings(action="ignore"):
        found = select(in_blocks(table, Cramped(1500)), method=method_id, n_jobs=2)
        assert_same(found, select(table, method=method_id))


def test_other_methods_and_backends_refuse_with_the_memory_and_the_methods_that_serve():
    X, y = signal_and_noise(5000, 25)
    table = in_blocks(table_through(PLAIN, X, y), Cramped(10))
    for method, backend in (("relieff", "native"), ("wrapper-nb", "native"), ("cfs", "weka")):
        with pytest.raises(InputError, match=r"in memory, which takes at least 2.0 MB\. These methods .* chi2, .*mrmr"):
            select(table, method=method, backend=backend)
    with pytest.raises(InputError, match=r"native backend: correlation(?!.*cfs)"):
        select(in_blocks(table_through(PLAIN, X, X[:, 1]), Cramped(10)), method="cfs")
