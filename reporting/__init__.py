"""This package describes a report as plain blocks, and turns those into a page, figures and tables."""
