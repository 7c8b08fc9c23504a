"""These are the eighteen claims. The papers give no thresholds, so those here are ours. Values are a scope's means."""

import math
import operator

import numpy as np

from fsparity.study.analysis.claims.evidence import Evidence, Quantity, Scope, exponent, level, of_surface, scalar
from fsparity.study.analysis.claims.rules import (
    Rule,
    at_least,
    at_most,
    between_methods,
    between_scopes,
    follows,
    highest,
    listed,
    lowest,
    times,
)
from fsparity.study.measures import fused_scores

UNIVARIATE = ("chi2", "infogain")
RANKERS = (*UNIVARIATE, "relieff", "mrmr")
SUBSETS = ("fcbf", "cfs", "consistency", "interact")
FILTERS = (*RANKERS, *SUBSETS)
EMBEDDED = ("svm-rfe", "fsp")
WRAPPERS = ("wrapper-c45", "wrapper-knn", "wrapper-nb")
OF_2012 = ("cfs", "consistency", "interact")

CLASSIC = Scope("the classic sets", "classic", ("corral", "led", "monk1", "monk2", "monk3", "xor", "parity"))
SD = Scope("SD1-3", "microarray", ("sd1", "sd2", "sd3"))
REDUNDANCY = Scope("the redundancy sets", "redundancy", tuple(f"rho {rho:g}" for rho in (0, 0.2, 0.4, 0.6, 0.8)))
WRAPPED = Scope("the wrappers' five sets", "wrappers", ("corral", "led", "monk3", "xor", "parity"))
EMBEDDED_SETS = Scope(CLASSIC.title, "embedded", CLASSIC.datasets)
COLON, KDD = Scope("Colon", "colon", ("colon",)), Scope("KDD Cup", "kddcup99", ("kddcup99",))
PSEUDO = Scope("Colon with pseudo ground truth", "colon", ("colon-pseudo",))
SETS_2012 = Scope("Corral and Led", "2012", ("corral", "led"))
INDEPENDENT, REDUNDANT = REDUNDANCY.only("rho 0"), REDUNDANCY.only("rho 0.8")

MIN_ER, VU_ER, VU_DI, MAX_TT, VU_TT = map(scalar, ("MinEr", "VuEr", "VuDi", "MaxTt", "VuTt"))
ERROR, DISTANCE = level("error"), level("distance")
STEADY = Quantity("the share of surfaces that reach distance 0", lambda result: result.scalars["MinDi"] < 1e-12)
# This uses the F-score, as Hamming loss is divided by m, so it moves along m even where the selection does not.
FSCORE_RANGE = of_surface("the F-score's range along m at the largest n", "fscore", lambda f: np.ptp(f[:, -1]))
FSCORE_DROP = of_surface("the F-score's drop along m at the largest n", "fscore", lambda f: f[0, -1] - f[-1, -1])
STEADIED = of_surface("the distance's fall from 2,000 to 10,000 rows", "distance", lambda d: d[0, 0] - d[0, -1])
ERROR_LEFT = of_surface(
    "the error at n = 128 less the lowest at any n", "error", lambda error: error[:, 4].mean() - error.mean(0).min()
)
SHARED_TIME = Quantity(
    "time at 41 x 1,024", lambda result: next(result.on_grid("time", [41], [1024]).flat, math.nan), is_time=True
)


def _within(factor: float, first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1 - 1 / factor)


def _c45_is_best_compromise(evidence: Evidence) -> tuple[bool, str]:
    results = [evidence.results(method, WRAPPED) for method in WRAPPERS]
    evidence.mean(VU_DI, WRAPPERS, WRAPPED)  # untested with one repetition
    volumes = [np.transpose([[q.read(result) for result in row] for row in results]) for q in (VU_ER, VU_DI, VU_TT)]
    scores = fused_scores(volumes, [1, 1, 1])
    return bool(scores[0] < scores[1:].min()), listed(dict(zip(WRAPPERS, scores, strict=True)))


# fmt: off
CLAIMS: dict[str, list[Rule]] = {
    "Filter error depends more on n than on m.": [follows("error", "n", FILTERS, CLASSIC)],
    "ReliefF reaches error 0 on all seven classic sets and has the best VuEr among rankers.": [
        at_most(MIN_ER, 0, ["relieff"], CLASSIC),
        lowest(VU_ER, ["relieff"], RANKERS, CLASSIC),
    ],
    "The other rankers fail on XOR and Parity.": [
        at_least(ERROR, 0.4, [*UNIVARIATE, "mrmr"], CLASSIC.only(dataset)) for dataset in ("xor", "parity")
    ],
    "Chi-squared and information gain behave almost alike, and are more stable than ReliefF and mRMR.": [
        *(between_methods(volume, ["chi2"], "within 5% of", lambda a, b: _within(1.05, a, b), ["infogain"], CLASSIC)
          for volume in (VU_ER, VU_DI)),
        lowest(VU_DI, UNIVARIATE, RANKERS, CLASSIC),
    ],
    "The distance of ReliefF and mRMR grows mainly with m; that of subset filters falls mainly with n.": [
        *(follows("distance", "m", [method], CLASSIC) for method in ("relieff", "mrmr")),
        follows("distance", "n", SUBSETS, CLASSIC),
    ],
    "Subset filters reach distance 0 more often than rankers.": [
        between_methods(STEADY, SUBSETS, "above", operator.gt, RANKERS, CLASSIC),
    ],
    "ReliefF's time is quadratic in n, about 100 times that of the other rankers. mRMR's is quadratic in m: "
    "it is the fastest ranker on the classic sets and by far the slowest on SD and Colon.": [
        at_least(exponent("n"), 1.5, ["relieff"], CLASSIC),
        times(MAX_TT, ["relieff"], 30, [*UNIVARIATE, "mrmr"], CLASSIC),
        at_least(exponent("m"), 1.5, ["mrmr"], SD),
        lowest(VU_TT, ["mrmr"], RANKERS, CLASSIC),
        *(highest(VU_TT, ["mrmr"], RANKERS, scope) for scope in (SD, COLON)),
    ],
    "Among subset filters INTERACT has the lowest error; FCBF is the fastest, then CFS.": [
        lowest(VU_ER, ["interact"], SUBSETS, CLASSIC),
        lowest(VU_TT, ["fcbf"], SUBSETS, CLASSIC),
        lowest(VU_TT, ["cfs"], OF_2012, CLASSIC),
    ],
    "On Corral, consistency is unaffected by added irrelevant features once n is large.": [
        at_most(FSCORE_RANGE, 0.05, ["consistency"], CLASSIC.only("corral")),
    ],
    "On SD, mRMR has the lowest ranker error, 0, and the largest distance; the univariate rankers are stable; "
    "FCBF is the best subset filter in error and time, and all four are unstable.": [
        lowest(VU_ER, ["mrmr"], RANKERS, SD),
        at_most(MIN_ER, 0.001, ["mrmr"], SD),
        highest(VU_DI, ["mrmr"], RANKERS, SD),
        at_most(DISTANCE, 0.25, UNIVARIATE, SD),
        *(lowest(volume, ["fcbf"], SUBSETS, SD) for volume in (VU_ER, VU_TT)),
        at_least(DISTANCE, 0.5, SUBSETS, SD),
    ],
    "Redundancy destabilises FCBF, CFS, INTERACT, ReliefF and mRMR, but not the univariate rankers; "
    "consistency is always unstable; CFS is the steadiest subset filter.": [
        between_scopes(DISTANCE, REDUNDANT, "over 0.02 above", lambda a, b: a > b + 0.02, INDEPENDENT,
                       ["fcbf", "cfs", "interact", "relieff", "mrmr"]),
        between_scopes(DISTANCE, REDUNDANT, "at most 0.02 above", lambda a, b: a <= b + 0.02, INDEPENDENT, UNIVARIATE),
        *(at_least(DISTANCE, 0.5, ["consistency"], scope) for scope in (INDEPENDENT, REDUNDANT)),
        lowest(VU_DI, ["cfs"], SUBSETS, REDUNDANCY),
    ],
    "At high redundancy, more rows steady CFS and mRMR but make ReliefF less stable.": [
        at_least(STEADIED, 0.005, ["cfs", "mrmr"], REDUNDANT),
        at_most(STEADIED, -0.005, ["relieff"], REDUNDANT),
    ],
    "The C4.5 and k-NN wrappers beat naive Bayes in error; naive Bayes fails on XOR and Parity; "
    "k-NN is much the slowest; C4.5 is the best compromise.": [
        highest(VU_ER, ["wrapper-nb"], WRAPPERS, WRAPPED),
        *(at_least(ERROR, 0.4, ["wrapper-nb"], WRAPPED.only(dataset)) for dataset in ("xor", "parity")),
        *(times(VU_TT, ["wrapper-knn"], 2, [other], WRAPPED) for other in ("wrapper-c45", "wrapper-nb")),
        Rule("wrapper-c45 has the lowest fused rank of the three, with equal weights.", _c45_is_best_compromise, True),
    ],
    "On Corral both embedded methods reach their lowest error near n = 128, and SVM-RFE is over 200 times slower "
    "than FS-P. FS-P does well on Corral and Led, and badly on the Monks, XOR and Parity.": [
        at_most(ERROR_LEFT, 0.05, EMBEDDED, EMBEDDED_SETS.only("corral")),
        times(MAX_TT, ["svm-rfe"], 200, ["fsp"], EMBEDDED_SETS.only("corral")),
        at_most(MIN_ER, 0.05, ["fsp"], EMBEDDED_SETS.only("corral", "led")),
        at_least(ERROR, 0.4, ["fsp"], EMBEDDED_SETS.only("monk1", "monk2", "monk3")),
        at_least(ERROR, 0.4, ["fsp"], EMBEDDED_SETS.only("xor", "parity")),
    ],
    "On real data errors are low and the univariate rankers are the most stable. ReliefF is the slowest filter on "
    "KDD Cup, mRMR on Colon. SVM-RFE has the lowest error on KDD Cup, CFS and INTERACT on Colon.": [
        *(at_most(MIN_ER, 0.15, FILTERS, scope) for scope in (COLON, KDD)),
        *(lowest(VU_DI, UNIVARIATE, RANKERS, scope) for scope in (COLON, KDD)),
        highest(VU_TT, ["relieff"], FILTERS, KDD),
        highest(VU_TT, ["mrmr"], FILTERS, COLON),
        lowest(MIN_ER, ["svm-rfe"], [*FILTERS, *EMBEDDED, *WRAPPERS], KDD),
        lowest(MIN_ER, ["cfs", "interact"], FILTERS, COLON),
    ],
    "The pseudo ground truth gives higher errors, slightly lower distances and the same times.": [
        between_scopes(ERROR, PSEUDO, "above", operator.gt, COLON, RANKERS),
        between_scopes(DISTANCE, PSEUDO, "below", operator.lt, COLON, RANKERS),
        between_scopes(MAX_TT, PSEUDO, "within a factor of 2 of", lambda a, b: _within(2, a, b), COLON, RANKERS),
    ],
    "Filters scale better than embedded methods and wrappers.": [
        between_methods(SHARED_TIME, FILTERS, "below", operator.lt, family, KDD) for family in (EMBEDDED, WRAPPERS)
    ],
    "2012: the F-score and the Jaccard index follow n, and time follows m. Consistency is the best on Corral and "
    "holds up as m grows. CFS is the fastest; INTERACT is the slowest and the most sensitive to m.": [
        *(follows(measure, "n", OF_2012, SETS_2012) for measure in ("fscore", "jaccard")),
        follows("time", "m", OF_2012, SETS_2012),
        highest(scalar("VuFs"), ["consistency"], OF_2012, SETS_2012.only("corral")),
        at_most(FSCORE_DROP, 0.05, ["consistency"], SETS_2012.only("corral")),
        lowest(VU_TT, ["cfs"], OF_2012, SETS_2012),
        *(highest(quantity, ["interact"], OF_2012, SETS_2012) for quantity in (VU_TT, exponent("m"))),
    ],
}
# fmt: on
