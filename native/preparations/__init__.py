"""Recodings of a table that come before an evaluator."""
