"""These kernels find the nearest neighbours for one subset at a time. Start reading at `learner`."""
