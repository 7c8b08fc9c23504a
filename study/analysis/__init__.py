"""From stored fits to surfaces, comparisons of methods, and verdicts on the papers."""
