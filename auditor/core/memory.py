"""Settings for the processes that the tool owns. A program that imports it keeps its own."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Rows and outlines are millions of objects with no cycles. Scanning them often is wasted time."""
    gc.set_threshold(200_000, 50, 100)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # Nor is there any point in a last scan on the way out.
