"""This module gives the lines in which each of Weka's evaluators describes itself. The misspellings are Weka's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from fsparity.api import dispatch
from fsparity.catalogue import METHODS
from fsparity.tabular.table import Table
from fsparity.weka_command.echo import LEARNERS, echo
from fsparity.weka_command.native_run import Run
from fsparity.weka_syntax.decimals import rounded

_Lines = Callable[[Run], Iterator[str]]

_SEPARATE = {"-M": "Missing values treated as separate"}
_BINARIZED = {"-B": "Numeric attributes are just binarized"}
_MEASURES_OF_ONE_CLASS = {
    "f-meas": "F-measure",
    "auc": "area under the ROC curve",
    "auprc": "area under the precision-recall curve",
}


def _titled(title: str, by_switch: Mapping[str, str] = {}) -> _Lines:
    def lines(run: Run) -> Iterator[str]:
        yield f"\t{title}"
        yield from (f"\t{line}" for switch, line in by_switch.items() if run.evaluator.has(switch))
        yield ""

    return lines


def _cfs(run: Run) -> Iterator[str]:
    yield "\tCFS Subset Evaluator"
    if run.evaluator.has("-M"):
        yield "\tTreating missing values as a separate value"
    if not run.evaluator.has("-L"):
        yield "\tIncluding locally predictive attributes"
    yield ""


def _correlation(run: Run) -> Iterator[str]:
    yield "\tCorrelation Ranking Filter"
    if run.evaluator.has("-D") and run.table.levels:
        yield "\tDetailed output for nominal attributes"
        for column, levels in sorted(run.table.levels.items()):
            yield from ("", run.table.features[column])
            sizes = _correlations_of_levels(run.table.labelled(), column)
            yield from (f"\t{level}: {rounded(size, 6)}" for level, size in zip(levels, sizes, strict=True))
        yield ""


def _correlations_of_levels(table: Table, column: int) -> list[float]:
    codes, method = table.column_block(column, column + 1), METHODS["correlation"]
    mode = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=1).argmax()
    indicators = (np.nan_to_num(codes, nan=int(mode)) == np.arange(len(table.levels[column]))).astype(np.float64)
    table = replace(table, values=indicators, levels={}, names=None, dates=frozenset(), target_position=None)
    scores = dispatch.run(table, method, "native", method.defaults).scores
    assert scores is not None
    return list(np.abs(scores).tolist())


def _one_rule(run: Run) -> Iterator[str]:
    yield from ("\tOneR feature evaluator.", "")
    if run.params["on_training_rows"]:
        yield "\tUsing training data for evaluation of attributes."
    else:
        yield f"\tUsing {run.params['folds']} fold cross validation for evaluating attributes."
    yield from (f"\tMinimum bucket size for OneR: {run.params['least_bucket']}", "")


def _relieff(run: Run) -> Iterator[str]:
    sample_size = run.evaluator.whole("-M", -1)
    yield "\tReliefF Ranking Filter"
    yield f"\tInstances sampled: {'all' if sample_size == -1 else sample_size}"
    yield f"\tNumber of nearest neighbours (k): {run.params['n_neighbors']}"
    if run.params["by_distance"]:
        yield "\tExponentially decreasing (with distance) influence for"
        yield f"\tnearest neighbours. Sigma: {run.params['sigma']}"
    else:
        yield "\tEqual influence nearest neighbours"
    yield ""


def _learner(run: Run) -> Iterator[str]:
    learner = run.evaluator.inner("-B")
    yield f"\tLearning scheme: {LEARNERS[learner.name]}"
    yield "\tScheme options: " + "".join(f"{word} " for word in echo(learner))


def _measure(run: Run, of_classes: str) -> str:
    scoring, classes = run.params["scoring"], run.table.classes
    if scoring in _MEASURES_OF_ONE_CLASS:
        label = run.params["positive_class"]
        return f"{_MEASURES_OF_ONE_CLASS[scoring]} " + ("" if label is None else f"(class value: {classes[label]})")
    if scoring in ("rmse", "mae"):
        return f"{scoring.upper()}{' (probability estimates)' * bool(classes)}"
    return "correlation coefficient" if scoring == "corr-coeff" else of_classes if classes else "RMSE"


def _wrapper(run: Run) -> Iterator[str]:
    yield from ("\tWrapper Subset Evaluator", *_learner(run))
    yield f"\tSubset evaluation: {_measure(run, 'classification accuracy')}"
    yield from (f"\tNumber of folds for accuracy estimation: {run.evaluator.whole('-F', 5)}", "")


def _classifier_for_attributes(run: Run) -> Iterator[str]:
    yield from (f"\tClassifier feature evaluator {'(leave one out)' * run.evaluator.has('-L')}", "")
    title, *others = _wrapper(run)
    yield from (f"\tUsing {title}", *others, "")


def _classifier_for_subsets(run: Run) -> Iterator[str]:
    typed, measure = run.evaluator, f"\tSubset evaluation: {_measure(run, 'classification error')}"
    held_out = f"Percentage split: {typed.text('-P', '90')}" if typed.has("-percentage-split") else "Training data"
    held_out = held_out if typed.has("-T") else "none"
    yield from ("\tClassifier Subset Evaluator", *_learner(run), f"\tHold out/test set: {held_out}")
    yield measure.replace("evaluation: area under the precision-recall", "evalation: area under the precision-recal")
    yield ""


EVALUATOR_LINES: dict[str, _Lines] = {
    "CfsSubsetEval": _cfs,
    "ChiSquaredAttributeEval": _titled(
        "Chi-squared Ranking Filter", {"-M": "Missing values treated as seperate"} | _BINARIZED
    ),
    "ClassifierAttributeEval": _classifier_for_attributes,
    "ClassifierSubsetEval": _classifier_for_subsets,
    "ConsistencySubsetEval": _titled("Consistency Subset Evaluator"),
    "CorrelationAttributeEval": _correlation,
    "GainRatioAttributeEval": _titled("Gain Ratio feature evaluator", _SEPARATE),
    "InfoGainAttributeEval": _titled("Information Gain Ranking Filter", _SEPARATE | _BINARIZED),
    "OneRAttributeEval": _one_rule,
    "ReliefFAttributeEval": _relieff,
    "SVMAttributeEval": _titled("SVM feature evaluator"),
    "SymmetricalUncertAttributeEval": _titled("Symmetrical Uncertainty Ranking Filter", _SEPARATE),
    "SymmetricalUncertAttributeSetEval": _titled("Symmetrical Uncertainty Ranking Filter"),
    "WrapperSubsetEval": _wrapper,
}
