"""A report as plain blocks, and how these become a page, figures and tables."""
