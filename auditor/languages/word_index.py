"""Which of a scope's many files hold a word, so that a question about a whole tree does not read all of it."""

import re
from collections import defaultdict
from collections.abc import Iterable

from auditor.languages.source import SourceFile

_WORD = re.compile(r"\w+")


class WordIndex:
    """It takes no notice of letter case."""

    def __init__(self, files: Iterable[SourceFile | None]) -> None:
        """None stands for a file that could not be read, which may hold anything."""
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._always: list[int] = []
        has_code = False
        for position, file in enumerate(files):
            # One analysed file is always asked, so that "absent" is not mistaken for "no file to read".
            if file is None or position == 0 or (file.is_analysed and not has_code):
                self._always.append(position)
            if file is not None:
                has_code = has_code or file.is_analysed
                texts = {file.text, file.code.text, " ".join(file.package)}
                for word in {*(word for text in texts for word in _WORD.findall(text.lower())), *file.packages}:
                    self._by_word[word].append(position)

    def positions(self, terms: Iterable[str]) -> list[int] | None:
        """The files that may hold the last word of any of the terms, in order; None if one has no word."""
        found = set(self._always)
        for term in terms:
            if not (words := _WORD.findall(term.lower())):
                return None
            found.update(self._by_word.get(words[-1], ()))
        return sorted(found)
