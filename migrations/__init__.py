"""All that is needed to open what an earlier release stored."""
