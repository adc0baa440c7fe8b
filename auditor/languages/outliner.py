"""Gives each blob its sketch, from the cache or from a parse, and saves what has been read of it."""

from auditor.languages.cache import OutlineCache
from auditor.languages.outline import Body, Sketch
from auditor.languages.python.fast_reader import Reading

FAST, EXACT = "fast", "exact"


class Outliner:
    """It keeps the latest parse open, since questions come a file at a time."""

    def __init__(self, cache: OutlineCache | None = None) -> None:
        self._cache = cache
        self._open: tuple[str, Reading] | None = None

    def sketch(self, blob: str, text: str, reader: str) -> Sketch:
        if self._cache and (known := self._cache.get(blob, reader)):
            return known
        if reader == EXACT:
            from auditor.languages.python.exact_reader import read_outline

            return self._save(blob, EXACT, Sketch(read_outline(text), (), (), {}))
        if self._open is None or self._open[0] != blob:
            self.flush()
            self._open = (blob, Reading(text))
        return self._open[1].sketch

    def body(self, blob: str, text: str, sketch: Sketch, number: int) -> Body | None:
        if number not in sketch.read:
            if self._open is not None and self._open[1].sketch is sketch:
                sketch.read[number] = self._open[1].body(number)
            else:  # A second parse reads everything, so that there is never a third.
                reading = Reading(text)
                sketch.read.update(
                    (each, reading.body(each)) for each in range(len(sketch.bodies)) if each not in sketch.read
                )
                self._save(blob, FAST, sketch)
        return sketch.read[number]

    def flush(self) -> None:
        if self._open is not None:
            self._save(self._open[0], FAST, self._open[1].sketch)
            self._open = None

    def _save(self, blob: str, reader: str, sketch: Sketch) -> Sketch:
        if self._cache:
            self._cache.put(blob, reader, sketch)
        return sketch
