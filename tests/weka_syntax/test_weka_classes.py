"""A class that Weka has and fsparity lacks is named as such, and a bare class has the defaults that Weka gives it."""

import re
from itertools import islice
from zipfile import ZipFile

import pytest
from real_weka import jars, printed_by_weka, spelled_out

import fsparity
from fsparity import InputError, from_weka
from fsparity.catalogue import METHODS
from fsparity.model.typed_scheme import REFUSED
from fsparity.model.weka_classes import LEARNERS, ONLY_IN_WEKA, role_of
from fsparity.parity.generate.cases import distinct_cases

NATIVE = {part.weka.short_name: part.weka.name for each in METHODS.values() for part in each.parts if part.weka}
PLACES = {
    "learner": lambda name: (f"WrapperSubsetEval -B {name}", None),
    "evaluator": lambda name: (name, None),
    "search": lambda name: ("CfsSubsetEval", name),
}


def test_the_lists_are_those_of_wekas_jars():
    entries = " ".join(name for line in ONLY_IN_WEKA for jar in jars(line) for name in ZipFile(jar).namelist())
    classes = {name.replace("/", ".") for name in re.findall(r"(weka/[\w/]+)\.class", entries)}
    families = re.compile(r"weka\.classifiers\.(bayes|functions|lazy|meta|mi|misc|rules|trees)\.\w+")
    learners = {
        name for name in filter(families.fullmatch, classes) if not re.search(r"(\.Rule|Stats|Key|Info)$", name)
    }
    assert learners <= {*LEARNERS.values()} <= classes
    selecting = re.compile(r"weka\.attributeSelection\.(\w+(Eval|[a-z]Search(V1)?|ForwardSelection))")
    named = {found[1] for found in map(selecting.fullmatch, classes) if found} - {"RankedOutputSearch"}
    assert named - NATIVE.keys() == {name for names in ONLY_IN_WEKA.values() for name in names}


def test_every_class_that_only_weka_has_is_named_as_such():
    selecting = {name: f"weka.attributeSelection.{name}" for names in ONLY_IN_WEKA.values() for name in names}
    for short, full in (LEARNERS | selecting).items():
        for name in () if short in NATIVE or short in REFUSED else (short, full):
            with pytest.raises(InputError, match=f"{short} is not .* although Weka has it.*--backend weka") as caught:
                from_weka(*PLACES[role_of(short)](name))
            assert "Did you mean" not in str(caught.value)


@pytest.mark.parametrize(
    ("role", "name", "message"),
    [
        ("evaluator", "InfoGainAtributeEval", "Did you mean 'InfoGainAttributeEval'"),
        ("search", "bestfirst", "Did you mean 'BestFirst'"),
        ("learner", "RandomForrest", "Did you mean 'RandomForest'"),
        ("search", "PSOSearch", "not supported. If it comes from a package"),
        ("evaluator", "SignificanceAttributeEval", "not supported. If it comes from a package"),
        ("evaluator", "CVAttributeEval", "not supported. If it comes from a package"),
        ("evaluator", "SMO", "SMO is no evaluator. It is the learner, which follows -B"),
        ("search", "RankSearch -A FilteredAttributeEval", "FilteredAttributeEval is not supported natively"),
    ],
)
def test_only_a_misspelling_gets_a_suggestion(role, name, message):
    with pytest.raises(InputError, match=message):
        from_weka(*PLACES[role](name))


@pytest.mark.parametrize("name", ["SMO", "weka.classifiers.trees.RandomForest", "RaceSearch", "ScatterSearchV1"])
def test_such_a_class_is_no_misspelt_method(name):
    with pytest.raises(InputError, match=r"Unknown method [^?]*--backend weka[^?]*$"):
        fsparity.select([[0], [1]], [0, 1], name)


@pytest.mark.parametrize(
    ("evaluator", "search"),
    [
        ("WrapperSubsetEval -B SMO", "GreedyStepwise"),
        ("WrapperSubsetEval -B Id3", "BestFirst"),
        ("CfsSubsetEval", "ScatterSearchV1"),
    ],
)
def test_the_way_that_is_offered_works(evaluator, search, weka_samples):
    table = fsparity.read_table(weka_samples / "contact-lenses.arff")
    assert 3 in fsparity.select(table, method="weka", backend="weka", evaluator=evaluator, search=search).subset


def bare_commands():
    """Yield each class with no options, both by itself and inside another, where Weka makes it in another way."""
    for name, full in NATIVE.items():
        if name in ("INTERACT", "FCBFSearch", "Ranker"):  # Weka lacks the first, and the others come with evaluators
            continue
        if name in LEARNERS:
            yield f"@WrapperSubsetEval -s @BestFirst -B {full}"
            yield f"@ClassifierSubsetEval -s @BestFirst -T -B {full} --"
            yield f"@CfsSubsetEval -s '@RankSearch -A @ClassifierAttributeEval -- -B {full}'"
            yield f"@CfsSubsetEval -s '@RankSearch -A @ClassifierSubsetEval -- -T -B {full}'"
        elif role_of(name) == "search":
            yield from (f"@{evaluator}SubsetEval -s {full}" for evaluator in ("Cfs", "Consistency"))
        elif name.endswith("SetEval"):
            yield f"{full} -s @FCBFSearch"
        elif not name.startswith(("Wrapper", "Classifier")):
            yield f"{full} -s @{'BestFirst' if name.endswith('SubsetEval') else 'Ranker'}"
            outer = "Consistency" if name.startswith(("SVM", "Cons")) else "Cfs"
            yield f"@{outer}SubsetEval -s '@RankSearch -A {full}'"


@pytest.mark.parametrize("command", list(bare_commands()))
def test_a_bare_class_runs_as_in_weka(command, weka_samples, tmp_path):
    name, *options = spelled_out(command)
    words = [name, "-i", tmp_path / "some.arff", *options]
    words[2].write_text("".join((weka_samples / "diabetes.arff").read_text().splitlines(keepends=True)[:-620]))
    assert fsparity.run_weka(words) == printed_by_weka(*words)[0]


def test_parity_draws_bare_strings():
    typings = [case.typing for case in islice(distinct_cases(METHODS["cfs"], 0, 250), 250) if case.typing]
    assert any(" " not in typing.evaluator for typing in typings)
    assert len({typing.search for typing in typings if " " not in typing.search}) >= 4
