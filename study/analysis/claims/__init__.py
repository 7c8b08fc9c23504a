"""The papers' claims, each with a rule that decides it from a study's results."""
