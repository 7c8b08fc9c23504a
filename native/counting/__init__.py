"""This package counts and groups rows by columns of small integers."""
