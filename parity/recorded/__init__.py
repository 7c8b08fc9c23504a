"""Outputs of Weka and Octave on generated inputs, for a gate on machines that lack those tools."""
