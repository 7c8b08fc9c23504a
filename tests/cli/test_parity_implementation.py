import json
from functools import partial
from xml.etree import ElementTree

import pytest

MODULE = """
import fsparity

def right(X, y):
    print("chatter")
    return fsparity.select(X, y, "infogain", categorical="all").scores

def doubled(X, y):
    return 2 * right(X, y)

def rude(X, y):
    raise ValueError("<b>&\\x1b[2J")
"""


@pytest.fixture
def check(run_command, tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)
    return partial(run_command, "parity", "--method", "infogain", "--inputs", "nominal", "--implementation")


def test_a_module_in_the_current_folder_is_checked(check):
    status, output, _ = check("mine:right", "--examples", 5, "--json", "--junit", "out.xml")
    (result,) = json.loads(output)["methods"]
    assert (status, result["backend"], result["counts"]["identical"]) == (0, "weka", 5)
    assert ElementTree.parse("out.xml").find("testsuite").get("failures") == "0"


def test_another_scale_fails_unless_it_is_allowed(check):
    status, output, _ = check("mine:doubled", "--examples", 5, "--junit", "out.xml")
    assert status == 1
    assert "its scores are 2 times the original's" in output
    assert "def test_infogain_scale" in ElementTree.parse("out.xml").find(".//failure").text
    assert check("mine:doubled", "--examples", 5, "--allow", "scale")[0] == 0


def test_a_file_is_the_one_input_and_an_errors_text_stays_text(check, tmp_path):
    (tmp_path / "data.csv").write_text("a,b,class\nx,u,yes\ny,u,no\nx,v,yes\ny,u,yes\n")
    assert "on 1 input(s)" in check("mine:right", "data.csv")[1]
    status, output, _ = check("mine:rude", "data.csv", "--junit", "out.xml")
    assert (status, "\x1b" in output) == (1, False)
    assert "ValueError: <b>&" in ElementTree.parse("out.xml").find(".//failure").get("message")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mine:absent"], "Cannot load the implementation"),
        (["mine:right", "--method", "chi2"], "takes one --method"),
        (["mine:right", "--time-limit", "0"], "time_limit"),
    ],
)
def test_bad_use_exits_2(check, words, message):
    status, _, messages = check(*words)
    assert (status, message in messages) == (2, True), messages
