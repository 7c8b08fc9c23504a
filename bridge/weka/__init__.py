"""The Weka backend."""
