"""ReliefF. Start at `weights`."""
