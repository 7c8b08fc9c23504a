"""These are the learners that a wrapper cross-validates. Start reading at `learner`."""
