"""A search uses an evaluator to make a selection."""
