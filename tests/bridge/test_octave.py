"""Our .m files, in real Octave."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bridge_kit import fit, make_table

from fsparity.api import dispatch
from fsparity.bridge import mcode
from fsparity.catalogue import find_method

BITS = (np.arange(16)[:, None] >> np.arange(3, -1, -1)) & 1
AND = make_table(BITS, BITS[:, 1] & BITS[:, 3])
# Columns 0 and 1 are copies, column 2 tells less but something new, and column 3 nothing.
COPIES = make_table(BITS[:, [0, 0, 1, 3]], 2 * BITS[:, 0] + (BITS[:, 1] & BITS[:, 2]))


def test_fsp_scores_by_absolute_weight_and_ranks_ties_by_column():
    selection = fit(AND, "fsp")
    assert selection.scores.tolist() == [0, 3, 0, 2]
    assert selection.ranking.tolist() == [1, 3, 0, 2]
    assert fit(AND, "fsp", n_features_to_select=1).ranking.tolist() == [1]


def test_fsp_fills_gaps_with_the_mean_and_scales():
    # The first column becomes 1, 0.5, 0. One epoch adds the first row, takes the second away and then passes.
    table = make_table([[30, 7, np.nan], [np.nan, 7, np.nan], [10, 7, np.nan]], [1, 0, 0])
    assert fit(table, "fsp", max_epochs=1).scores.tolist() == [0.5, 0, 0]


def test_fsp_sums_one_unit_for_each_class():
    y = np.random.default_rng(0).integers(0, 3, 16)
    units = [fit(make_table(BITS, y == label), "fsp", max_epochs=7).scores for label in range(3)]
    assert fit(make_table(BITS, y), "fsp", max_epochs=7).scores.tolist() == sum(units).tolist()


def test_mrmr_puts_features_outside_the_pool_last_by_relevance():
    assert fit(COPIES, "mrmr").ranking.tolist() == [0, 2, 1, 3]
    assert fit(COPIES, "mrmr", pool=None).ranking.tolist() == [0, 2, 1, 3]
    assert fit(COPIES, "mrmr", pool=2).ranking.tolist() == [0, 1, 2, 3]
    assert fit(COPIES, "mrmr", pool=1, n_features_to_select=3).ranking.tolist() == [0, 1, 2]


def test_small_integer_codes_in_any_order_cross_as_doubles():
    codes = np.asfortranarray(COPIES.values * 255, np.uint8)
    selection = fit(replace(COPIES, values=codes), "mrmr")
    assert (selection.ranking.tolist(), selection.scores) == ([0, 2, 1, 3], None)


@pytest.mark.parametrize("method_id", ["mrmr", "fsp"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1)])
def test_a_single_row_or_column_keeps_its_shape(method_id, shape):
    table = make_table(np.ones(shape), np.arange(shape[0]), n_classes=3)
    assert fit(table, method_id).ranking.tolist() == list(range(shape[1]))


@pytest.mark.parametrize(("method_id", "evidence"), [("mrmr", "recorded"), ("fsp", "reference")])
def test_provenance_says_that_the_code_is_ours(method_id, evidence):
    found = dispatch.provenance(find_method(method_id), "octave", {})
    assert re.fullmatch(r"Octave \d+\.\d+\.\d+", found.version)
    assert found.evidence == evidence


def test_the_m_files_avoid_syntax_that_only_octave_has():
    only_octave = r'[#"!]|\+\+|[-+*/]=|\)\(|\bend(if|for|while|function)\b|\b(printf|rows|columns|until)\b'
    files = list(Path(mcode.__file__).parent.glob("functions/*.m"))
    assert files
    for path in files:
        assert not re.search(only_octave, re.sub("%.*", "", path.read_text())), path.name
