"""How many features to keep, and how well they predict, with the selection made inside each fold."""
