"""The learners that a wrapper cross-validates. Start at `learner`."""
