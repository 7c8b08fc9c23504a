"""Kononenko's criterion (1995) keeps a cut if it shortens the message that states the class counts and the labels."""

import numpy as np

from fsparity.native.numerics.logarithm import LN2, exact_logs
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.preparations.mdl.cuts import CutFinder
from fsparity.plumbing.arrays import Floats, Indices, Mask


class KononenkoCutFinder(CutFinder):
    def _is_worth(self, gain: Floats, left: Indices, right: Indices, n_candidates: Indices) -> Mask:
        n_classes = np.count_nonzero(left + right, axis=0)
        before = _bits_for_labels(left + right) + _bits_for_counts(left + right, n_classes)
        for_counts = _bits_for_counts(left, n_classes) + _bits_for_counts(right, n_classes)
        for_cut = exact_logs(n_candidates.astype(np.float64)) / LN2
        return before > for_cut + for_counts + (_bits_for_labels(left) + _bits_for_labels(right))


def _log_factorials(counts: Indices) -> Floats:
    from scipy.special import gammaln

    return np.asarray(gammaln(counts + 1.0))


def _bits_for_counts(counts: Indices, n_classes: Indices) -> Floats:
    places = counts.sum(axis=0) + n_classes - 1
    return (_log_factorials(places) - _log_factorials(n_classes - 1) - _log_factorials(counts.sum(axis=0))) / LN2


def _bits_for_labels(counts: Indices) -> Floats:
    return (_log_factorials(counts.sum(axis=0)) - ordered_sums(_log_factorials(counts))) / LN2
