"""What every backend shares: its interface, the checks on its table, and the record of what ran."""
