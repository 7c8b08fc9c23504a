"""What the papers leave unsaid, settled in each of several ways."""
