"""Gives each blob its sketch, from the cache or from a parse, and saves what has been read of it."""

from auditor.languages.cache import OutlineCache
from auditor.languages.language import Language, Parse
from auditor.languages.outline import Body, Sketch
from auditor.languages.trees import refuse_if_too_large

FAST, EXACT = "fast", "exact"


class Outliner:
    """It keeps the latest parse open, since questions come a file at a time."""

    def __init__(self, cache: OutlineCache | None = None) -> None:
        self._cache = cache
        self._open: tuple[str, Language, Parse] | None = None

    def sketch(self, language: Language, blob: str, text: str, reader: str) -> Sketch:
        if self._cache and (known := self._cache.get(blob, _label(language, reader))):
            return known
        refuse_if_too_large(text)
        if reader == EXACT:
            return self._save(language, blob, EXACT, Sketch(language.exact_outline(text), (), (), {}))
        if self._open is None or self._open[:2] != (blob, language):
            self.flush()
            self._open = (blob, language, language.parse(text))
        return self._open[2].sketch

    def body(self, language: Language, blob: str, text: str, sketch: Sketch, number: int) -> Body | None:
        if number not in sketch.read:
            if self._open is not None and self._open[2].sketch is sketch:
                sketch.read[number] = self._open[2].body(number)
            else:  # A second parse reads everything, so that there is never a third.
                parsed = language.parse(text)
                sketch.read.update(
                    (each, parsed.body(each)) for each in range(len(sketch.bodies)) if each not in sketch.read
                )
                self._save(language, blob, FAST, sketch)
        return sketch.read[number]

    def flush(self) -> None:
        if self._open is not None:
            blob, language, parsed = self._open
            self._save(language, blob, FAST, parsed.sketch)
            self._open = None

    def _save(self, language: Language, blob: str, reader: str, sketch: Sketch) -> Sketch:
        if self._cache:
            self._cache.put(blob, _label(language, reader), sketch)
        return sketch


def _label(language: Language, reader: str) -> str:
    return f"{language.name}{language.version}-{reader}"
