"""The scalability study."""
