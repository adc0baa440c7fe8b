"""Which of a scope's many files hold a word, so that a question about a whole tree does not read all of it."""

import re
from collections import defaultdict
from collections.abc import Iterable

from auditor.languages.source import SourceFile

_WORD = re.compile(r"\w+")


class WordIndex:
    def __init__(self, files: Iterable[SourceFile | None]) -> None:
        """None stands for a file that could not be read, which may hold anything."""
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._always: list[int] = []
        has_code = False
        for position, file in enumerate(files):
            # One analysed file is always asked, so that Reason.ABSENT is not mistaken for "no file to read".
            if file is None or position == 0 or (file.is_analysed and not has_code):
                self._always.append(position)
            if file is not None:
                has_code = has_code or file.is_analysed
                for word in {*_WORD.findall(file.text), *file.package}:
                    self._by_word[word].append(position)

    def positions(self, value: str) -> list[int] | None:
        """The files that may hold the value's last word, in order; None if it has no word."""
        words = _WORD.findall(value)
        return sorted({*self._always, *self._by_word.get(words[-1], ())}) if words else None
