"""Whether a definition is what a sentence says: "`Cart` is a class", "`total` is a property"."""

from auditor.core.errors import did_you_mean
from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Observation, Reason, Unknowable
from auditor.languages.declarations import Kind
from auditor.relations.declared import Subject
from auditor.relations.inherits import descends_from

OTHER_KIND = "other-kind"
DOUBTFUL_KIND = "doubtful-kind"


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
