"""The Octave and MATLAB backends run the same .m files."""
