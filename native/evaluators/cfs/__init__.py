"""This package implements CFS. Start reading at `evaluator`."""
