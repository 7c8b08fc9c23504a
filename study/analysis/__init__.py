"""This package turns stored fits into surfaces, comparisons of methods, and verdicts on the papers."""
