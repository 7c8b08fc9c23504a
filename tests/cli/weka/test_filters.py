"""Weka's two supervised filters and ours, given the same words."""

import io
import itertools
import random

import pytest
from real_weka import FILTERS, printed_by_weka, spelled_out

from fsparity import InputError, run_weka
from fsparity.catalogue import METHODS
from fsparity.parity.generate.arff_text import arff_text
from fsparity.parity.generate.cases import distinct_cases
from fsparity.weka_syntax.writing import to_weka

SELECT, DISCRETIZE = f"{FILTERS}.AttributeSelection", f"{FILTERS}.Discretize"
ODD = """@relation 'odd one'
@attribute note string
@attribute when date "d MMM yy, HH:mm:ss.SSS"
@attribute '' numeric
@attribute kind {'?','50%','a\\tb',"it's"}
@attribute y {p,q}
@data
'x y',"1 Jan 20, 01:02:03.040",0.0000005,'?',p
{0 z,1 "09 Feb 21, 00:00:00.000",2 -0.00000001,4 q}
?,?,5595004306733100123,?,p
w,"3 Mar 22, 23:59:59.999",0.0078125,'a\\tb',q
w,"3 Mar 23, 23:59:59.999",Infinity,"it's",?
"""


@pytest.mark.parametrize(
    "command",
    [
        "iris",
        "glass -E -precision 2",
        "labor -D -spread-attribute-weight",
        "diabetes -K -Y",
        "credit-g -V -R 2,5-8 -decimal 0",
        "segment-test -D -Y -E -K -R first-5 -do-not-check-capabilities",
    ],
)
def test_discretize_on_samples(command, weka_samples):
    sample, *options = command.split()
    words = DISCRETIZE, "-i", weka_samples / f"{sample}.arff", "-c", "last", *options
    assert run_weka(words) == printed_by_weka(*words)[0]


@pytest.mark.parametrize("method_id", ["infogain", "cfs"])
def test_generated_tables(method_id, tmp_path):
    file, chance, n_compared = tmp_path / "drawn.arff", random.Random(0), 0
    for case in itertools.islice(distinct_cases(METHODS[method_id], 0, 20), 20):
        table = (case.table.with_unlabelled or case.table).dense()
        file.write_bytes(arff_text(table, chance.randrange(1000)).encode())
        evaluator, search = map(str, to_weka(case.method, case.params, table))
        switches = [switch for switch in ("-D", "-E", "-K", "-Y") if chance.random() < 0.4]
        for name, *options in ([SELECT, "-E", evaluator, "-S", search], [DISCRETIZE, *switches]):
            words = name, "-i", file, "-c", table.target_attribute + 1, *options
            if "@data" in (theirs := printed_by_weka(*words)[0]):  # Weka refuses some tables that we take
                assert run_weka(words) == theirs
                n_compared += 1
    assert n_compared >= 25


def test_strings_dates_quotes_and_roundings(tmp_path):
    (tmp_path / "odd.arff").write_text(ODD)
    words = DISCRETIZE, "-i", tmp_path / "odd.arff", "-c", "5", "-R", "1"
    assert run_weka(words) == printed_by_weka(*words)[0]


@pytest.mark.parametrize("scheme", [DISCRETIZE, f"{SELECT} -E @InfoGainAttributeEval -S '@Ranker -N 2'"])
def test_batch_mode_treats_the_second_file_as_the_first(scheme, weka_samples, tmp_path):
    head = (weka_samples / "iris.arff").read_text().partition("@DATA")[0]
    (tmp_path / "test.arff").write_text(head + "@DATA\n9,?,0.25,1e-9,?\n{0 5,4 Iris-virginica},{0.25}\n")
    written = []
    for run in (run_weka, lambda words: printed_by_weka(*words)[0]):
        files = tmp_path / f"train-{len(written)}.arff", tmp_path / f"test-{len(written)}.arff"
        inputs = "-i", weka_samples / "iris.arff", "-r", tmp_path / "test.arff", "-c", "last"
        assert run([*spelled_out(scheme), "-b", *inputs, "-o", files[0], "-s", files[1]]) == ""
        written.append([file.read_bytes() for file in files])
    assert written[0] == written[1]


def test_standard_input_and_no_class_given(weka_samples):
    file = weka_samples / "labor.arff"
    assert run_weka([SELECT], io.BytesIO(file.read_bytes())) == printed_by_weka(SELECT, "-i", file)[0]
    with pytest.raises(InputError, match=r"^Standard input: The file is empty"):
        run_weka([SELECT], io.BytesIO())


def test_a_device_is_written_to_and_not_replaced(weka_samples, tmp_path):
    (tmp_path / "sink").symlink_to("/dev/null")
    file = weka_samples / "iris.arff"
    printed = run_weka([DISCRETIZE, "-b", "-i", file, "-o", tmp_path / "sink", "-r", file])
    assert (printed, (tmp_path / "sink").is_symlink()) == (run_weka([DISCRETIZE, "-i", file]), True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-b -i {0}/iris.arff -o out.arff", "the second with -r"),
        ("-i {0}/iris.arff -o out.arff -s BestFirst", "Add -b"),
        ("-b -i {0}/iris.arff -o out.arff -r {0}/glass.arff -s two.arff", "Attribute 1, 'sepallength', differs"),
        ("-b -i {0}/iris.arff -o out.arff -r {0}/iris.arff -s out.arff", "a file of its own"),
        ("-b -i {0}/iris.arff -o two.arff -r out.arff", "no @data line"),
        ("-i out.arff -o out.arff", "would overwrite the input"),
        ("-i {0}/iris.arff -o absent/out.arff", "its folder is missing"),
        ("-i {0}/cpu.arff -o out.arff", "needs a nominal class"),
        ("-i {0}/iris.arff -o out.arff -R 9", "-R 9 is not valid"),
        ("-i {0}/iris.arff -o out.arff -B 10", "does not take '-B'"),
        ("-i {0}/segment-test.arff -o out.arff -precision 0", "Raise -precision"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(options, message, run_command, weka_samples, tmp_path):
    (tmp_path / "out.arff").write_text("@relation earlier")
    status, printed, messages = run_command("weka", DISCRETIZE, *options.format(weka_samples).split())
    assert (status, printed, messages.count("\n"), message in messages) == (2, "", 1, True)
    assert {file.name: file.read_text() for file in tmp_path.glob("*.arff")} == {"out.arff": "@relation earlier"}
