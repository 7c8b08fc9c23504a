"""This package holds what the linear models of SVM-RFE and FS-P share."""
