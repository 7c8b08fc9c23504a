"""Naive Bayes. Start at `learner`."""
