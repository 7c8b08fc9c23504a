"""C4.5. Start at `learner`."""
