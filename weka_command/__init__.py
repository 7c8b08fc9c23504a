"""This package does what Weka's command line does: it takes the same words, and gives the same bytes."""
