"""This package draws the report's figures."""
