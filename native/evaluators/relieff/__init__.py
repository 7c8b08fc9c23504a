"""ReliefF. Start at `weights`; the finders are faster ways to the same neighbours."""
