"""Everything follows from the declarations."""

import ast
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import as_table, table_as_given

from fsparity import InputError, Table, from_weka
from fsparity.api import dispatch
from fsparity.catalogue import METHODS
from fsparity.catalogue.searches import RANKER, STABLE_RANKER
from fsparity.catalogue.subset_searches import BEST_FIRST
from fsparity.model.parts import Accepts
from fsparity.parity.generate.options import options, searches
from fsparity.weka_syntax.writing import to_weka

ROOT = Path(__file__).parents[2]
TABLE = as_table(np.eye(12), np.arange(12) % 2)
IN_WEKA = {method.id: method for method in METHODS.values() if method.original == "weka"}


def test_the_declarations_load_no_numpy():
    code = "import sys, fsparity; fsparity.from_weka('CfsSubsetEval'); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("method", IN_WEKA.values(), ids=IN_WEKA)
@given(data=st.data())
def test_option_strings_read_back_as_they_were_written(method, data):
    drawn = data.draw(options(method, TABLE, data.draw(searches(method))))
    written = to_weka(method, method.resolve(drawn), TABLE)
    method_id, params = from_weka(*map(str, written))
    assert (method_id, to_weka(method, method.resolve(params), TABLE)) == (method.id, written)


def test_option_strings_are_wekas():
    method = METHODS["wrapper-c45"]
    evaluator, search = map(str, to_weka(method, method.resolve({"search": "greedy", "direction": "backward"})))
    assert evaluator.startswith("weka.attributeSelection.WrapperSubsetEval -B weka.classifiers.trees.J48 -F 5 -T 0.01")
    assert search == "weka.attributeSelection.GreedyStepwise -B"


def test_an_evaluator_goes_with_any_search_that_needs_what_it_gives():
    stable, unstable = (
        replace(METHODS["infogain"], searches=(STABLE_RANKER,)),
        replace(METHODS["fsp"], searches=(RANKER,)),
    )
    tied = as_table(np.zeros((4, 5)), [0, 1, 0, 1])
    rankings = [dispatch.run(tied, each, "native", each.resolve({})).ranking.tolist() for each in (stable, unstable)]
    assert rankings == [[0, 1, 2, 3, 4], [4, 1, 2, 3, 0]]
    with pytest.raises(InputError, match="best-first needs merits, but infogain gives scores"):
        replace(METHODS["infogain"], searches=(BEST_FIRST,))


@pytest.mark.parametrize(
    ("accepts", "table", "message"),
    [
        (
            Accepts(),
            Table(np.eye(2), np.array([0.5, 1.5]), ()),
            "infogain needs classes.* correlation, relieff, ftest, mrmr-f, cfs, wrapper-knn",
        ),
        (Accepts(missing_values=False), as_table([[np.nan], [1]], [0, 1]), "has missing values"),
        (
            Accepts(features=("numeric", "nominal")),
            as_table(pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-02"])}), [0, 1]),
            "'day' is a date column",
        ),
    ],
)
def test_a_table_is_held_to_what_the_evaluator_accepts(accepts, table, message):
    method = replace(METHODS["infogain"], evaluator=replace(METHODS["infogain"].evaluator, accepts=accepts))
    with pytest.raises(InputError, match=message):
        dispatch.run(table, method, "native", method.resolve({}))


@pytest.mark.parametrize("backend", ["native", "original"])
@pytest.mark.parametrize("method", [METHODS["infogain"], METHODS["mrmr"]], ids=["infogain", "mrmr"])
def test_unlabelled_rows_are_dropped_for_every_backend(method, backend):
    table = table_as_given([["a", "u"], ["b", "v"], ["b", "u"], ["a", "v"], ["a", "u"]], [0, 1, 0, None, None])
    selection = dispatch.run(table, method, backend, method.resolve({}))
    assert (table.n_samples, selection.dropped_rows, selection.ranking.tolist()) == (5, 2, [1, 0])


def test_no_code_branches_on_an_id():
    ids = {*METHODS, *(part.id for method in METHODS.values() for part in method.parts if part.id != "mdl")}
    about_the_papers = ("analysis/claims", "sections/papers.py")
    branches = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for folder in ("api", "bridge", "cli", "core", "native", "parity", "study")
        for path in (ROOT / folder).rglob("*.py")
        if not any(name in path.as_posix() for name in about_the_papers)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Compare)
        and any(isinstance(side, ast.Attribute) and side.attr in ("id", "method") for side in ast.walk(node))
        and any(isinstance(side, ast.Constant) and side.value in ids for side in ast.walk(node))
    ]
    assert branches == []
