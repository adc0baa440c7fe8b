"""Short cuts for the process of the `audit` command. A program that imports us keeps its own settings."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# polars and NumPy start a thread on every core. Our arrays need only one.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "_RJEM_MALLOC_CONF": "background_thread:false"}
_M_ARENA_MAX = -8
# What a library loads when it can, and we have no use for. These treble pandera's start-up.
_NEEDLESS = {"pandas": "pandera", "hypothesis": "pandera", "pyarrow": "pandera"}


@contextmanager
def tuned() -> Iterator[None]:
    _reserve_little()
    _collect_seldom()
    # pydantic would read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    sys.meta_path.insert(0, hider := _NeedlessImports())
    try:
        yield
    finally:
        sys.meta_path.remove(hider)


def _reserve_little() -> None:
    """Compiled libraries abort when a memory cap refuses the address space that they reserve."""
    for name, value in _ONE_THREAD.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            import ctypes

            # glibc reserves 64 MiB for each thread's own heap. Other C libraries have no such heaps, nor mallopt.
            if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
                mallopt(_M_ARENA_MAX, 1)


def _collect_seldom() -> None:
    """Rows and outlines are millions of objects with no cycles. Scanning them often, or on the way out, is wasted."""
    gc.set_threshold(200_000, 50, 100)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)


class _NeedlessImports:
    """Hides a package from the one library that does not need it. A custom check can still import it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in _NEEDLESS and _importer(sys._getframe(1)) == _NEEDLESS[name]:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)


def _importer(frame: FrameType | None) -> str | None:
    while frame:
        package: str = frame.f_globals.get("__name__", "").partition(".")[0]
        if "importlib" not in package:
            return package
        frame = frame.f_back
    return None
