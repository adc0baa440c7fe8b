"""Keeps compiled libraries from reserving address space that a memory cap would refuse. They abort when it does."""

import os
import sys

# polars and NumPy start a thread on every core. Our arrays need only one.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "_RJEM_MALLOC_CONF": "background_thread:false"}
_M_ARENA_MAX = -8


def reserve_little() -> None:
    for name, value in _ONE_THREAD.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            import ctypes

            # glibc reserves 64 MiB for each thread's own heap. Other C libraries have no such heaps, nor mallopt.
            if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
                mallopt(_M_ARENA_MAX, 1)
