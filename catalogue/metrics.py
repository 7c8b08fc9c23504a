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

_IN_WEKA = tuple(metric.id for metric in METRICS[:-1])
_SECOND_CLASS = "-IRClass 2"

SCORING = Scoring(
    "scoring",
    str,
    "auto",
    "The measure; auto is accuracy for classes and rmse for numbers",
    choices=_IN_WEKA,
    flag=Flag("-E", codes={"DEFAULT": "auto", "ACC": "accuracy"} | {name.upper(): name for name in _IN_WEKA[2:]}),
    draws=_IN_WEKA[1:],
    aliases={
        "f1": {"scoring": "f-meas", "positive_class": _SECOND_CLASS},
        "f1_weighted": {"scoring": "f-meas"},
        "roc_auc": {"scoring": "auc"},
        "roc_auc_ovr_weighted": {"scoring": "auc"},
        "average_precision": {"scoring": "auprc", "positive_class": _SECOND_CLASS},
        "neg_mean_absolute_error": {"scoring": "mae"},
        "neg_root_mean_squared_error": {"scoring": "rmse"},
    },
)

POSITIVE_CLASS = ClassLabel(
    "positive_class",
    str,
    None,
    "The class whose f-meas, auc or auprc counts; if None, each counts by its size",
    flag=Flag("-IRClass"),
    draws=(AnyClass(),),
)
POSITIVE_CLASS_RULE = Rule(
    "positive_class",
    {"scoring": {"f-meas", "auc", "auprc"}},
    "positive_class is for scoring='f-meas', 'auc' or 'auprc'. Add one of those, or drop it.",
    ignored_by_weka=True,
)
