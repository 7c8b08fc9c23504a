"""This section explains the methods, the data sets and the measures to a reader who has not seen the papers."""

from fsparity.catalogue import known_method
from fsparity.reporting.document import Block, Cell, Heading, Picture, Section, Sheet, Text
from fsparity.study.analysis.experiments import Analysis, grouped
from fsparity.study.analysis.published.values import CITATIONS
from fsparity.study.records import DatasetRecord
from fsparity.study.report.figures.curves import scalar_sketch
from fsparity.study.report.wording import NO_PARITY_CLAIM, has_parity_claim, parameters_text, span, stated_cost

_MOST_RELEVANT_LISTED = 8
_MEASURES = (
    "Error is how far a selection is from the relevant features: for a ranking the mean of ranking loss and average "
    "error, for a subset the mean of Hamming loss and F1 loss. Where those features are unknown, it is a linear SVM's "
    "cross-validated error on the selected ones.",
    "Distance is how much the selections of two repetitions differ: for rankings the mean of the Spearman and Kendall "
    "distances, for subsets the Jaccard distance. Time is that of the fit alone.",
    "Each is a surface over m features and n rows. MinEr and MinDi are a surface's lowest cell, Er5 and Di5 the least "
    "m times n that comes within 5% of it, MaxTt the time of the largest cell, and VuEr, VuDi and VuTt the volumes "
    "under the surfaces. Volumes compare only on one grid.",
)


def glossary_section(analysis: Analysis) -> Section:
    blocks: list[Block] = [_methods_sheet(analysis), _datasets_sheet(analysis)] if analysis.results else []
    blocks += [
        Heading("Measures"),
        *map(Text, _MEASURES),
        *(Text(note, "caution") for note in [analysis.protocol.notes.on_measures] if note),
        Picture("scalars-sketch", "A sketch, not data: the three scalars of one error curve.", scalar_sketch),
        Heading("Sources"),
        *(Text(f"{citation}.") for citation in CITATIONS.values()),
    ]
    return Section("glossary", "Methods, data and measures", blocks)


def _methods_sheet(analysis: Analysis) -> Sheet:
    rows = []
    for members in grouped(analysis.results, lambda r: (r.setting, parameters_text(r.series.setting.params))).values():
        setting = members[0].series.setting
        ran = [r.series.version + ("" if r.series.backend == "native" else f" ({r.series.evidence})") for r in members]
        rows.append(
            [
                setting.id,
                method.title if (method := known_method(setting.method)) else setting.method,
                setting.family,
                setting.output,
                stated_cost(setting),
                parameters_text(setting.params),
                ", ".join(dict.fromkeys(ran)) + ("" if has_parity_claim(setting) else f"; {NO_PARITY_CLAIM}"),
            ]
        )
    headers = ["Setting", "Method", "Family", "Output", "Stated cost", "Parameters", "Ran on"]
    return Sheet("methods", "The methods.", headers, rows)


def _datasets_sheet(analysis: Analysis) -> Sheet:
    rows: list[list[Cell | str]] = []
    for names, members in grouped(analysis.results, lambda r: (r.series.experiment, r.dataset)).items():
        dataset = members[0].series.dataset
        spans = [span([size for member in members for size in member.grid[axis]]) for axis in range(2)]
        rows.append([*names, dataset.source, *spans, _truth(dataset)])
    headers = ["Experiment", "Data set", "Source", "Features, m", "Rows, n", "Error is measured against"]
    return Sheet("datasets", "The data sets. Features count from 0.", headers, rows)


def _truth(dataset: DatasetRecord) -> str:
    if dataset.scoring != "truth":
        return (
            "the class, by a cross-validated SVM" if dataset.scoring == "svm" else "the method's own choice on all rows"
        )
    if any(len(group) > 1 for group in dataset.relevant):
        return f"{len(dataset.relevant)} groups of interchangeable features"
    if 0 < len(dataset.relevant) <= _MOST_RELEVANT_LISTED:
        return "features " + ", ".join(str(group[0]) for group in dataset.relevant)
    return f"{len(dataset.relevant)} relevant features" if dataset.relevant else "nothing: distances only"
