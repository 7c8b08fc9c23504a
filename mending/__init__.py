"""The plain door uses these rules to turn a source into the table that the user meant."""
