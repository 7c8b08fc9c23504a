"""These are all the protocols that a store may hold. docs/reproduction.md gives the evidence for each reading."""

from dataclasses import replace

from fsparity.plumbing.errors import InputError
from fsparity.study.protocols.model import (
    Drawing,
    GridChange,
    MethodSetup,
    Notes,
    Protocol,
    ScoringRules,
    SubsetDistance,
    doubling,
)

_FILTERS = ("chi2", "infogain", "relieff", "mrmr", "cfs", "fcbf", "interact", "consistency")
_LEARNING = ("fsp", "svm-rfe", "wrapper-c45", "wrapper-knn", "wrapper-nb")

_DEFAULT = Protocol(
    "default",
    1,
    Notes(
        "This study used the default protocol, which mends what look like mistakes in the papers, so its values are "
        "not expected to match theirs. --protocol as-published comes nearer."
    ),
)

_FIRST_READINGS = Protocol(
    "as-published",
    1,
    Notes(
        "This study used the as-published protocol: a reconstruction that fits the printed tables, with what look like "
        "their mistakes. Use it to compare with the papers, never to judge a method.",
        "The as-published protocol repeats what look like the papers' mistakes. Judge no method by it.",
        "Under the as-published protocol, all six Monk columns count as relevant, Corral's correlated column is left "
        "out of the Hamming loss, rankings are compared by absolute correlations, two empty subsets are 1.5 apart, and "
        "a wrapper's distance is halfway to 1.",
    ),
    Drawing(shuffles_columns=False, generator_options={"led": {"rotation": True}}),
    scoring=ScoringRules(
        relevant=dict.fromkeys(("monk1", "monk3"), tuple(range(6))),
        outside_hamming_loss={"corral": (5,)},
        correlates_lists=True,
        ignores_sign=True,
        subset_distance=SubsetDistance(of_two_empty=1.5),
        subset_distance_by_family={"wrapper": SubsetDistance(least=0.5)},
        fscore_is_overlap=True,
        selects_before_folds=True,
    ),
)

_SECOND_READINGS = Protocol(
    "as-published",
    2,
    _FIRST_READINGS.notes._replace(
        beside_the_papers=f"{_FIRST_READINGS.notes.beside_the_papers} Many of these numbers helped to choose it, so "
        "agreement with them is a fit, and no prediction. Its noise on SD1-3, and that mRMR sees two classes on Led, "
        "are guesses."
    ),
    Drawing(
        shuffles_columns=False,
        generator_options={
            **_FIRST_READINGS.drawing.generator_options,
            **{name: {"noise_values": 3} for name in ("monk1", "monk2", "monk3")},
            **{name: {"unfactored": True} for name in ("sd1", "sd2", "sd3")},
        },
        in_file_order=True,
        stratified=False,
        coded_by_appearance={"kddcup99": (1, 2, 3)},
    ),
    MethodSetup({"interact": {"locally_predictive": True}}, one_against_rest={("mrmr", "led"): 1}),
    (
        GridChange("embedded", ["fsp"], doubling(16, 128), doubling(16, 1024)),
        GridChange("embedded", ["svm-rfe"], n_samples=doubling(8, 4096)),
        GridChange("microarray", ["fsp"], n_samples=(27, 81, 243)),
        GridChange("kddcup99", _FILTERS, n_features=(8, 16, 32, 41)),
        GridChange("kddcup99", _LEARNING, (16, 32, 41), doubling(16, 1024)),
    ),
    replace(_FIRST_READINGS.scoring, kept_by_ranker=10),
)

_NEWEST_FIRST = (_DEFAULT, _SECOND_READINGS, _FIRST_READINGS)


def find_protocol(name: str, edition: int | None = None) -> Protocol:
    """Return the named protocol, by default in its newest edition."""
    for protocol in _NEWEST_FIRST:
        if protocol.name == name and edition in (None, protocol.edition):
            return protocol
    raise InputError(f"These results follow edition {edition} of {name!r}, which is unknown here. Upgrade fsparity.")
