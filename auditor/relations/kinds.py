"""Whether a definition is what a sentence says: "`Cart` is a class", "`total` is a property"."""

import re

from auditor.core.errors import did_you_mean
from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Observation, Reason, Unknowable
from auditor.languages.declarations import Kind
from auditor.relations.declared import Subject
from auditor.relations.inherits import descends_from

OTHER_KIND = "other-kind"
DOUBTFUL_KIND = "doubtful-kind"

_CALLABLE = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.PROPERTY, Kind.ASYNC})
_HOLDING = frozenset({Kind.VARIABLE, Kind.CONSTANT})
_ASYNCHRONOUS = re.compile("promise|future|awaitable|coroutine|callback|async|await|\\bthen\\b|\\bgo ", re.IGNORECASE)
_MAY_BE_CALLED = re.compile(r"__call__|\bfunc\b|Functional|(?m:^)\s*[(<]")


def is_surely_not(subject: Subject, kind: Kind) -> bool:
    """Of a definition of another kind: whether no everyday use of the word could take it in."""
    declaration, actual = subject.declaration, subject.definition.kind
    if actual == "variable":
        is_literal = all(subject.file.analyser.constant(each.text) for each in declaration.values or ())
        return bool(declaration.values) and is_literal and kind not in {*_HOLDING, Kind.PROPERTY, Kind.ENUM, Kind.TYPE}
    if actual == "function":
        # A decorator may make anything of it, and one that returns a promise is called asynchronous.
        is_plain = not declaration.decorators or not subject.file.analyser.has_wrapping_decorators
        if kind is Kind.ASYNC:
            return is_plain and not _ASYNCHRONOUS.search(subject.source)
        return is_plain and kind not in _CALLABLE | _HOLDING
    if declaration.values or kind in _CALLABLE | _HOLDING:
        return not declaration.values and kind in _CALLABLE and not _MAY_BE_CALLED.search(subject.source)
    # People call a class by the part that it plays: an interface, a record of data, a set of constants.
    return Kind.ENUM in declaration.kinds and kind in (Kind.INTERFACE, Kind.TRAIT, Kind.STRUCT, Kind.DATACLASS)


def is_of_kind(subject: Subject, word: str) -> Observation:
    if word not in set(Kind):
        raise Unknowable(Reason.NOT_A_NAME, f"'{word}' is no kind of definition{did_you_mean(word, list(Kind))}")
    kind, declaration, line = Kind(word), subject.declaration, subject.definition.line
    if not declaration.kinds:
        raise subject.lacks("kind")
    if kind in declaration.kinds:
        return subject.saw(TRUE, Reason.DEFINED, line)
    base = subject.file.analyser.kind_bases.get(kind)
    if base and declaration.bases is not None and (seen := descends_from(subject, base.split("."))).outcome != FALSE:
        return seen._replace(reason=Reason.DEFINED) if seen.outcome == TRUE else seen
    shown = f"it is a {' and a '.join(sorted(declaration.kinds - {Kind.TYPE, Kind.ASYNC} or declaration.kinds))}"
    inherited = (
        subject.other(it)
        for each in subject.symbols.ancestors(subject.symbol)
        for it in subject.symbols.definitions(each.symbol)
    )
    if kind in declaration.doubtful_kinds or (
        kind is Kind.DATACLASS and any(kind in it.declaration.kinds for it in inherited)
    ):
        return subject.saw(AMBIGUOUS, DOUBTFUL_KIND, line, shown)
    return subject.saw(FALSE, OTHER_KIND, line, shown)
