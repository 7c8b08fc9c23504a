"""The parts of naive Bayes."""
