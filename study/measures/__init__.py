"""This package offers the measures of both papers, and some that they lack. Features count from 0."""

from fsparity.measures.comparison import (
    Friedman,
    dots,
    friedman,
    fused_scores,
    mean_ranks,
    nemenyi_difference,
    pareto_front,
)
from fsparity.measures.distances import jaccard_distance, kendall_distance, spearman_distance, tanimoto_distance
from fsparity.measures.losses import average_error, f1_loss, hamming_loss, overlap_score, ranking_loss
from fsparity.measures.scalars import (
    Estimate,
    five_percent_amount,
    scalars_2012,
    scalars_2018,
    time_exponents,
    volume,
    volume_interval,
)
from fsparity.measures.stability import empty_share, kuncheva_index, nogueira_index
from fsparity.measures.svm_error import kept_by_ranker, svm_error

__all__ = [
    "Estimate",
    "Friedman",
    "average_error",
    "dots",
    "empty_share",
    "f1_loss",
    "five_percent_amount",
    "friedman",
    "fused_scores",
    "hamming_loss",
    "jaccard_distance",
    "kendall_distance",
    "kept_by_ranker",
    "kuncheva_index",
    "mean_ranks",
    "nemenyi_difference",
    "nogueira_index",
    "overlap_score",
    "pareto_front",
    "ranking_loss",
    "scalars_2012",
    "scalars_2018",
    "spearman_distance",
    "svm_error",
    "tanimoto_distance",
    "time_exponents",
    "volume",
    "volume_interval",
]
