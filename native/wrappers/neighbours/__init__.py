"""The parts of the nearest-neighbour learner."""
