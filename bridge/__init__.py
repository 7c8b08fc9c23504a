"""This package runs the methods in Weka, Tribuo, Octave and MATLAB."""
