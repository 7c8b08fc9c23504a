"""This package turns cells of text into typed columns."""
