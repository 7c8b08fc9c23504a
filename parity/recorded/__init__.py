"""This package holds the original tools' outputs on generated inputs, for the gate on machines that lack the tools."""
