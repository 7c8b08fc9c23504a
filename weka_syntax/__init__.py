"""Weka's option strings, read and written from the declarations."""
