"""This module builds all of a study's outputs from its store alone."""

from collections.abc import Mapping
from pathlib import Path

from fsparity.reporting.document import Section
from fsparity.reporting.files import figures_and_tables
from fsparity.reporting.folder import publish
from fsparity.reporting.page import Title, page_html
from fsparity.study.analysis.claims.verdicts import judge_claims
from fsparity.study.analysis.experiments import Analysis, analyse
from fsparity.study.analysis.standings import checked_weights
from fsparity.study.report.sections.evidence import parity_section, run_section
from fsparity.study.report.sections.experiment import experiment_section
from fsparity.study.report.sections.findings import findings_section
from fsparity.study.report.sections.glossary import glossary_section
from fsparity.study.report.sections.papers import claims_section, published_section
from fsparity.study.report.sections.speed import speed_section
from fsparity.study.report.spreadsheets import feature_names_csv, write_runs, write_summary
from fsparity.study.store import open_results


def build_report(folder: str | Path, weights: Mapping[str, float] | None = None) -> Path:
    """Write a study's report.html, runs.csv, summary.csv, figures/ and tables/.

    Parameters
    ----------
    folder : str or path
        The study may be unfinished, or still running.
    weights : dict, optional
        The weights of "error", "distance" and "time" in the fused ranking. Each defaults to 1.

    Returns
    -------
    pathlib.Path
        The path of report.html.
    """
    folder, weights = Path(folder), checked_weights(weights)
    with open_results(folder) as store:
        analysis = analyse(store.study, store.fits)
        write_runs(folder / "runs.csv", store.study.series, store.fits)
    write_summary(folder / "summary.csv", analysis.results)
    sections = _sections(analysis, weights)
    files = figures_and_tables(sections)
    if any(series.feature_names for series in analysis.study.series):
        files["tables/feature-names.csv"] = feature_names_csv(analysis.study.series).encode()
    name, setting = analysis.study.name, f"Protocol {analysis.protocol.label} · seed {analysis.study.seed}"
    files["report.html"] = page_html(
        Title(f"Scalability of feature selection: {name}", name, setting), sections, files
    ).encode()
    publish(folder, files)
    return folder / "report.html"


def _sections(analysis: Analysis, weights: Mapping[str, float]) -> list[Section]:
    verdicts = judge_claims(analysis)
    sections = [
        findings_section(analysis, weights, verdicts),
        parity_section(analysis),
        speed_section(analysis),
        *(experiment_section(experiment, weights) for experiment in analysis.experiments),
        published_section(analysis),
        claims_section(analysis, verdicts),
        run_section(analysis),
        glossary_section(analysis),
    ]
    return [section for section in sections if section.blocks]
