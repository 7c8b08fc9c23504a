"""This package holds the synthetic generators and real data sets, and draws each cell's tables from them."""
