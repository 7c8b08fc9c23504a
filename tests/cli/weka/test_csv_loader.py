"""Behind `fsparity weka`, a CSV file is read as Weka's CSVLoader reads it."""

import random

import pytest
from real_weka import FILTERS, printed_by_weka

from fsparity import InputError, run_weka

RELIEFF, DISCRETIZE = "weka.attributeSelection.ReliefFAttributeEval", f"{FILTERS}.Discretize"
NUMBERS = ["1", "2.50", " 3 ", '"4"', "-1e-3", "1d", "0x1p3", "NaN", "Infinity", "?", "", " ", "'?'", "\t5"]
WORDS = ["NA", "x", " x", "a b", '"a,b"', "'it\\'s'", "50%", "é", "inf", "1_0", "7", "{z}", "?", "", '"open']


def same_as_weka(*words):
    return run_weka(words) == printed_by_weka(*words)[0]


def test_rs_row_names_are_an_attribute_and_na_is_a_value(tmp_path):
    rows = "".join(f'"{at}",{at % 5},{["NA", "u", "v"][at % 3]},"{"pq"[at % 3 == 0]}"\n' for at in range(1, 31))
    (tmp_path / "r.csv").write_text('"","a","b","y"\n' + rows)
    assert same_as_weka(RELIEFF, "-i", tmp_path / "r.csv")
    assert "Selected attributes: 3," in run_weka([RELIEFF, "-i", tmp_path / "r.csv"])


def test_drawn_files_are_read_alike_or_refused_alike(tmp_path):
    chance, file, n_read = random.Random(0), tmp_path / "drawn.csv", 0
    for _ in range(150):
        kinds = chance.choices([NUMBERS, WORDS, NUMBERS + WORDS[:1], ["?"]], [4, 4, 1, 1], k=3)
        lines = [chance.choice(["a,b,c,y", '"", b ,"c,d",y', "\ufeffa,b,c,y", "a,b,c,y", ",b,c,y"])]
        lines += [",".join([*map(chance.choice, kinds), "pq"[row % 2]]) for row in range(4)]
        file.write_bytes(chance.choice(["\n", "\r\n", "\n\n"]).join(lines + [""] * chance.randrange(2)).encode())
        words = DISCRETIZE, "-i", file, "-c", "last", "-R", "last"
        if "@data" in (theirs := printed_by_weka(*words)[0]):
            assert run_weka(words) == theirs
            n_read += 1
        else:
            with pytest.raises(InputError, match="Weka's CSV loader"):
                run_weka(words)
    assert n_read > 60


@pytest.mark.parametrize(
    ("sample", "saver"), [("credit-g", "CSV"), ("vote", "CSV"), ("labor", "CSV"), ("iris", "LibSVM")]
)
def test_a_file_that_weka_saved(sample, saver, weka_samples, tmp_path):
    file = tmp_path / f"saved.{saver.lower()}"
    file.write_text(printed_by_weka(f"weka.core.converters.{saver}Saver", "-i", weka_samples / f"{sample}.arff")[0])
    assert same_as_weka(RELIEFF, "-i", file)
    assert sample == "credit-g" or same_as_weka(f"{FILTERS}.AttributeSelection", "-i", file, "-c", "last")


def test_a_class_of_numbers_is_numeric(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n" + "".join(f"{at % 7},{at % 3 + at % 2},{at % 3}\n" for at in range(30)))
    assert same_as_weka(RELIEFF, "-i", tmp_path / "a.csv")


def test_a_filter_keeps_the_rows_that_weka_would_lose(run_command, tmp_path):
    (tmp_path / "late.csv").write_text("a,y\n" + "1,p\n2,q\n" * 60 + "3,r\n")
    status, printed, messages = run_command("weka", DISCRETIZE, "-i", "late.csv")
    assert (status, printed.partition("@data\n\n")[2].count("\n")) == (0, 121)
    assert "Every row is kept here" in messages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y\n1,p\nNA,q\n", "'a' is a string attribute to Weka, because it starts with a number and later holds 'NA'"),
        (",a,y\n0,1,p\n1,2,q\n", "finds 3 value.s. in line 2, for 2 names. It miscounts where a name is blank"),
        ("a;y\n1;p\n2;q\n", "names with commas between them"),
        ("a,a,y\n1,1,p\n2,2,q\n", "the same name"),
        ("a,y\n", "string attribute"),
    ],
)
def test_what_weka_cannot_read_is_refused_with_the_cause(text, message, tmp_path):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        run_weka([RELIEFF, "-i", tmp_path / "bad.csv"])
