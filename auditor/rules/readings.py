"""The readings file: what a model or a person takes each free claim to mean, as checks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import Claim
from auditor.files.config import Strict, parse_config
from auditor.files.strict_yaml import read_yaml
from auditor.relations.registry import built_in_relations, custom_relations, find_relation, relation_named
from auditor.rules.plan import ALL, NOT, Check, ever

READINGS_VERSION = 1
MOST_CHECKS = 20
_WHOLE_REPOSITORY = "."

_Text = Annotated[str, StringConstraints(strip_whitespace=True)]


def _known(name: str) -> str:
    if not find_relation(name):
        known = (*built_in_relations(), *custom_relations())
        raise ValueError(f"unknown relation '{name}'" + (did_you_mean(name, known) or f"; use {abridge(known, 30)}"))
    return name


def _supported(version: int) -> int:
    if version != READINGS_VERSION:
        raise ValueError(f"format {version} needs a newer version of auditor")
    return version


class Statement(Strict):
    """One check, as the file spells it."""

    # Empty for the whole repository.
    subject: _Text = ""
    relation: Annotated[_Text, AfterValidator(_known)]
    value: _Text = ""
    negated: bool = False
    # Whether it held at some time. With `negated`, it never did.
    past: bool = False

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.value and not (self.subject and relation_named(self.relation).is_about_a_path):
            raise ValueError(f"a check of '{self.relation}' needs a value")
        return self

    @property
    def check(self) -> Check:
        if relation_named(self.relation).is_about_a_path:
            check = Check(self.relation, self.value or self.subject, None, {"abbreviated": True})
        else:
            check = Check(self.relation, self.value, self.subject or _WHOLE_REPOSITORY, {"abbreviated": True})
        check = ever(check) if self.past else check
        return Check(NOT, parts=(check,)) if self.negated else check

    def __str__(self) -> str:
        if relation_named(self.relation).is_about_a_path:
            words = f"`{self.value or self.subject}` {self.relation}"
        else:
            words = f"{f'`{self.subject}`' if self.subject else 'the repository'} {self.relation} `{self.value}`"
        mark = ("never" if self.past else "not") if self.negated else "once" if self.past else None
        return f"{mark}({words})" if mark else words


class Entry(Strict):
    id: _Text
    # The words that were read. The entry no longer applies once the dataset's differ.
    claim: str
    # Only an accepted reading may change a label.
    accepted: bool = False
    # All must hold. With none, the claim cannot be checked.
    checks: Annotated[list[Statement], Field(max_length=MOST_CHECKS)]
    note: _Text = ""
    # Who proposed it.
    model: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return reading_key(self.id, self.claim)

    @property
    def text(self) -> str:
        checks = " and ".join(map(str, self.checks))
        return f"{checks} ({self.note})" if checks and self.note else checks or self.note or "cannot be checked"


class _File(Strict):
    format_version: Annotated[int, AfterValidator(_supported)]
    readings: list[Entry] | None


class Reading(NamedTuple):
    # None when the claim cannot be checked.
    check: Check | None
    # One line, for people.
    text: str
    accepted: bool


def reading_key(claim_id: str, text: str) -> tuple[str, str]:
    return claim_id, " ".join(text.split())


def read_entries(path: Path) -> list[Entry]:
    """JSON is read as the YAML that it is."""
    document = read_yaml(path)
    if not isinstance(document.value, dict) or "readings" not in document.value:
        raise AuditError(f"{path}: not a readings file, which `audit interpret` writes: it has no key 'readings'")
    entries = parse_config(document, _File).readings or []
    seen = set()
    for place, entry in enumerate(entries):
        if entry.key in seen:
            raise document.error(("readings", place), f"{entry.id} has two readings; delete one")
        seen.add(entry.key)
    return entries


def read_readings(path: Path, claims: Sequence[Claim]) -> Mapping[str, Reading]:
    """By id. A reading of other words than the claim's has no check, and says so."""
    entries = read_entries(path)
    current, ids = {entry.key: entry for entry in entries}, {entry.id for entry in entries}
    if entries and not any(claim.id in ids for claim in claims):
        raise AuditError(f"{path}: reads no claim of this dataset; its ids are {abridge(sorted(ids), 5)}")
    readings = {}
    for claim in claims:
        if entry := current.get(reading_key(claim.id, claim.text)):
            readings[claim.id] = Reading(_check(entry, claim), entry.text, entry.accepted)
        elif claim.id in ids:
            readings[claim.id] = Reading(None, "the claim has changed since it was read; run `audit interpret`", False)
    return readings


def _check(entry: Entry, claim: Claim) -> Check | None:
    parts = tuple(each.check for each in entry.checks)
    if not parts:
        return None
    check = parts[0] if len(parts) == 1 else Check(ALL, parts=parts)
    return ever(check) if claim.tense == "past" and not any(each.past for each in entry.checks) else check
