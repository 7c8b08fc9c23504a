"""The work that a study sends to its worker processes."""
