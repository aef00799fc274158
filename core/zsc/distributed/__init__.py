"""Running a function over chunks of texts on a dask.distributed cluster."""
