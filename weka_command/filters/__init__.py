"""This package holds Weka's two supervised filters, and writes their results as Weka does."""
