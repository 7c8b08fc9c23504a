"""This package measures error, distance, stability and time. `fsparity.study.measures` lists the public names."""
