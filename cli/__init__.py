"""This package parses the command line and prints the results."""
