"""A program that uses only the public interface, so that it runs on any release.

Run under a release, it writes what that release promises: `python released.py FOLDER`, where the folder holds
`study.toml` and `plants.csv`. The tests in `tests/release` then ask the same of today's code.
"""

import dataclasses
import inspect
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.naive_bayes import GaussianNB

import fsparity
import fsparity.parity
import fsparity.study
import fsparity.study.measures
from fsparity.cli.main import app

SETTINGS = [
    *((method, {}) for method in ["chi2", "infogain", "relieff", "mrmr", "cfs", "fcbf", "interact", "consistency"]),
    *((method, {}) for method in ["svm-rfe", "fsp", "wrapper-c45", "wrapper-knn", "wrapper-nb"]),
    ("chi2", {"threshold": 2.0, "missing_separate": True}),
    ("infogain", {"n_features_to_select": 2}),
    ("relieff", {"n_neighbors": 3, "sample_size": 20, "seed": 7, "threshold": 0.0}),
    ("mrmr", {"scheme": "miq", "pool": 4, "discretize": "mdl", "n_features_to_select": 5}),
    ("cfs", {"direction": "bidirectional", "stale_limit": 2, "locally_predictive": False, "missing_separate": True}),
    ("fcbf", {"threshold": 0.2}),
    ("interact", {"threshold": 0.05}),
    ("consistency", {"search": "greedy", "conservative": True}),
    ("svm-rfe", {"solver": "fast", "n_features_to_select": 3}),
    ("fsp", {"max_epochs": 3}),
    ("wrapper-nb", {"search": "greedy", "direction": "backward", "folds": 3, "threshold": -1.0, "seed": 4}),
]
WEKA_STRINGS = [
    ["weka.attributeSelection.InfoGainAttributeEval -M", "weka.attributeSelection.Ranker -T 0.1 -N -1"],
    ["ChiSquaredAttributeEval", "Ranker -T -1.7976931348623157E308 -N 3"],
    ["ReliefFAttributeEval -M 20 -D 7 -K 3", None],
    ["SVMAttributeEval -X 1 -Y 0 -Z 0 -P 1.0E-25 -T 1.0E-10 -C 1.0 -N 0", "Ranker -N 2"],
    ["CfsSubsetEval -L -M -P 1 -E 1", "BestFirst -D 2 -N 3"],
    ["ConsistencySubsetEval", "GreedyStepwise -B -T -1.7976931348623157E308 -N -1 -num-slots 1"],
    ["SymmetricalUncertAttributeSetEval", "FCBFSearch -D false -T 0.2 -N -1"],
    [None, "INTERACT -T 0.05"],
    [
        "WrapperSubsetEval -B weka.classifiers.trees.J48 -F 3 -T 0.1 -R 2 -E DEFAULT -- -C 0.25 -M 2",
        "GreedyStepwise -C",
    ],
]
COMMANDS = [
    "select plants.csv --method cfs --set direction=backward --target kind --drop plot --json",
    "select plants.csv --method mrmr --set pool=none --categorical soil --drop plot --json",
    "select plants.csv --weka-evaluator InfoGainAttributeEval --weka-search Ranker --drop plot --json",
]


def selectors():
    return [
        fsparity.ChiSquared(3),
        fsparity.InfoGain(threshold=0.1, missing_separate=True),
        fsparity.ReliefF(2, n_neighbors=3),
        fsparity.MRMR(3, scheme="miq"),
        fsparity.SVMRFE(2),
        fsparity.FSP(4),
        fsparity.CFS(search="greedy"),
        fsparity.FCBF(),
        fsparity.Interact(threshold=0.02),
        fsparity.Consistency(direction="backward"),
        fsparity.Wrapper("knn", folds=3),
        fsparity.Wrapper(GaussianNB(), search="greedy"),
        SelectKBest(fsparity.infogain_scores, k=2),
    ]


def plants(folder):
    return fsparity.read_table(folder / "plants.csv", drop=["plot"])


def complete_numbers(table):
    return table.X.select_dtypes("number").fillna(0.0), table.y


def names():
    """Each public name: its arguments with their kinds and defaults, and its attributes."""
    modules = (fsparity, fsparity.parity, fsparity.study, fsparity.study.measures)
    found = {f"{module.__name__}.{name}": getattr(module, name) for module in modules for name in module.__all__}
    return {name: _described(value) for name, value in found.items() if callable(value)}


def _described(value):
    if isinstance(value, type) and issubclass(value, Exception):
        return {"arguments": [], "attributes": [], "bases": [base.__name__ for base in value.__mro__]}
    arguments = [
        [argument.name, argument.kind.name, None if argument.default is argument.empty else repr(argument.default)]
        for argument in inspect.signature(value).parameters.values()
    ]
    attributes = [name for name in dir(value) if not name.startswith("_")] if isinstance(value, type) else []
    return {"arguments": arguments, "attributes": attributes, "bases": []}


def _default_of(option):
    """An option may become repeatable, as long as its default stays the same."""
    default = option.to_info_dict()["default"]
    return repr(default[0] if isinstance(default, list | tuple) and len(default) == 1 else default)


def flags():
    """Each command's arguments and options, with their defaults."""
    return {
        name: {word: _default_of(option) for option in command.params for word in option.opts}
        for name, command in (
            (name, app.get_command(click.Context(app), name)) for name in app.list_commands(click.Context(app))
        )
    }


def results(folder, table, **door):
    return {
        "table": [table.features, table.classes, table.target, table.dropped_rows, table.X.shape, table.y.tolist()],
        "select": [_chosen(fsparity.select(table, method=method, **params, **door)) for method, params in SETTINGS],
        "from_weka": [fsparity.from_weka(*strings) for strings in WEKA_STRINGS],
        "commands": [_printed(command + " --as-original" * bool(door), folder) for command in COMMANDS],
    }


def _chosen(selection):
    parts = ("method", "subset", "ranking", "order", "scores", "merit", "dropped_rows")
    return {part: getattr(selection, part) for part in parts}


def _printed(command, folder):
    words = [sys.executable, "-c", "from fsparity.cli.main import main; main()", *command.split()]
    printed = json.loads(subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout)
    return {key: value for key, value in printed.items() if key != "seconds"}


def stored(folder):
    """All that a store holds, as `open_results` gives it."""
    with fsparity.study.open_results(folder) as store:
        fits = [[dataclasses.asdict(fit) for fit in store.fits(series)] for series in store.study.series]
        return {"study": dataclasses.asdict(store.study), "fits": fits}


def as_json(value):
    return json.dumps(value, default=lambda array: np.asarray(array).tolist(), separators=(",", ":")) + "\n"


def write_promises(folder):
    X, y = complete_numbers(table := plants(folder))
    fitted = [selector.fit(X, y) for selector in selectors()]
    kept = {"table": table, "selectors": [(selector, selector.transform(X)) for selector in fitted]}
    (folder / "fitted.pickle").write_bytes(pickle.dumps(kept, protocol=4))
    with tempfile.TemporaryDirectory() as out:
        fsparity.study.run_study(folder / "study.toml", out, report=False)
        shutil.copy(Path(out, "results.sqlite"), folder)
    promises = {"names": names(), "flags": flags(), "results": results(folder, table), "store": stored(folder)}
    for name, value in promises.items():
        (folder / f"{name}.json").write_text(as_json(value))


if __name__ == "__main__":
    write_promises(Path(sys.argv[1]))
