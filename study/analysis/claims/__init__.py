"""This package lists the papers' claims, each with the rules that decide it from a study's results."""
