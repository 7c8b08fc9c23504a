"""From an evaluator to a selection."""
