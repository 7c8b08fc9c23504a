"""These are mRMR as its authors' program and paper have it, and JMI and CMIM as Tribuo has them."""

from functools import partial

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.pairs.measures import Measures
from fsparity.native.evaluators.pairs.peng import PengInformation
from fsparity.native.evaluators.pairs.tribuo import TribuoInformation
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.incremental.criterion import (
    LEAST,
    RELEVANCE_MINUS_MEAN,
    RELEVANCE_OVER_MEAN,
    SUM,
    Criterion,
)
from fsparity.native.searches.incremental.loop import Original, choose
from fsparity.plumbing.arrays import Floats
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

MID = Criterion(RELEVANCE_MINUS_MEAN, ("redundancy",))
"""Peng, Long and Ding (2005) prefer a feature that is relevant, and on average not redundant."""
MIQ = Criterion(RELEVANCE_OVER_MEAN, ("redundancy",), offset=0.01)
FCD = Criterion(RELEVANCE_MINUS_MEAN, ("redundancy",))
"""For Ding and Peng (2005), the relevance of a continuous feature is its F, and a redundancy is a correlation."""
FCQ = Criterion(RELEVANCE_OVER_MEAN, ("redundancy",))
JMI = Criterion(SUM, ("joint",))
"""Yang and Moody (1999) prefer a feature whose pairs with the chosen ones tell most about the class."""
CMIM = Criterion(LEAST, ("conditional",))
"""For Fleuret (2004), a feature is worth the least that it tells of the class, alone or given any chosen one."""

_DIGITS = 12


def mrmr(information: PengInformation, table: Table, params: Params, workers: Workers) -> Selection:
    """Rank the pool of the most relevant features, and then the others by their relevance."""
    criterion, wanted = MIQ if params["scheme"] == "miq" else MID, params["n_features_to_select"] or table.n_features
    original = Original(information, ties="more relevant", pool=params["pool"])
    pooled, _, totals = choose(information.estimates, criterion, original, wanted, workers)
    relevance, redundancy = information.estimates.relevance, np.full(wanted, np.nan)
    ranking = np.append(pooled, np.argsort(-relevance, kind="stable")[len(pooled) : wanted])
    redundancy[: len(pooled)] = _reported(totals / np.maximum(np.arange(len(pooled)), 1))
    merits = np.append(relevance[ranking[0]], criterion.merit(relevance[ranking[1:]], redundancy[1:], 1))
    return Selection(ranking=ranking, criterion=merits, relevance=relevance[ranking], redundancy=redundancy)


def mrmr_f(measures: Measures, table: Table, params: Params, workers: Workers) -> Selection:
    wanted, least = params["n_features_to_select"] or table.n_features, params["least_correlation"]
    floored = partial(np.maximum, 1 / np.sqrt(table.n_samples) if least is None else least)
    criterion = FCD if params["scheme"] == "fcd" else FCQ._replace(formula=floored)
    ranking, merits, totals = choose(measures, criterion, Original(), wanted, workers)
    redundancy = totals / np.maximum(np.arange(wanted), 1)
    return Selection(ranking=ranking, criterion=merits, relevance=measures.relevance[ranking], redundancy=redundancy)


def jmi(information: TribuoInformation, table: Table, params: Params, workers: Workers) -> Selection:
    wanted, relevance = params["n_features_to_select"] or table.n_features, information.estimates.relevance
    ranking, sums, _ = choose(information.estimates, JMI, Original(information), wanted, workers)
    means = sums / np.maximum(np.arange(wanted), 1)
    return Selection(ranking=ranking, criterion=_reported(means), relevance=_reported(relevance[ranking]))


def cmim(information: TribuoInformation, table: Table, params: Params, workers: Workers) -> Selection:
    """Once no feature is worth anything, Tribuo repeats a chosen one, whereas here the rest follow in column order."""
    wanted, relevance = params["n_features_to_select"] or table.n_features, information.estimates.relevance
    worthy, merits, _ = choose(information.estimates, CMIM, Original(information, if_worthless="stop"), wanted, workers)
    ranking = np.append(worthy, np.delete(np.arange(table.n_features), worthy))[:wanted]
    merits = np.append(merits, np.zeros(wanted - len(worthy)))
    return Selection(ranking=ranking, criterion=_reported(merits), relevance=_reported(relevance[ranking]))


def _reported(estimates: Floats) -> Floats:
    """Round away the digits in which the compiled and the NumPy path may differ."""
    return np.asarray(np.abs(estimates).round(_DIGITS))
