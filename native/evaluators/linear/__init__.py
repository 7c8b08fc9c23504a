"""What the linear models of SVM-RFE and FS-P share."""
