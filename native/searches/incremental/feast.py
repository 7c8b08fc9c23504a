"""These are the criteria of FEAST (Brown, Pocock, Zhao and Luján 2012), with its order of sums and its stopping."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.pairs.feast import FeastInformation, GivenAllChosen
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.incremental.criteria import CMIM, JMI, MID
from fsparity.native.searches.incremental.criterion import LATEST, RELEVANCE_MINUS_SUM, RELEVANCE_PLUS, SUM, Criterion
from fsparity.native.searches.incremental.loop import IfWorthless, Original, choose, most_relevant
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


def beta_gamma(beta: float, gamma: float) -> Criterion:
    """Return the criterion that takes beta I(S; X) - gamma I(S; X | Y) from the relevance, for each chosen feature."""
    if gamma == 0:
        formula = None if beta == 1 else lambda redundancy: beta * redundancy
        return Criterion(RELEVANCE_MINUS_SUM, ("redundancy",), formula, sensitivity=abs(beta))
    return Criterion(
        RELEVANCE_MINUS_SUM,
        ("redundancy", "conditional redundancy"),
        lambda redundancy, conditional: beta * redundancy - gamma * conditional,
        sensitivity=abs(beta) + abs(gamma),
    )


ICAP = Criterion(
    RELEVANCE_PLUS,
    ("redundancy", "conditional redundancy"),
    lambda redundancy, conditional: np.minimum(conditional - redundancy, 0),
    sensitivity=2,
)
"""Jakulin (2005) counts an interaction with a chosen feature only if it is a loss."""
DISR = Criterion(SUM, ("joint", "joint entropy"), np.divide)
"""Meyer and Bontempi (2006) divide each of JMI's terms by the joint entropy."""
CMI = Criterion(LATEST, ("conditional",))
"""A feature is worth what it tells of the class given all the chosen ones together."""


def feast(information: FeastInformation, table: Table, params: Params, workers: Workers) -> Selection:
    name, wanted = params["criterion"], params["n_features_to_select"] or table.n_features
    if name == "mim":
        ranking = most_relevant(information.estimates, information, wanted)
        return Selection(ranking=ranking, criterion=information.relevance(ranking))
    if (table.labels == table.labels[0]).all():  # FEAST selects nothing for one class
        return Selection(ranking=np.empty(0, np.int64), criterion=np.empty(0))
    criterion, if_worthless = _declared(name, params, information, table.weights is not None)
    given = GivenAllChosen(information, workers) if criterion is CMI else information
    original = Original(given, if_worthless=if_worthless, gives_merits=True)
    ranking, merits, _ = choose(given.estimates, criterion, original, wanted, workers)
    return Selection(ranking=ranking, criterion=merits)


def _declared(
    name: str, params: Params, information: FeastInformation, is_weighted: bool
) -> tuple[Criterion, IfWorthless]:
    beta, least_entropy = params.get("beta", 1.0), max(information.estimates.class_entropy, 1e-300)
    declared: dict[str, tuple[Criterion, IfWorthless]] = {
        "mifs": (beta_gamma(beta, 0), "go on"),
        "mrmr": (MID, "go on"),
        "cmim": (CMIM, "take the first column" if is_weighted else "go on"),
        "jmi": (JMI, "take the first column"),
        "disr": (DISR._replace(sensitivity=2 / least_entropy), "take the first column"),
        "cife": (beta_gamma(1, 1), "go on"),
        "icap": (ICAP, "go on"),
        "condred": (beta_gamma(0, 1), "go on"),
        "betagamma": (beta_gamma(beta, params.get("gamma", 1.0)), "go on"),
        "cmi": (CMI, "stop"),
    }
    return declared[name]


def fcbf(information: FeastInformation, table: Table, params: Params, workers: Workers) -> Selection:
    """Drop a feature if a more relevant one predicts it strictly better than it predicts the class.

    Yu and Liu (2003) drop it on equality too.
    """
    columns, estimates = np.arange(table.n_features), information.estimates
    entropy, class_entropy = information.entropies(columns)
    scores: Floats = np.nan_to_num((2 * information.relevance(columns)) / (entropy + class_entropy))
    remaining, kept = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > params["threshold"])], []
    while len(remaining):
        leader, remaining = remaining[0], remaining[1:]
        kept.append(leader)
        if len(remaining):
            redundancy = estimates.beside(("redundancy",), leader, remaining)[0]
            entropies = entropy[leader] + entropy[remaining]
            if (close := np.abs(2 * redundancy - scores[remaining] * entropies) <= 2 * estimates.doubt).any():
                redundancy[close] = information.of_pairs(
                    ("redundancy",), np.full(close.sum(), leader), remaining[close]
                )[0]
            remaining = remaining[~((2 * redundancy) / entropies > scores[remaining])]
        progress.advance("Removing redundant features", table.n_features - len(remaining), table.n_features)
    order = np.array(kept, np.int64)
    return Selection(subset=np.sort(order), order=order, scores=scores)
