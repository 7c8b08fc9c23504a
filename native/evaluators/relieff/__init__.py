"""This package implements ReliefF. Start reading at `weights`."""
