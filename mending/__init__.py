"""The rules by which the plain door makes of a source the table that the user meant."""
