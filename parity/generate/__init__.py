"""These Hypothesis strategies draw inputs on which implementations tend to disagree."""
