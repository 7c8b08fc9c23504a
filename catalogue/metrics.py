"""A wrapper can use Weka's measures, under Weka's names, or any scorer of scikit-learn."""

from fsparity.model.parameters import AnyClass, Rule
from fsparity.model.parts import Metric, Variant
from fsparity.model.references import ClassLabel, Scoring
from fsparity.model.weka import Flag

_WEKA = "Witten and Frank (2005)"
_ERROR_RATE, _RMSE = "metrics.errors:accuracy", "metrics.errors:root_mean_squared_error"

METRICS = (
    Metric(
        id="auto", citation=_WEKA, native=_ERROR_RATE, variants=(Variant({"target_type": "numeric"}, native=_RMSE),)
    ),
    Metric(id="accuracy", citation=_WEKA, native=_ERROR_RATE, targets=("classes",)),
    Metric(id="rmse", citation=_WEKA, native=_RMSE),
    Metric(id="mae", citation=_WEKA, native="metrics.errors:mean_absolute_error"),
    Metric(id="f-meas", citation=_WEKA, native="metrics.retrieval:f_measure", targets=("classes",)),
    Metric(id="auc", citation=_WEKA, native="metrics.retrieval:area_under_roc", targets=("classes",)),
    Metric(id="auprc", citation=_WEKA, native="metrics.retrieval:area_under_precision_recall", targets=("classes",)),
    Metric(id="corr-coeff", citation=_WEKA, native="metrics.errors:correlation_coefficient", targets=("numeric",)),
    Metric(id="scorer", citation="Pedregosa et al. (2011)", native="metrics.scorer:scikit_learn_scorer"),
)

WEKAS_MEASURES = tuple(metric.id for metric in METRICS[:-1])
SCORERS_OF_ONE_CLASS = (
    "f1",
    "recall",
    "precision",
    "jaccard",
    "average_precision",
    "positive_likelihood_ratio",
    "neg_negative_likelihood_ratio",
)

SCORING = Scoring(
    "scoring",
    str,
    "auto",
    "The measure; auto is accuracy for classes and rmse for numbers",
    choices=WEKAS_MEASURES,
    flag=Flag("-E", codes={"DEFAULT": "auto", "ACC": "accuracy"} | {name.upper(): name for name in WEKAS_MEASURES[2:]}),
    draws=WEKAS_MEASURES[1:],
    # These scorers are the same quantities as Weka's measures, so Weka can run them too.
    aliases={
        "roc_auc": "auc",
        "roc_auc_ovr_weighted": "auc",
        "neg_mean_absolute_error": "mae",
        "neg_root_mean_squared_error": "rmse",
    },
)

POSITIVE_CLASS = ClassLabel(
    "positive_class",
    str,
    None,
    "The class that counts; if None, Weka's measures weigh each by its size, and f1 and the like take 1 or the rarer",
    flag=Flag("-IRClass"),
    draws=(AnyClass(),),
)
POSITIVE_CLASS_RULE = Rule(
    "positive_class",
    {"scoring": {"f-meas", "auc", "auprc", *SCORERS_OF_ONE_CLASS}},
    "positive_class is for scoring='f-meas', 'auc', 'auprc', 'f1' and the like. Add one of those, or drop it.",
    ignored_by_weka=True,
)
