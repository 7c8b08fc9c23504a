"""This package writes what Weka prints when it is run with an evaluator."""
