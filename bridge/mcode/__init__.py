"""The Octave and MATLAB backends, which run the same .m files."""
