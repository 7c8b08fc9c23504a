"""This package holds what every backend shares: the interface, the checks on a table, and the record of what ran."""
