"""This package implements k nearest neighbours. Start reading at `learner`."""
