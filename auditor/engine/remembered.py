"""What a large dataset's checks gave before. A commit never changes, so the next audit of it need not read it again."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec

from auditor.core.observations import UNVERIFIABLE, Observation
from auditor.engine.setting import Batch, Setting
from auditor.languages.cache import OutlineCache
from auditor.relations.registry import built_in_relations
from auditor.rules.plan import AT, COMBINATORS, Check

# In a batch's order, with None for each check that must be made again. None for a batch that is new.
_Known = list[Observation | None] | None

_KIND = "answers"
_JUDGING = ("core", "engine", "languages", "relations", "subjects")
_DECODER = msgspec.json.Decoder(tuple[str, list[Observation | None]])


class Remembered:
    def __init__(self, store: OutlineCache, setting: Setting) -> None:
        self._store = store
        self._setting = _encode([_code_stamp(), setting])

    def answer(
        self, batches: Sequence[Batch], work_out: Callable[[Sequence[Batch]], Iterator[list[Observation]]]
    ) -> Iterator[list[Observation]]:
        """`work_out` is given what is not remembered, at once."""
        keys = list(map(self._key, batches))
        known = list(map(self._get, keys))
        fresh = work_out([_left_open(*pair) for pair in zip(batches, known, strict=True)])
        return map(self._complete, keys, batches, known, fresh)

    def _complete(self, key: str, batch: Batch, known: _Known, fresh: list[Observation]) -> list[Observation]:
        if known is None:
            self._put(key, [check for _, checks in batch for check in checks], fresh)
            return fresh
        rest = iter(fresh)
        return [seen or next(rest) for seen in known]

    def _key(self, batch: Batch) -> str:
        placed = [(place.repo.absolute(), place.commit, checks) for place, checks in batch]
        return hashlib.sha256(self._setting + _encode(placed)).hexdigest()[:40]

    def _get(self, key: str) -> _Known:
        try:
            stored_key, observations = _DECODER.decode(self._store.get_bytes(key, _KIND) or b"")
        except msgspec.DecodeError:
            return None
        return observations if stored_key == key else None

    def _put(self, key: str, checks: Sequence[Check], observations: Sequence[Observation]) -> None:
        # What could not be read may have been fetched since.
        pairs = zip(checks, observations, strict=True)
        lasting = [seen if seen.outcome != UNVERIFIABLE and _is_lasting(check) else None for check, seen in pairs]
        try:
            self._store.put_bytes(key, _KIND, msgspec.json.encode([key, lasting]))
        except UnicodeEncodeError:  # A path that is not UTF-8.
            return


def _left_open(batch: Batch, known: _Known) -> Batch:
    if known is None:
        return batch
    answers = iter(known)
    groups = ((place, [check for check in checks if next(answers) is None]) for place, checks in batch)
    return [group for group in groups if group[1]]


def _is_lasting(check: Check) -> bool:
    """A branch moves, and a custom check may have been edited."""
    if check.op in COMBINATORS:
        return check.op != AT and all(map(_is_lasting, check.parts))
    return check.op in built_in_relations()


def _encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=repr, order="deterministic")
    except (TypeError, UnicodeEncodeError):
        return ascii(value).encode()


@cache
def _code_stamp() -> list[object]:
    """It changes with any edit to the code that judges, and with the Python whose library that code knows."""
    package = Path(__file__).parents[1]
    files = sorted(file for name in _JUDGING for glob in ("*.py", "*.yaml") for file in (package / name).rglob(glob))
    return [sys.version, *((status.st_size, status.st_mtime_ns) for status in map(os.stat, files))]
