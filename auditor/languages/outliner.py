"""Gives each blob its sketch, from the cache or from a parse, and saves what has been read of it."""

from collections import OrderedDict
from typing import Any

from auditor.languages.cache import OutlineCache
from auditor.languages.language import Language, Parse
from auditor.languages.outline import Body, Sketch
from auditor.languages.trees import refuse_if_too_large

FAST, EXACT = "fast", "exact"

_CHARACTERS_OPEN = 1_000_000
_LEAST_SIZE = 20_000


class Outliner:
    """It keeps the latest parses open, since questions come a file at a time and stray into a few others."""

    def __init__(self, cache: OutlineCache | None = None) -> None:
        self._cache = cache
        # Each with the sketch that it fills, and the size of its text.
        self._open: OrderedDict[tuple[Language[Any], str], tuple[Parse, Sketch, int]] = OrderedDict()

    def sketch(self, language: Language[Any], blob: str, text: str, reader: str) -> Sketch:
        if reader == FAST and (language, blob) in self._open:
            return self._open[language, blob][1]
        if self._cache and (known := self._cache.get(blob, _label(language, reader))):
            return known
        refuse_if_too_large(text)
        if reader == EXACT:
            return self._save(language, blob, EXACT, Sketch(language.exact_outline(text), (), (), {}))
        return self._parse(language, blob, text, None)[1]

    def body(self, language: Language[Any], blob: str, text: str, sketch: Sketch, number: int) -> Body | None:
        if number not in sketch.read:
            parsed, filled, _ = self._open.get((language, blob)) or self._parse(language, blob, text, sketch)
            self._open.move_to_end((language, blob))
            if number not in filled.read:
                filled.read[number] = parsed.body(number)
            sketch.read[number] = filled.read[number]
        return sketch.read[number]

    def flush(self, keep: int = 0) -> None:
        """Save and close the open parses, oldest first, until their texts take no more than some characters."""
        while self._open and (sum(size + _LEAST_SIZE for *_, size in self._open.values()) > keep):
            (language, blob), (_, sketch, _) = self._open.popitem(last=False)
            self._save(language, blob, FAST, sketch)

    def _parse(self, language: Language[Any], blob: str, text: str, known: Sketch | None) -> tuple[Parse, Sketch, int]:
        self.flush(max(_CHARACTERS_OPEN - len(text), 0))
        parsed = language.parse(text)
        self._open[language, blob] = (parsed, known or parsed.sketch, len(text))
        return self._open[language, blob]

    def _save(self, language: Language[Any], blob: str, reader: str, sketch: Sketch) -> Sketch:
        if self._cache:
            self._cache.put(blob, _label(language, reader), sketch)
        return sketch


def _label(language: Language[Any], reader: str) -> str:
    return f"{language.name}{language.version}-{reader}"
