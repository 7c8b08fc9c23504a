import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from file_tables import awkward_table, contents
from real_weka import java

from fsparity.files import read_table, write_table
from fsparity.plumbing.errors import InputError
from fsparity.source.times import ZONE_HOURS

pytestmark = pytest.mark.filterwarnings("error")

EVERYTHING = r"""% a comment with a lone ' quote
@RELATION 'all of it'

@Attribute 'a \'b\'' REAL [0, 10] % Weka ignores the range
@attribute "c,d"	{ z, 'x y', "?", '\t\101%', unused}
@ATTRIBUTE when DATE "dd.MM.yyyy 'at' HH:mm"
@attribute iso date
@attribute n Integer
@attribute class{no,yes}
@DaTa
1.5, 'x y', '02.01.1970 at 00:01', 2001-04-03T12:12:12, -3e2, yes % another
?,?,?,?,?,no

'2' "?"	?  ?,4,no,{1}
{0 7, 5 yes}
{1 '\tA%', 4 ?}, {1.0}
{}
"""
HEADER = "@relation r\n@attribute x numeric\n@attribute class {a,b}\n@data\n"


def test_all_of_the_format(read):
    table = read(EVERYTHING, "data.ARFF")
    assert table.features == ("a 'b'", "c,d", "when", "iso", "n")
    assert (table.levels, table.classes) == ({1: ("z", "x y", "?", "\tA%", "unused")}, ("no", "yes"))
    assert table.labels.tolist() == [1, 0, 0, 1, 0, 0]
    nan = np.nan
    expected = [
        [1.5, 1, 86_460_000, 986_299_932_000, -300],
        [nan] * 5,
        [2, 2, nan, nan, 4],
        [7, 0, 0, 0, 0],
        [0, 3, 0, 0, nan],
        [0] * 5,
    ]
    np.testing.assert_array_equal(table.values, expected)


def test_real_weka_reads_what_we_read_and_write(tmp_path):
    ours, everything = tmp_path / "ours.arff", tmp_path / "everything.arff"
    write_table(awkward_table(), ours)
    everything.write_text(EVERYTHING)
    script = Path(__file__).with_name("load_with_weka.py")
    subprocess.run([sys.executable, script, ours, everything], check=True)
    for path in (ours, everything):
        table, weka = read_table(path), json.loads(path.with_suffix(".json").read_text())
        assert weka["names"] == [*table.features, table.target]
        levels = {**table.levels, table.n_features: table.classes}
        assert weka["levels"] == [list(levels.get(column, ())) for column in range(table.n_features + 1)]
        np.testing.assert_array_equal(weka["values"], np.column_stack([table.values, table.labels]))
    assert contents(read_table(tmp_path / "ours.weka.arff")) == contents(awkward_table())


def test_numeric_target_and_categorical_are_sorted(read):
    table = read(HEADER.replace("{a,b}", "numeric") + "5,1\n2,-1\n5,?\n", "data.arff", categorical=["x"])
    assert (table.classes, table.levels, table.dropped_rows) == (("-1", "1"), {0: ("2", "5")}, 1)


def test_several_declared_classes_of_which_one_occurs(read):
    assert read(HEADER + "1,b\n", "data.arff").classes == ("a", "b")


def test_string_and_relational_attributes_are_refused_by_name_or_honoured(read):
    bag = "@attribute bag relational\n@attribute inner numeric\n@end bag\n"
    text = HEADER.replace("@attribute x", f"@attribute note string\n{bag}@attribute x") + "v,'1',1,a\nu,'2',2,b\n"
    with pytest.raises(InputError, match=r"'note' is a string attribute.*--drop 'note'.*--categorical 'note'"):
        read(text, "data.arff", drop="bag", as_original=True)
    assert read(text, "data.arff", drop="bag").levels == {0: ("v", "u")}
    with pytest.raises(InputError, match="'bag' is a relational attribute"):
        read(text, "data.arff", drop="note")
    assert read(text, "data.arff", drop=["note", "bag"]).features == ("x",)
    assert read(text, "data.arff", drop="bag", categorical="note").levels == {0: ("v", "u")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a,{-2.5}\n", "line 5 has the weight '-2.5'"),
        (HEADER + "{0 1},{ten}\n", "line 5 has the weight 'ten'"),
        (HEADER.replace("numeric", "numeric {0.5}"), "'x' in line 2 has the weight 0.5"),
        (HEADER + "1,a\n2\n", r"Line 6 has 1 value\(s\), but 2"),
        (HEADER + "1,a\n2,c\n", "Line 6 has 'c', which does not match the values declared for 'class'"),
        (HEADER + "1,a\nNA,b\n", "Line 6 has 'NA' for the numeric attribute 'x'"),
        (HEADER + "1,'a\n", "Line 5 opens a quote"),
        (HEADER + "{1 a, 0 1}\n", "Line 5 is not a valid sparse row"),
        (HEADER + "{2 a}\n", "Line 5 is not a valid sparse row"),
        (HEADER, "no row"),
        (HEADER[:-6], "no @data"),
        (HEADER.replace("numeric", "float"), "unknown type 'float'"),
        (HEADER.replace("{a,b}", "{a,a}"), "twice"),
        (HEADER.replace("{a,b}", "{a,b"), "brace"),
        (HEADER.replace("{a,b}", "{a}") + "1,a\n", "only one class"),
        (HEADER.replace("numeric", "date yyyy") + "soon,a\n", "Line 5 has 'soon'.*pattern 'yyyy'"),
        ("x,class\n1,a\n", "Line 1 starts with 'x'"),
    ],
)
def test_bad_file(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "data.arff")


@pytest.mark.parametrize("letter", "zZ")
def test_time_zones_are_read_as_weka_reads_them(letter, tmp_path):
    zones = [*ZONE_HOURS, "cet", "GMT+01:00", "GMT-3:30", "+0100", "-0930"]
    rows = "".join(f"'2023-{month}-03 13:50 {zone}',a\n" for zone in zones for month in ("01", "07"))
    header = f'@relation r\n@attribute t date "yyyy-MM-dd HH:mm {letter}"\n@attribute y {{a,b}}\n@data\n'
    (file := tmp_path / "zones.arff").write_text(header + rows)
    by_weka = java("weka.filters.unsupervised.attribute.DateToNumeric", "-i", file, "-R", 1).partition("@data")[2]
    expected = [float(row.split(",")[0]) for row in by_weka.split()]
    assert list(zip(rows.splitlines(), read_table(file).values[:, 0], strict=True)) == list(
        zip(rows.splitlines(), expected, strict=True)
    )
