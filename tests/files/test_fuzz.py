"""Whatever a file holds, the reader gives a sound table or a one-line InputError."""

import random
from pathlib import Path

import numpy as np
import pytest
from file_tables import awkward_table, contents
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from fsparity.files import write_table
from fsparity.files.text import arrow
from fsparity.plumbing.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# fmt: off
CELLS = st.sampled_from([
    "1", "2.5", "-3e2", " 4 ", '"5"', "a", "b", " a", '"a"', ' "a"', '"a" ', 'a"b', '"a\nb"', '"', "", " ", "?", "NA",
    "nan", "inf", "1,5", "1_0", "0x1", "\u0661", "1\xa0", "1\x1c", "#", "'=", "\ufeff", "\r",
])
ARFF_WORDS = st.sampled_from([
    "@attribute", "@data", "@end", "numeric", "date", "string", "relational", "yyyy", "yy-yy", "{", "}", "'", '"', "\\",
    ",", "%", "?", "'?'", "0", "1", "-1", "1e999", "a", "b", "\n",
])
# fmt: on
ARFF = "@relation r \n @attribute x numeric \n @attribute y { a b } \n @data \n 1 a \n { 0 1 1 b } \n ? b { 1 }"
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "transpose": st.booleans(),
        "header": st.booleans(),
        "skip_rows": st.integers(0, 3),
        "decimal": st.sampled_from(".,"),
        "categorical": st.just("all"),
        "drop": st.integers(0, 2),
        "target": st.integers(0, 2),
    },
)


def outcome(read, content, name="data.csv", **options):
    try:
        table = read(content, name, **options)
    except InputError as error:
        message = str(error)
    else:
        assert table.values.shape == (len(table.labels), len(set(table.features)))
        for column, levels in table.levels.items():
            assert np.isin(np.nan_to_num(table.values[:, column]), range(len(levels))).all()
        return None if table.is_sparse else contents(table)
    assert len(message.splitlines()) == 1
    return message


@settings(max_examples=150)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=6), st.sampled_from(",;\t "), OPTIONS)
def test_delimited_text(read, rows, delimiter, options):
    outcome(read, "\n".join(map(delimiter.join, rows)), **options)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 11), CELLS), max_size=3), st.sampled_from(",\t"))
def test_shortcut_through_arrow_changes_nothing(read, monkeypatch, changes, delimiter):
    cells = np.array(["1", "u", "a", "2", "v", "b", "3", "u", "a", "4", "v", "b"], object)
    for position, cell in changes:
        cells[position] = cell
    text = "".join(delimiter.join(row) + "\n" for row in [["x", "y", "class"], *cells.reshape(-1, 3)])
    by_python = outcome(read, text)
    with monkeypatch.context() as patch:
        patch.setattr(arrow, "_WORTH_IMPORTING_ARROW", 0)
        assert outcome(read, text) == by_python


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 33), st.lists(ARFF_WORDS, max_size=2)), max_size=3), st.booleans())
def test_arff(read, changes, all_nominal):
    words = ARFF.split(" ")
    for position, replacement in changes:
        words[position : position + 1] = replacement
    outcome(read, " ".join(words), "data.arff", categorical="all" if all_nominal else "auto")


def whole_file(ending, folder, inputs):
    if ending == "xls":
        return Path(__file__).with_name("old_excel.xls")
    if ending == "libsvm":
        return inputs / "sparse-rows.libsvm"
    if not (path := folder / f"whole.{ending}").exists():
        matrix = sparse.csc_array(np.triu(np.ones((4, 3))))
        variables = (
            {"X": matrix, "Y": [0, 1, 0, 1]}
            if "sparse" in ending
            else {"X": np.eye(2), "Y": np.array(["a", "b"], object)}
        )
        savemat(path, variables) if ending.endswith("mat") else write_table(awkward_table(), path)
    return path


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "arff", "libsvm", "xlsx", "xls", "parquet", "mat", "sparse.mat"])
def test_damaged_bytes(read, tmp_path, inputs, ending):
    whole, chance = whole_file(ending, tmp_path, inputs).read_bytes(), random.Random(ending)
    for _ in range(10 if ending.endswith("mat") else 60):  # each .mat file gets a process
        damaged, at = bytearray(whole), chance.randrange(128 * ending.endswith("mat"), len(whole))
        if chance.random() < 0.7:
            damaged[at] ^= 1 << chance.randrange(8)
        else:
            damaged[at : chance.choice([at + 4, None])] = chance.randbytes(chance.randrange(5))
        outcome(read, bytes(damaged), f"data.{ending}")
