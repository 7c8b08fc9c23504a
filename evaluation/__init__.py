"""`evaluate` and `compare` find which features to keep, and how well they predict new rows."""
