"""What a rule asks about one claim, with every variable filled in. Plain data, so worker processes can take it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from auditor.relations.registry import relation_named
from auditor.relations.relation import Relation

ALL, ANY, NOT, EVER, AT = "all", "any", "not", "ever", "at"
# Nothing can be asked: the value is the reason, and the subject says why.
STUCK = "stuck"
COMBINATORS = frozenset({ALL, ANY, NOT, EVER, AT})


class Check(NamedTuple):
    # A relation, a combinator or STUCK.
    op: str
    # What is looked for; for `at`, the revision.
    value: str = ""
    subject: str | None = None
    options: Mapping[str, object] = {}
    parts: tuple["Check", ...] = ()

    def leaves(self) -> Iterator["Check"]:
        """The checks at the leaves, each a relation with its value and subject."""
        if self.op in COMBINATORS:
            for part in self.parts:
                yield from part.leaves()
        elif self.op != STUCK:
            yield self

    @property
    def relation(self) -> Relation | None:
        """None for a combinator, and for a check that is stuck."""
        return None if self.op in COMBINATORS or self.op == STUCK else relation_named(self.op)

    @property
    def resolves_names(self) -> bool:
        return self.relation is not None and self.relation.resolves_names

    @property
    def is_about_a_path(self) -> bool:
        """If so, its value says where to look, and its subject means nothing."""
        return self.relation is not None and self.relation.is_about_a_path

    @property
    def spans_files(self) -> bool:
        return any(relation_named(leaf.op).spans_files for leaf in self.leaves())

    @property
    def in_present(self) -> "Check":
        return self.parts[0] if self.op == EVER else self


class Clause(NamedTuple):
    """A part of a sentence."""

    words: str
    # None for a part that was not understood.
    check: Check | None


class Plan(NamedTuple):
    # None when no rule selects the claim.
    rule: str | None
    check: Check
    # For a sentence of several parts, or of which some part is not checked.
    clauses: tuple[Clause, ...] = ()
    # Whether the check was read from the claim's words, which may mean more than it asks.
    is_sentence: bool = False

    @property
    def tense(self) -> str:
        return "past" if self.check.op == EVER else "now"


def stuck(reason: str, detail: str) -> Check:
    return Check(STUCK, reason, detail)


def ever(check: Check) -> Check:
    return check if check.op in (EVER, STUCK) else Check(EVER, parts=(check,))
