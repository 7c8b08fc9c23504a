"""A protocol is one way to settle what the papers leave unsaid."""
