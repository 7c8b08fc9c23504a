"""The strategies must reach the inputs on which implementations part ways."""

import sys
from itertools import islice, tee

import numpy as np
import pytest
from hypothesis import given, seed, settings
from literal import as_table

from fsparity.catalogue import METHODS
from fsparity.parity.generate.cases import Wanted, distinct_cases
from fsparity.parity.generate.options import options, searches


def class_sizes(table):
    return np.bincount(table.labels[table.is_labelled].astype(int) if table.classes else [], minlength=table.n_classes)


TRAITS = {
    "duplicate columns": lambda table: len({column.tobytes() for column in table.values.T}) < table.n_features,
    "duplicate rows": lambda table: table.n_features > 8 and len(np.unique(table.values, axis=0)) < table.n_samples,
    "constant column": lambda table: table.n_samples > 9 and (table.values == table.values[0]).all(axis=0).any(),
    "missing values": lambda table: np.isnan(table.values).any(),
    "empty column": lambda table: np.isnan(table.values).all(axis=0).any(),
    "unseen level": lambda table: any(len(set(table.values[:, at])) < len(table.levels[at]) for at in table.levels),
    "mixed columns": lambda table: 0 < len(table.levels) < table.n_features,
    "unseen class": lambda table: (class_sizes(table) == 0).any(),
    "tiny class": lambda table: table.n_samples > 20 and (class_sizes(table) == 1).any(),
    "more columns than rows": lambda table: table.n_features > table.n_samples > 2,
    "hundreds of rows": lambda table: table.n_samples >= 200,
    "numeric target": lambda table: table.target_type == "numeric",
    "unlabelled rows": lambda table: not table.is_labelled.all(),
    "target among the columns": lambda table: table.target_attribute < table.n_features,
    "tiny numbers": lambda table: ((table.values != 0) & (abs(table.values.astype(float)) < 1e-100)).any(),
    "the largest float or more": lambda table: (table.values.astype(float) >= sys.float_info.max).any(),
    "dates": lambda table: table.dates,
    "sparse rows": lambda table: table.arff is not None and table.arff.sparse_rows is not None,
}


@pytest.fixture(scope="module")
def drawn():
    return list(islice(distinct_cases(METHODS["cfs"], 0, 300), 300))


@pytest.mark.parametrize("trait", TRAITS)
def test_tables_reach(trait, drawn):
    assert sum(bool(TRAITS[trait](case.table)) for case in drawn) >= 3


def test_some_inputs_are_typed_as_text_and_some_of_those_cross_validated(drawn):
    typed = [case.typing for case in drawn if case.typing]
    assert len(typed) >= 30
    assert {typing.folds for typing in typed} == {None, 2, 3}


def test_rare_tables_have_hundreds_of_classes_or_thousands_of_levels():
    ones, others = tee(case.table for case in islice(distinct_cases(METHODS["infogain"], 0, 500), 5000))
    assert any(638 <= table.n_classes <= 646 for table in ones)
    assert any(table.n_levels.max() >= 1000 for table in others)


def test_deep_inputs_search_wide_tables_backward():
    cases = islice(distinct_cases(METHODS["wrapper-nb"], 0, 25, Wanted(deep=True)), 25)
    assert any(case.table.n_features > 100 and case.params["direction"] == "backward" for case in cases)


def test_inputs_are_distinct(drawn):
    assert len({case.fingerprint() for case in drawn}) == len(drawn)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_parameter_is_varied(method):
    drawn = set()
    table = as_table(np.eye(12), np.arange(12) % 2)

    wanted = {parameter.name for parameter in method.parameters if not parameter.is_ours} - {"solver"}

    @settings(max_examples=30 * len(method.searches))
    @given(searches(method).flatmap(lambda search: options(method, table, search)))
    def collect(params):
        drawn.update(method.changed(method.resolve(params)))

    for number in range(40):
        if drawn != wanted:
            seed(number)(collect)()
    assert drawn == wanted


def test_deep_inputs_reach_the_sizes_of_the_study():
    tables = [case.table for case in islice(distinct_cases(METHODS["infogain"], 0, 25, Wanted(deep=True)), 25)]
    assert max(table.n_samples for table in tables) == 16_384
    assert max(table.n_features for table in tables) == 2000
