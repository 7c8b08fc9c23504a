"""CFS. Start at `evaluator`."""
