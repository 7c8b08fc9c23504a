"""This package checks study files and presets, and works out the series of fits that they ask for."""
