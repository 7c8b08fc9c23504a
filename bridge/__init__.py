"""Adapters to Weka, Octave and MATLAB."""
