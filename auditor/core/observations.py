"""What a check saw, and the logic that combines several sightings."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import msgspec

from auditor.core.rows import Label


class Outcome(StrEnum):
    """What a check saw."""

    TRUE = "true"
    FALSE = "false"
    # The code is clear, but careful people would label it differently.
    AMBIGUOUS = "ambiguous"
    # The tool could not tell.
    UNVERIFIABLE = "unverifiable"


class Status(StrEnum):
    """How a label stands beside the outcome."""

    CONFIRMED = "confirmed"
    MISLABELED = "mislabeled"
    # A sentence is contradicted, but with no proof: as a rule, a word was not found.
    UNSUPPORTED = "unsupported"
    AMBIGUOUS = "ambiguous"
    UNVERIFIABLE = "unverifiable"


class Proof(StrEnum):
    """What entitles an observation to overrule a label."""

    # A line shows the use, another value or another kind of definition.
    WITNESS = "witness"
    # A list that nothing else can add to was read whole.
    CLOSED_LIST = "closed-list"
    # The row or its rule names a relation, which means exactly what the manual says.
    EXACT_RELATION = "exact-relation"
    # Each of two fair readings has its witness.
    TWO_READINGS = "two-readings"


class Reason(StrEnum):
    """The built-in reason codes. A relation or a custom check may give any other string."""

    # Why it is true.
    USED = "used"
    IMPORTED = "imported"
    DEFINED = "defined"
    CALLED = "called"
    IMPORT_CHAIN = "import-chain"
    CONTAINED = "contained"
    STRING_LITERAL = "string-literal"
    MATCHED = "matched"
    EXISTS = "exists"

    # Why it is false.
    ABSENT = "absent"
    MENTION_ONLY = "mention-only"
    NOT_IN_TREE = "not-in-tree"
    NO_IMPORT_CHAIN = "no-import-chain"
    NEVER = "never"

    # What became of a fact that once held.
    STILL_HOLDS = "still-holds"
    RE_ADDED = "re-added"
    REMOVED = "removed"
    FILE_DELETED = "file-deleted"
    FILE_RENAMED = "file-renamed"
    SYMBOL_MOVED = "symbol-moved"
    REMOVED_IN_WORKTREE = "removed-in-worktree"

    # Why it is ambiguous.
    ANNOTATION_ONLY = "annotation-only"
    RE_EXPORT = "re-export"
    STAR_IMPORT = "star-import"
    REBOUND = "rebound"
    IMPORT_ONLY = "import-only"
    DEFINED_ONLY = "defined-only"
    DYNAMIC_IMPORT = "dynamic-import"
    METHOD_OR_NESTED = "method-or-nested"
    DECLARED_ONLY = "declared-only"
    ASSIGNED_IN_FUNCTION = "assigned-in-function"
    UNKNOWN_RECEIVER = "unknown-receiver"
    DECORATOR = "decorator"
    CALLBACK = "callback"
    NAMESAKE = "namesake"
    NAMED_IN_STRING = "named-in-string"
    UNACCOUNTED = "unaccounted"
    QUALIFIED_NAME = "qualified-name"
    PARENT_PACKAGE = "parent-package"
    SAME_PACKAGE = "same-package"
    INHERITED = "inherited"

    # The claim could not be turned into a question.
    NO_RULE = "no-rule"
    UNKNOWN_RELATION = "unknown-relation"
    MISSING_FIELD = "missing-field"
    NOTHING_TO_CHECK = "nothing-to-check"
    PARTLY_UNDERSTOOD = "partly-understood"
    NOT_A_NAME = "not-a-name"
    INVALID_PATTERN = "invalid-pattern"

    # The subject could not be found or read.
    NO_SUBJECT = "no-subject"
    SUBJECT_NOT_FOUND = "subject-not-found"
    SYMBOL_NOT_FOUND = "symbol-not-found"
    SEVERAL_SUBJECTS = "several-subjects"
    PARTIAL_PATH = "partial-path"
    REPO_NOT_FOUND = "repo-not-found"
    UNKNOWN_REVISION = "unknown-revision"
    OUTSIDE_REPOSITORY = "outside-repository"
    MISSING_OBJECT = "missing-object"
    SHALLOW_HISTORY = "shallow-history"
    NO_HISTORY = "no-history"
    SUBMODULE = "submodule"
    LFS_POINTER = "lfs-pointer"
    NOT_CHECKED_OUT = "not-checked-out"
    UNREADABLE = "unreadable"
    FILE_TOO_LARGE = "file-too-large"

    # The code could not be understood.
    NO_ANALYSER = "no-analyser"
    OTHER_LANGUAGE = "other-language"
    SYNTAX_ERROR = "syntax-error"
    UNSETTLED_BINDING = "unsettled-binding"
    COMPUTED_IMPORT = "computed-import"
    OPAQUE_CODE = "opaque-code"
    OTHER_SPELLING = "other-spelling"
    UNREAD_BASE = "unread-base"
    NOT_DECLARED = "not-declared"
    CHECK_FAILED = "check-failed"


OUTCOMES = tuple(Outcome)
TRUE, FALSE, AMBIGUOUS, UNVERIFIABLE = OUTCOMES
STATUSES = tuple(Status)
CONFIRMED, MISLABELED, UNSUPPORTED = Status.CONFIRMED, Status.MISLABELED, Status.UNSUPPORTED

LABEL_OF: dict[str, Label] = {TRUE: True, FALSE: False, AMBIGUOUS: None}

# What could not be read might settle the question either way, so it outranks a known ambiguity.
_RANK_IN_ANY: dict[str, int] = {TRUE: 3, UNVERIFIABLE: 2, AMBIGUOUS: 1, FALSE: 0}
_RANK_IN_ALL: dict[str, int] = {FALSE: 3, UNVERIFIABLE: 2, AMBIGUOUS: 1, TRUE: 0}


class Witness(NamedTuple):
    path: str
    line: int
    text: str
    # Set when the line is not from the audited commit.
    commit: str | None = None


class Removal(msgspec.Struct, frozen=True):
    """The commit that ended a fact."""

    commit: str
    date: str
    subject: str


class Story(msgspec.Struct, frozen=True, omit_defaults=True):
    """What became of a fact that once held, and in which commits."""

    fate: Reason
    # None where there are no commits.
    last_held: str | None
    removed_by: Removal | None = None
    moved_to: str | None = None


class Observation(NamedTuple):
    outcome: Outcome
    # A `Reason`, or a relation's own.
    reason: str
    witnesses: tuple[Witness, ...] = ()
    # One phrase for people: what was read, or what stood in the way.
    detail: str = ""
    # For a claim about the past.
    history: Story | None = None
    # What a subject that is no path was taken to mean.
    meant: str = ""
    # For a second reading, what made it.
    reader: str = ""


class Unknowable(Exception):
    """Something that a check needs cannot be read. It becomes an unverifiable observation, never a false one."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    @property
    def observation(self) -> Observation:
        return Observation(UNVERIFIABLE, self.reason, (), self.detail)


def any_of(observations: Iterable[Observation], empty: Observation) -> Observation:
    """Stops at the first true one. Among equals, the first with a witness speaks for all."""
    best = None
    for seen in observations:
        if seen.outcome == TRUE:
            return seen
        if best is None or _weight(seen) > _weight(best):
            best = seen
    return best or empty


def all_of(observations: Iterable[Observation], empty: Observation) -> Observation:
    """Stops at the first false one. A true result carries the witnesses of every part."""
    parts = []
    for seen in observations:
        if seen.outcome == FALSE:
            return seen
        parts.append(seen)
    worst = max(parts, key=lambda seen: _RANK_IN_ALL[seen.outcome], default=empty)
    if worst.outcome != TRUE:
        return worst
    return worst._replace(witnesses=tuple(dict.fromkeys(witness for seen in parts for witness in seen.witnesses)))


def negate(seen: Observation) -> Observation:
    return seen._replace(outcome=FALSE if seen.outcome == TRUE else TRUE if seen.outcome == FALSE else seen.outcome)


def status_of(label: Label, outcome: str, proof: Proof | None = None) -> Status:
    """Without a proof, no status lets the label be rewritten."""
    if outcome == UNVERIFIABLE:
        return Status.UNVERIFIABLE
    if LABEL_OF[outcome] is label:
        return CONFIRMED
    if outcome == AMBIGUOUS:
        return Status.AMBIGUOUS if proof else Status.UNVERIFIABLE
    return MISLABELED if proof else UNSUPPORTED


def _weight(seen: Observation) -> tuple[int, bool]:
    return _RANK_IN_ANY[seen.outcome], bool(seen.witnesses)
