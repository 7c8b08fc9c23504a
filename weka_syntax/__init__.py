"""This package reads and writes Weka's option strings, going by the declarations."""
