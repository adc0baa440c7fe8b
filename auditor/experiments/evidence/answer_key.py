"""A dataset may lie in the repository that it describes. Evidence must show neither it nor any copy of it."""

import json
from collections.abc import Collection, Sequence

from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.subjects.snapshot import Entry

_CLAIMS_SAMPLED = 24
# Documentation may well repeat a claim or two.
_QUOTES_IN_A_COPY = 3


class AnswerKey:
    def __init__(self, claims: Sequence[str] = (), paths: Collection[str] = (), blobs: Collection[str] = ()) -> None:
        self.paths = paths
        self._blobs = blobs
        distinct = sorted(set(claims))
        sample = distinct[:: max(1, len(distinct) // _CLAIMS_SAMPLED)]
        self._spellings = [
            {claim, json.dumps(claim)[1:-1], json.dumps(claim, ensure_ascii=False)[1:-1]} for claim in sample
        ]

    def is_entry(self, entry: Entry) -> bool:
        return entry.path in self.paths or entry.key in self._blobs

    def is_copy(self, file: SourceFile) -> bool:
        """A corrected copy, a run's manifest or a report: whatever quotes the claims is likely to hold their labels."""
        if is_code(file.path) or not self._spellings:
            return False
        quoted = sum(any(spelling in file.text for spelling in spellings) for spellings in self._spellings)
        return quoted >= min(_QUOTES_IN_A_COPY, len(self._spellings))
