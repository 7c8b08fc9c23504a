"""Embedded methods: rankings read from the weights of a linear model."""
