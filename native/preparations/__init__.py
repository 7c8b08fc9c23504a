"""A preparation recodes a table before an evaluator sees it."""
