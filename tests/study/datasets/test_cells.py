from dataclasses import replace

import numpy as np

from fsparity.study.datasets.cells import Draw, Source
from fsparity.study.protocols.editions import find_protocol
from fsparity.study.records import DatasetRecord
from fsparity.tabular.table import Table

PUBLISHED = find_protocol("as-published")
XOR = Source(DatasetRecord("xor", "xor", "truth"), 0, find_protocol("default"))
REAL = Source(DatasetRecord("mine", "file", "svm"), 0, find_protocol("default"), "key")
# A value tells its place: 100 times its row, plus its column.
TABLES = {
    "key": Table(
        np.add.outer(100.0 * np.arange(60), np.arange(20)), np.repeat([0, 1], [45, 15]), ("a", "b"), {7: ("x",)}
    )
}


def test_columns_are_shuffled_anew_for_each_repetition_and_keep_their_identity():
    orders = set()
    for repetition in range(5):
        table, identities = XOR.draw(Draw(12, 50, repetition), {})
        unshuffled = table.values[:, np.argsort(identities)]
        assert np.array_equal(unshuffled[:, 0] != unshuffled[:, 1], table.labels)
        orders.add(tuple(identities))
    assert len(orders) == 5


def test_as_published_neither_shuffles_nor_draws_digits():
    led = Source(DatasetRecord("led", "led", "truth"), 0, PUBLISHED)
    table, identities = led.draw(Draw(9, 8, 3), {})
    assert identities.tolist() == list(range(9))
    assert table.labels.tolist() == list(range(8))
    assert table.n_classes == 10


def test_the_seed_changes_the_table():
    first, again, other = (replace(XOR, seed=seed).draw(Draw(8, 30, 0), {})[0].values for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def real_cell(source, draw):
    table, identities = source.draw(draw, TABLES)
    return table, (table.values[:, 0] // 100).tolist(), (table.values[0, np.argsort(identities)] % 100).tolist()


def test_a_real_cell_has_fixed_columns_and_fresh_stratified_rows():
    (table, rows, columns), (_, other_rows, other_columns) = (real_cell(REAL, Draw(6, 12, r)) for r in (0, 1))
    assert np.bincount(table.labels).tolist() == [9, 3]
    assert len(set(rows)) == 12
    assert rows != other_rows
    assert columns == other_columns == real_cell(REAL, Draw(10, 20, 0))[2][:6]


def test_all_rows_are_the_same_table_every_time():
    assert real_cell(REAL, Draw(6, 60, 0))[1] == real_cell(REAL, Draw(6, 60, 1))[1]


def test_kept_columns_come_first_and_stay_nominal():
    table, _, columns = real_cell(replace(REAL, kept=(7, 3)), Draw(5, 10, 0))
    assert columns[:2] == [7, 3]
    assert len(set(columns)) == 5
    assert [table.values[0, column] % 100 for column in table.levels] == [7]


def test_as_published_takes_the_first_columns_and_any_rows():
    cells = [real_cell(replace(REAL, protocol=PUBLISHED), Draw(6, 12, repetition)) for repetition in range(8)]
    assert all(columns == list(range(6)) and len(set(rows)) == 12 for _, rows, columns in cells)
    assert len({table.labels.sum() for table, *_ in cells}) > 1


def published(name, draw, **fields):
    return Source(DatasetRecord(name, name, "truth"), 0, PUBLISHED, **fields).draw(draw, {})[0]


def test_as_published_fills_the_monks_with_three_values():
    assert np.unique(published("monk2", Draw(9, 99, 0)).values[:, 6:]).tolist() == [1, 2, 3]


def test_as_published_genes_have_the_squared_correlation_matrix_as_their_covariance():
    table, correlation = published("sd1", Draw(20, 30_000, 0)), 0.9 + 0.1 * np.eye(10)
    covariance = np.cov(table.values[table.labels == 0, :10], rowvar=False)
    np.testing.assert_allclose(covariance, correlation @ correlation, rtol=0.05)


def test_one_class_against_the_rest_changes_only_the_labels():
    whole, halved = published("led", Draw(9, 20, 0)), published("led", Draw(9, 20, 0), only_class=1)
    assert np.array_equal(whole.values, halved.values)
    assert (np.flatnonzero(halved.labels).tolist(), halved.n_classes) == ([1, 11], 2)
