"""Synthetic generators, real data sets, and the tables that a study's cells draw from them."""
