"""This package implements SVM-RFE. Start reading at `elimination`."""
