"""The measures of both papers, and those that they lack."""
