import numpy as np
import pandas as pd
import pytest

from fsparity import InputError, InputWarning, apply, read_table, select, write_table

NAMES = [f"GSM{number:03}" for number in range(12)]
GENES = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 4)).round(3), NAMES, [f"g{at}" for at in range(4)])
SHEET = pd.DataFrame({"age": range(40, 52), "sample": NAMES, "status": ["ill", "well"] * 6, "ward": [*"aabbccddeeff"]})


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    GENES.to_csv("rows.csv")
    GENES.T.to_csv("columns.tsv", sep="\t", index_label="gene")
    SHEET[::-1].to_csv("sheet.csv", index=False)


@pytest.mark.parametrize(("path", "transpose"), [("rows.csv", False), ("columns.tsv", True), ("columns.tsv", False)])
def test_labels_are_joined_by_name_whatever_their_order(path, transpose):
    table = read_table(path, labels="sheet.csv", target="status", transpose=transpose)
    assert (table.features, table.y.tolist()) == (tuple(GENES), SHEET.status.tolist())
    assert np.array_equal(table.values, GENES)


def test_the_sheet_may_be_a_workbook_and_give_the_groups_or_a_numeric_target():
    SHEET.to_excel("sheet.xlsx", index=False)
    table = read_table("rows.csv", labels="sheet.xlsx", target="age", target_type="numeric", groups="ward")
    assert (table.labels.tolist(), table.groups.tolist()) == (SHEET.age.tolist(), np.repeat(range(6), 2).tolist())


def test_joined_labels_are_written_and_applied():
    table = read_table("columns.tsv", labels="sheet.csv", target="status")
    write_table(table, "merged.csv")
    assert pd.read_csv("merged.csv").equals(GENES.reset_index(drop=True).assign(status=SHEET.status))
    reduced = apply(select(table, method="correlation", n_features_to_select=2), "columns.tsv", labels="sheet.csv")
    assert (reduced.n_features, reduced.y.tolist()) == (2, SHEET.status.tolist())


def test_a_sample_that_the_sheet_lacks_is_named():
    SHEET[1:].to_csv("sheet.csv", index=False)
    with pytest.warns(InputWarning, match="GSM000"):
        assert read_table("rows.csv", labels="sheet.csv", target="status").n_samples == 11


@pytest.mark.parametrize(
    ("sheet", "target", "message"),
    [
        (SHEET, None, "Name the column with --target"),
        (SHEET.assign(sample=[name.lower() + "x" for name in NAMES]), "status", "Spell them alike"),
        (pd.concat([SHEET, SHEET[:1].assign(status="well")]), "status", "'GSM000' two different labels"),
        (SHEET.assign(twin=NAMES[::-1]), "status", "could be matched by"),
    ],
)
def test_a_join_that_is_in_doubt_is_refused(sheet, target, message):
    sheet.to_csv("sheet.csv", index=False)
    with pytest.raises(InputError, match=message):
        read_table("rows.csv", labels="sheet.csv", target=target)
