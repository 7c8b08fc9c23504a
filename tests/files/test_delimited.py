import gzip

import numpy as np
import pytest
from file_tables import contents

from fsparity.files import read_table
from fsparity.plumbing.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "size,n,café,class\n1.5,7,red,yes\n-2.25,,blue,no\n1234.5,3,red,no\n0.5,3,,yes\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
NAMES = {"cp1252": "café", "cp1251": "цвет", "gbk": "颜色", "cp932": "色"}
ORDINARY = {
    "decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands spaces": SEMICOLONS.replace("1234", "1\u202f234"),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",,", ",?,").replace(",", "   "),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode("utf-16"), mtime=0),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n \n"),
    "title": "Harvest of 2024\n\n" + CLEAN,
    "padded title": "Harvest;;;\nExported;2024-01-02;;\n;;;\n" + SEMICOLONS,
    "title with commas": "One, two, three, four, five\n" + CLEAN,
    "comments": "# made by a script\n# on 2024-01-02\n" + CLEAN,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "spaces round cells": CLEAN.replace(",", " , ").replace("red", '"red"'),
    "question marks": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "closing delimiter": CLEAN.replace("\n", ",\n"),
    "weka's quotes": CLEAN.replace("café", "'café'").replace("red", "'red'").replace(",,", ",?,"),
    "r's row names": "".join(f'"{at or ""}",{line}\n' for at, line in enumerate(CLEAN.splitlines())),
    "pandas' index": "".join(f"{at * 7 or ''},{line}\n" for at, line in enumerate(CLEAN.splitlines())),
    "spaces and tabs": CLEAN.replace(",,", ",?,").replace(",", " ", 5).replace(",r", "\t\tr").replace(",", "\t"),
    "closing comment": CLEAN + "# the end\n",
    "utf-16, big end": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
}


def numbered(n_rows, row=lambda at: f"{at % 7}.5,{'ab'[at % 2]}"):
    return "x,class\n" + "".join(f"{row(at)}\n" for at in range(n_rows))


def test_clean_file(read):
    table = read(CLEAN)
    assert (table.features, table.target) == (("size", "n", "café"), "class")
    assert (table.levels, table.classes) == ({2: ("red", "blue")}, ("yes", "no"))
    np.testing.assert_array_equal(table.values, [[1.5, 7, 0], [-2.25, np.nan, 1], [1234.5, 3, 0], [0.5, 3, np.nan]])
    assert list(table.y) == ["yes", "no", "no", "yes"]


@pytest.mark.parametrize("variant", ORDINARY)
def test_ordinary_file_reads_as_the_clean_one(read, variant):
    assert contents(read(ORDINARY[variant])) == contents(read(CLEAN))


@pytest.mark.parametrize(
    ("text", "features", "n_rows"),
    [
        (CLEAN.partition("\n")[2], ("x0", "x1", "x2"), 4),
        (SEMICOLONS.partition("\n")[2], ("x0", "x1", "x2"), 4),
        ("1,2,0\n3,4,1\n", ("x0", "x1"), 2),
        ("a,u,yes\nb,u,no\na,v,yes\n", ("x0", "x1"), 3),
        ("p,q,class\na,u,yes\nb,u,no\na,v,yes\n", ("p", "q"), 3),
        ("0,1,2,3\n5,4,4,1\n6,7,1,0\n", ("0", "1", "2"), 2),
        ("0,1,2,label\n5,4,4,1\n6,7,1,0\n", ("0", "1", "2"), 2),
        ("a,class\nr1,1,u\nr2,5,v\nr3,5,v\n", ("a",), 3),
    ],
)
def test_header_is_guessed(read, text, features, n_rows):
    table = read(text)
    assert (table.features, table.n_samples) == (features, n_rows)


def test_doubtful_header_stops_until_settled(read):
    text = "400.5,402,kind\n1,2,a\n3,4,a\n1,1,b\n"
    with pytest.raises(InputError, match=r"line 1 holds names or data.*--no-header"):
        read(text)
    assert read(text, as_original=True).features == ("400.5", "402")
    assert read("400,402,404,406,408,kind\n1,2,1,2,1,a\n3,4,3,4,3,b\n").n_samples == 2
    assert read(text, header=True).n_samples == 3
    assert read(text, header=False).n_samples == 4


@pytest.mark.parametrize("gap", ["1", "?"], ids=["complete", "with a gap"])
def test_numbers_are_correctly_rounded(read, gap):
    hard = ["2.2250738585072011e-308", "9007199254740993", "0.1000000000000000055511151231257827", "8.41e21", "-0"]
    table = read("x,class\n" + "".join(f"{number},a\n" for number in hard) + f"{gap},b\n")
    assert [value.hex() for value in table.values[:-1, 0]] == [float(number).hex() for number in hard]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "no rows"),
        ("a,b\n", "header but no rows"),
        ("a\n1\n2\n", "single column.*--delimiter"),
        (CLEAN + "1,2\n", r"Line 6 has 2 cell\(s\), but the table has 4"),
        (CLEAN + "1,2,red,no,5\n", "Line 6 has 5"),
        (CLEAN.replace("blue,no", 'blue,"no'), "Line 3 opens a quote"),
        ("x,class\n1,a\n2,a\n", "only one class"),
        (CLEAN.replace("1234.5", "oops"), "Line 4 has 'oops' in column 'size'.*--missing 'oops'.*--categorical 'size'"),
        (CLEAN.replace("1234.5", "1_000"), "Line 4 has '1_000'"),
        ('x,class\n"1,234",a\n"5,678",b\n', "'.,...' in line ., column 'x' may mark decimals or thousands.*--decimal"),
        ("x;y;class\n1,5;2.5;a\n2,5;3.5;b\n", "decimal point, but.*decimal comma.*--decimal"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        (b"PK\3\4\0\0", "not a text file"),
        *(
            (CLEAN.replace("café", name).encode(encoding), f"--encoding.*{encoding}")
            for encoding, name in NAMES.items()
        ),
    ],
)
def test_bad_file_is_named_with_its_remedy(read, content, message):
    with pytest.raises(InputError, match=rf"data\.csv: .*{message}"):
        read(content)


def test_word_far_below_the_sampled_rows(read):
    text = numbered(30_000) + "oops,a\n"
    with pytest.raises(InputError, match="Line 30002 has 'oops'"):
        read(text)
    assert np.isnan(read(text, missing="oops").values[-1, 0])
    assert read(text, categorical=["x"]).levels[0][-2:] == ("6.5", "oops")


def test_text_column_that_starts_empty(read):
    table = read(numbered(26_000, lambda at: f",{'ab'[at % 2]}") + "red,a\n")
    assert table.levels == {0: ("red",)}


def test_graded_levels_are_nominal(read):
    table = read(numbered(24, lambda at: f"{['2', '3', '4', '5more'][at % 4]},{'ab'[at % 2]}"))
    assert table.levels == {0: ("2", "3", "4", "5more")}


@pytest.mark.parametrize("encoding", NAMES)
def test_a_named_encoding_gives_the_names_whole(read, encoding):
    assert (
        read(CLEAN.replace("café", NAMES[encoding]).encode(encoding), encoding=encoding).features[2] == NAMES[encoding]
    )


def test_repeated_names_are_numbered(read):
    with pytest.warns(UserWarning, match="Several columns are called 'g'"):
        assert read("g,g,g.1,class\n1,2,3,a\n4,5,6,b\n").features == ("g", "g.2", "g.1")


def test_options_override_the_guesses(read):
    grouped = 'x,class\n"1,234",a\n"5,678",b\n'
    assert read(grouped, decimal=",").values[0, 0] == 1.234
    assert read(grouped, decimal=".").values[0, 0] == 1234
    assert read("x:class\n1:a\n2:b\n", delimiter=":").features == ("x",)
    assert read("p,q\nx,class\n1,a\n2,b\n", skip_rows=1).features == ("x",)
    assert read("ř,class\n1,a\n2,b\n".encode("cp1250"), encoding="cp1250").features == ("ř",)
    assert read("x,class\n1,NA\n2,EU\n", not_missing=["NA"]).classes == ("NA", "EU")
    assert np.isnan(read("x,class\n-999,a\n2,b\n", missing=[-999]).values[0, 0])


@pytest.mark.parametrize("top", ["gene,s1,s2,s3\n", ",s1,s2,s3\n", "s1,s2,s3\n", ""])
def test_genes_in_rows(read, top):
    table = read(top + "g1,1.5,2,3\ng2,4,?,6\nclass,ill,well,ill\n", transpose=True)
    assert contents(table) == contents(read("g1,g2,class\n1.5,4,ill\n2,?,well\n3,6,ill\n"))


def test_lines_longer_than_the_csv_module_allows_a_cell(read):
    width = 40_000
    rows = [[*(f"g{at}" for at in range(width)), "class"], *(["1,25"] * width + [label] for label in "abab")]
    table = read("\n".join(map(";".join, rows)))
    assert table.values.shape == (4, width)
    assert (table.values == 1.25).all()


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("title", ["", "measured in May\n"])
def test_numpys_savetxt(tmp_path, delimiter, title):
    rows = np.column_stack([np.arange(30) / 7, np.arange(30) % 3, np.arange(30) % 5 * 3])
    np.savetxt(tmp_path / "a.txt", rows, delimiter=delimiter, header=title + delimiter.join("aby"), footer="end")
    table = read_table(tmp_path / "a.txt")
    assert (table.features, table.target, table.n_classes) == (("a", "b"), "y", 5)
    assert table.values.tolist() == rows[:, :2].tolist()


def test_a_name_may_start_with_a_hash(read):
    assert read("# of rooms,#,class\n1,2,0\n3,4,1\n").features == ("# of rooms", "#")


def test_wekas_escapes_and_quotes_that_first_appear_far_down(read):
    table = read(numbered(30_000, lambda at: f"v{at % 2},{'ab'[at % 2]}") + "'it\\'s 5\\%, or so',a\n")
    assert table.levels == {0: ("v0", "v1", "it's 5%, or so")}


def test_apostrophes_are_no_quotes(read):
    levels = ("o'clock", "'tis", "rock 'n' roll", "5'")
    assert read(numbered(8, lambda at: f"{levels[at % 4]},{'ab'[at % 2]}")).levels == {0: levels}
    assert read(numbered(4, lambda at: f"rock 'n' roll {at % 2},{'ab'[at % 2]}")).levels[0][0] == "rock 'n' roll 0"


def test_an_unnamed_first_column_that_is_no_row_name_stays(read):
    assert read(",b,class\n1.5,2,u\n2.5,2,v\n").features == read(",b,class\n1,2,u\n1,3,v\n").features == ("x0", "b")
    assert read(",b,class\n1,2,u\n2,3,v\n", categorical=[0]).features == ("x0", "b")
    assert read(",b,class\n1,2,u\n2,3,v\n", drop=["x0"]).features == ("b",)


def test_a_file_that_is_cut_within_its_last_class(read):
    text = numbered(9, lambda at: f"{at}.5,{('yes', 'no')[at % 2]}")
    with pytest.raises(InputError, match="'ye', which may be 'yes' cut short"):
        read(text[:-2])
    assert read(text[:-2] + "\n").n_classes == read(text + "1,maybe").n_classes == 3


def test_a_file_of_semicolons_that_a_spreadsheet_saved_with_commas(read):
    resaved = "a;b;class,,\n1,5;2,25;u\n3;4,5;v,\n5;6;u,,\n"
    assert (
        contents(read(resaved))
        == contents(read(resaved, delimiter=";"))
        == contents(read("a,b,class\n1.5,2.25,u\n3,4.5,v\n5,6,u\n"))
    )


ORANGE = "note\tkind\tgrade\tsize\ns\td\t1 2 3\tc\nmeta\tclass\t\t\nx\tu\t2\t1.5\ny\tv\t1\t?\n"
KEEL = (
    "@relation r\n@attribute kind{u, v}\n@attribute note real\n@attribute grade {2, 1}\n@attribute size real[1.5,2.0]\n"
    "@inputs grade, size\n@outputs kind\n@data\nu, 7, 2, 1.5\nv, 8, 1, <null>\n"
)


@pytest.mark.parametrize(("text", "name"), [(ORANGE, "a.tab"), (KEEL, "a.dat")])
def test_a_file_that_declares_its_own_roles(read, text, name):
    assert contents(read(text, name)) == contents(read("grade,size,kind\n2,1.5,u\n1,,v\n", categorical="grade"))
    assert read(text, name, use="note").features == ("note", "grade", "size")
    assert read(text, name, target="grade").features == ("size",)


def test_oranges_line_of_roles_may_be_blank(read):
    assert read("size\tkind\nc\td\n\t\n1.5\tu\n2\tv\n", "a.tab").values.tolist() == [[1.5], [2]]
