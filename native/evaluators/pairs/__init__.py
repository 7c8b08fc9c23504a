"""This package measures what a candidate feature, a chosen one and the class reveal about each other."""
