"""Evaluators score features and subsets. Each module starts with the method as its paper states it."""
