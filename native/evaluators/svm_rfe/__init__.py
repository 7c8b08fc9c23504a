"""SVM-RFE. Start at `elimination`."""
