"""These kernels grow, prune and test one tree at a time. Start reading at `learner`."""
