"""Whatever a file holds, the reader gives a sound table or a one-line InputError."""

import numpy as np
import pytest
from file_tables import awkward_table, contents
from hypothesis import given, settings
from hypothesis import strategies as st

from fsparity.core.errors import InputError
from fsparity.core.files import write_table
from fsparity.core.files.text import grid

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
        return contents(table)
    assert len(message.splitlines()) == 1
    return message


@settings(max_examples=150)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=6), st.sampled_from(",;\t "), OPTIONS)
def test_delimited_text(read, rows, delimiter, options):
    outcome(read, "\n".join(map(delimiter.join, rows)), **options)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 11), CELLS), max_size=3), st.sampled_from(",\t"))
def test_shortcut_through_numpy_changes_nothing(read, monkeypatch, changes, delimiter):
    cells = np.array(["1", "u", "a", "2", "v", "b", "3", "u", "a", "4", "v", "b"], object)
    for position, cell in changes:
        cells[position] = cell
    text = "".join(delimiter.join(row) + "\n" for row in [["x", "y", "class"], *cells.reshape(-1, 3)])
    quick = outcome(read, text)
    with monkeypatch.context() as patch:
        patch.setattr(grid, "load_plain_cells", lambda *_: None)
        assert outcome(read, text) == quick


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 33), st.lists(ARFF_WORDS, max_size=2)), max_size=3), st.booleans())
def test_arff(read, changes, all_nominal):
    words = ARFF.split(" ")
    for position, replacement in changes:
        words[position : position + 1] = replacement
    outcome(read, " ".join(words), "data.arff", categorical="all" if all_nominal else "auto")


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "arff", "xlsx", "parquet"])
@settings(max_examples=15)
@given(where=st.floats(0, 1), patch=st.binary(max_size=4), cut=st.booleans())
def test_damaged_bytes(read, tmp_path, ending, where, patch, cut):
    if not (path := tmp_path / f"whole.{ending}").exists():
        write_table(awkward_table(), path)
    whole = path.read_bytes()
    at = int(where * len(whole))
    outcome(read, whole[:at] + patch + (b"" if cut else whole[at + len(patch) :]), f"data.{ending}")
