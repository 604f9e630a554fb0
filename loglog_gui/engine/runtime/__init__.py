"""What the work runs on: numba, memory and mapped files, the cache, executors and Dask."""
