"""The measures of error, distance, stability and time. `fsparity.study.measures` lists the public ones."""
