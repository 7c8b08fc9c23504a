"""Nearest neighbours. Start at `learner`."""
