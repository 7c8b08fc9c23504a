"""This package writes the page, figures and tables of a study."""

from fsparity.study.report.build import build_report

__all__ = ["build_report"]
