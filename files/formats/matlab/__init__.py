"""This package reads and writes the .mat files of MATLAB and Octave."""
