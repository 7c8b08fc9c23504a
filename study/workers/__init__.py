"""This package runs jobs in processes that can be killed, on this machine or behind a Dask cluster's workers."""
