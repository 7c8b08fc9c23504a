"""This package implements C4.5. Start reading at `learner`."""
