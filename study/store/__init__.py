"""This package manages the SQLite file that holds a study's results."""

from fsparity.study.store.reader import Results, open_results

__all__ = ["Results", "open_results"]
