"""Short cuts for the processes that the tool owns. A program that imports it keeps its own settings."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_owned = False


def own_process() -> None:
    global _owned
    _owned = True
    # Rows and outlines are millions of objects with no cycles. Scanning them often, or on the way out, is wasted time.
    gc.set_threshold(200_000, 50, 100)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)


class _Hider:
    def __init__(self, packages: tuple[str, ...]) -> None:
        self._packages = packages

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if _owned and name in self._packages:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)


@contextmanager
def as_if_not_installed(*packages: str) -> Iterator[None]:
    """Keep a library from loading optional packages that we have no use for."""
    sys.meta_path.insert(0, hider := _Hider(packages))
    try:
        yield
    finally:
        sys.meta_path.remove(hider)
