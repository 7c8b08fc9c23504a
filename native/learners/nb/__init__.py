"""This package implements naive Bayes. Start reading at `learner`."""
