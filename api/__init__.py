"""Classic feature selection with the same selections as Weka and the MATLAB originals."""

__version__ = "0.1.0"
