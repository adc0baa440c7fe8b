"""All that an evidence builder knows of a claim."""

from typing import NamedTuple

from auditor.relations.relation import Relation
from auditor.subjects.patterns import Pattern


class Anchor(NamedTuple):
    """It holds no label, category or tense, so a claim and its past form get the same evidence."""

    # None when the rule asks several, or the claim states none.
    relation: Relation | None
    # What the claim is about: a name, a text or a path.
    value: str
    # Where the subject is. Empty when the claim names none.
    patterns: tuple[Pattern, ...]
