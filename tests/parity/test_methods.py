"""Every method against real Weka or real Octave."""

import numpy as np
import pytest
from literal import assert_parity

from fsparity import read_table
from fsparity.catalogue import METHODS
from fsparity.native.preparations.mdl.compiled import cuts
from fsparity.native.preparations.mdl.compiled.histogram import may_be_cut
from fsparity.parity import check_generated
from fsparity.parity.generate.cases import Wanted

SAMPLES = """breast-cancer contact-lenses credit-g diabetes glass ionosphere iris iris.2D labor segment-challenge
segment-test soybean unbalanced vote weather.nominal weather.numeric""".split()  # noqa: SIM905
WEKA_FILTERS = [method.id for method in METHODS.values() if (method.family, method.original) == ("filter", "weka")]
BY_OUR_REFERENCE = ("ftest", "mrmr-f")  # as for FS-P, no original has quirks to be found
SETTINGS = [(method, setting) for method in METHODS.values() for setting in method.recorded_apart]


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_generated_inputs(method, original_of_method):
    examples = 120 if method.family == "filter" and method.id not in BY_OUR_REFERENCE else 25
    result = check_generated(method.id, examples)
    assert result.mismatches == []
    assert (result.passed, result.examples, result.rounding_ties) == (True, examples, 0)


@pytest.mark.parametrize(
    ("method", "setting"), SETTINGS, ids=[f"{method.id} {setting}" for method, setting in SETTINGS]
)
def test_each_search_option_and_measure(method, setting, original_of_method):
    examples, wanted = 10 if method.family == "filter" else 3, Wanted.of_setting(setting, vary=True)
    result = check_generated(
        method.id, examples, params=wanted.fixed, target_type=wanted.target_type, weighted=wanted.weighted, vary=True
    )
    assert (result.mismatches, result.examples) == ([], examples)


@pytest.mark.parametrize("examples", [2, 5])
def test_large_inputs_count_among_the_examples(examples):
    result = check_generated("infogain", examples, deep=True)
    assert (result.passed, result.examples) == (True, examples)


@pytest.mark.parametrize("sample", [*SAMPLES, pytest.param("supermarket", marks=pytest.mark.deep)])
def test_wekas_samples(sample, weka_samples):
    table = read_table(weka_samples / f"{sample}.arff")
    for method in WEKA_FILTERS:
        assert_parity(table, method=method, **({"sample_size": 200} if method == "relieff" else {}))


@pytest.mark.parametrize("method", WEKA_FILTERS)
def test_colon(method, shared_data):
    assert_parity(read_table(shared_data / "colon.csv.gz"), method=method)


@pytest.mark.parametrize("offset", [0, 1e5, 1e11, 1e12], ids=["radix", "insertion", "mended keys", "NumPy"])
def test_each_way_of_sorting_a_long_column(offset):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=1500)
    X = offset + 50 * (rng.normal(size=(1500, 6)) + np.outer(y - 1, np.arange(6)))
    assert_parity(np.where(rng.random(X.shape) < 0.05, np.nan, X), y, "infogain")


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_histogram_rules_out_noise_and_no_column_that_weka_cuts(n_classes, monkeypatch):
    rng, kept = np.random.default_rng(n_classes), []
    y = rng.integers(n_classes, size=1200)
    X = rng.standard_t(3, size=(1200, 400)) + np.outer(y, np.linspace(0, 0.4, 400))
    X[:, ::3], X[:, 1::7] = X[:, ::3].round(1), np.where(rng.random((1200, 57)) < 0.3, np.nan, X[:, 1::7])
    monkeypatch.setattr(cuts, "may_be_cut", lambda *given: kept.append(may_be_cut(*given)) or kept[-1])
    assert_parity(X, y, "infogain", missing_separate=True)
    assert 100 < len(np.concatenate(kept)) < 390


@pytest.mark.parametrize("method", ["infogain", "fcbf"])
def test_a_count_whose_logarithm_the_c_library_misrounds(method):
    y = np.arange(16_384) >= 9170
    X = np.column_stack((y, ~y, np.arange(16_384) % 7, y))
    assert_parity(X, y, method)
