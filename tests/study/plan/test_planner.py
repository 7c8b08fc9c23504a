import re

import pytest
from studies import TINY

from fsparity.plumbing.errors import InputError
from fsparity.study import estimate_study
from fsparity.study.plan.loading import PRESETS
from fsparity.study.plan.planner import make_plan

FITS = {
    "quick": 5 * 2 * 2 * 15,
    "paper-2012": 3 * 2 * 5 * 8,
    "classic": 8 * 7 * 5 * 12,
    "microarray": 9 * 3 * 7 * 4,
    "redundancy": 8 * 5 * 3,
    "wrappers": 3 * 5 * 5 * 10,
    "embedded": (7 + 1) * 5 * 12,
    "colon": 8 * 2 * 6 * 3,
    "kddcup99": (8 * 2 + 2) * 3 * 12 + 3 * 3 * 8,
}
FITS["paper-2018"] = sum(cells for name, cells in FITS.items() if name not in ("quick", "paper-2012"))


@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"paper-times"}))
def test_presets_have_the_papers_grids(preset):
    assert estimate_study(preset).fits == 10 * FITS[preset]


def test_a_protocol_changes_the_grids_of_presets_but_never_a_users_own():
    own = {"name": "embedded", "methods": ["fsp"], "datasets": ["xor"], "n_features": [8], "n_samples": [8]}
    preset, users = (make_plan(study, protocol="as-published").series[0] for study in ("embedded", own))
    assert (preset.cells[0], preset.cells[-1], users.cells) == ((16, 16), (128, 1024), [(8, 8)])


@pytest.mark.parametrize(("given", "params"), [({}, {"locally_predictive": True}), ({"locally_predictive": False}, {})])
def test_a_protocols_parameters_yield_to_the_users(given, params):
    assert make_plan(TINY | method("interact", **given), protocol="as-published").series[0].setting.params == params


def method(name, **params):
    return {"methods": [{"method": name, "params": params}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"repetitons": 3}, "Unknown key 'repetitons'. Did you mean 'repetitions'?"),
        ({"repetitions": 0}, "repetitions: It should be greater"),
        ({"repetitions": True}, "repetitions: It should be a valid integer"),
        ({"n_samples": [8, "many"]}, "n_samples[1]: "),
        ({"n_samples": []}, "n_samples: "),
        ({"n_samples": None}, "n_samples: This key is missing"),
        ({"n_features": [5]}, "n_features: 5 is too few for corral"),
        ({"datasets": ["colon"]}, "n_samples: 64 is more than colon has"),
        ({"protocol": "published"}, "protocol: "),
        ({"time_limit": -1}, "time_limit: "),
        ({"memory_limit": "plenty"}, "memory_limit: 'plenty' is not a size"),
        ({"backends": ["wekka"]}, "backends[0]: Unknown backend"),
        ({"backends": ["octave"]}, "backends: infogain does not run on octave"),
        ({"include": ["clasic"]}, "include[0]: Unknown preset"),
        ({"methods": ["cfs", "cfz"]}, "methods[1]: Unknown method 'cfz'"),
        ({"methods": ["cfs", "cfs"]}, "methods: cfs runs on corral twice"),
        ({"methods": [3]}, "methods[0]: Give a table"),
        ({"methods": ["cfs", {"method": "cfs", "params": {"search": "greedy"}}]}, "methods[1]: Another entry"),
        (method("cfs", serch="greedy"), "methods[0].params.serch: cfs has no parameter"),
        (method("relieff", n_neighbors=0), "methods[0].params.n_neighbors: "),
        (method("chi2", n_features_to_select=2), "methods[0].params.n_features_to_select: A study scores whole"),
        (method("nowhere.Selector"), "methods[0]: Cannot import nowhere.Selector"),
        (method("odd_selectors.Odd", colour=1), "unexpected keyword argument 'colour'"),
        (method("sklearn.feature_selection.SelectKBest", k=-3), "methods[0]: The 'k' parameter"),
        (method("fractions.Fraction"), "methods[0]: fractions.Fraction is not a selector"),
        ({"datasets": ["coral"]}, "datasets[0]: Unknown data set 'coral'"),
        ({"datasets": [{"source": "xor", "rho": 0.5}]}, "datasets[0].rho: This key does not apply"),
        ({"datasets": [{"source": "xor", "scoring": "svm"}]}, "datasets[0].scoring: "),
        ({"datasets": [{"file": "absent.csv"}]}, "datasets[0]: "),
        ({"datasets": [{"file": "a.csv", "target": 1.5}]}, "datasets[0].target: "),
        ({"experiments": [{}, {"name": "b", "methods": ["cfz"]}]}, "experiments[1].methods[0]: Unknown method"),
        ({"experiments": [{"seed": 1}]}, "experiments[0]: Unknown key 'seed'"),
    ],
)
def test_a_mistake_is_refused_by_its_key(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make_plan(TINY | change)


def test_a_file_that_is_not_toml(tmp_path):
    (tmp_path / "bad.toml").write_text("methods = [\nseed = 1")
    with pytest.raises(InputError, match=r"bad\.toml: This is not TOML.*line 2"):
        make_plan(tmp_path / "bad.toml")


def backends(*arguments, **choices):
    found = {}
    for series in make_plan(*arguments, **choices).series:
        found.setdefault(series.setting.id, set()).add(series.backend + "?" * series.optional)
    return found


def test_backends_are_chosen_for_all_methods_or_for_one():
    three = {"methods": ["cfs", "mrmr", "chi2"]}
    assert backends("classic", backends=["cfs=weka", "mrmr=octave"], **three) == {
        "cfs": {"weka"},
        "mrmr": {"octave"},
        "chi2": {"native"},
    }
    assert backends("embedded", backends=["native", "original"]) == {"fsp": {"native", "octave"}, "svm-rfe": {"native"}}
    assert backends("quick", methods=["cfs"]) == {"cfs": {"native", "weka?"}}
    assert backends("quick", methods=["cfs"], backends=["weka"]) == {"cfs": {"weka"}}


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"backends": ["original"]}, "svm-rfe with solver='fast' is native only"),
        ({"backends": ["cfs=weka"]}, "--backend names 'cfs'"),
        ({"methods": ["nope"]}, "Unknown method"),
        ({"datasets": ["nope"]}, "Unknown data set"),
        ({"methods": ["svm-rfe"], "datasets": ["led"]}, "No experiment runs"),
    ],
)
def test_choices_that_cannot_be_met(choices, message):
    with pytest.raises(InputError, match=message):
        make_plan("embedded", **choices)


def test_filters_narrow_a_study_and_add_what_it_lacks():
    def names(*arguments):
        return [series.name[:3] for series in make_plan(*arguments, ["native"]).series]

    assert names("paper-2018", ["fsp"], ["sd1", "xor"]) == [("microarray", "fsp", "sd1"), ("embedded", "fsp", "xor")]
    assert len(names("redundancy", ["cfs"], ["redundancy"])) == 5
    assert names("embedded", ["fcbf"], ["corral"]) == [("embedded", "fcbf", "corral")]
    assert names("quick", ["cfs"], ["xor"]) == [("quick", "cfs", "xor")]
