"""`compare` finds out, within a time budget, which method suits a user's table."""
