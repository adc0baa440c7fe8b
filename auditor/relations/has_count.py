"""`has_count`: the value is `parameter=2`, `variant=3` or `field=4`, and the definition has that many."""

from collections.abc import Sequence

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, Unknowable
from auditor.languages.declarations import Kind, Spread
from auditor.languages.search import Focus
from auditor.relations.declared import Subject, listed
from auditor.relations.has_parameter import ParameterRelation
from auditor.relations.kinds import is_of_kind
from auditor.relations.query import Query
from auditor.relations.relation import Question, Site


class HasCount(ParameterRelation):
    name = "has_count"
    ambiguities = {}

    def stand_ins(self, subject: Subject) -> Sequence[Subject]:
        """An enum or a struct is asked for its members, and any other class for its constructor's parameters."""
        has_members = any(is_of_kind(subject, kind).outcome == TRUE for kind in (Kind.ENUM, Kind.STRUCT))
        return [subject] if has_members else super().stand_ins(subject)

    def judge(self, subject: Subject, query: Query) -> Observation:
        things, _, number = query.value.partition("=")
        if things not in ("parameter", "variant", "field") or not number.isdecimal():
            raise Unknowable(Reason.NOT_A_NAME, f"'{query.value}' is not of the form parameter=2, variant=3 or field=4")
        names, least, most = self._parameters(subject) if things == "parameter" else _members(subject, things)
        line, shown = subject.definition.line, listed("they are", names) or "it has none"
        if int(number) == len(names):
            return subject.saw(TRUE, "counted", line)
        if least <= int(number) <= most:
            return subject.saw(UNVERIFIABLE, Reason.NOT_DECLARED, line, f"{shown}, which people count in several ways")
        return subject.saw(FALSE, "other-count", line, shown)

    def _parameters(self, subject: Subject) -> tuple[list[str], int, float]:
        """With the fewest and the most that one might count: a receiver may be in, and what has a default out."""
        if subject.definition.kind != "function" or self.is_wrapped(subject):
            raise subject.lacks("parameters that are surely all")
        every = self.parameters(subject)
        own = [each for each in every if each.name not in ("self", "cls", "this")]
        # An object that is taken apart is one parameter with several names.
        is_loose = any(each.spread is not Spread.NOTHING for each in own) or "({" in subject.source.partition(")")[0]
        if is_loose or (not own and "()" not in subject.source.partition(")")[0] + ")" and not every):
            raise subject.lacks("fixed number of parameters")
        needed = [each for each in own if each.default is None and f"{each.name}?" not in subject.source]
        return [each.name for each in own], len(needed), len(every)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """People count in more ways than these."""
        return None

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        return (), Focus.WORDS


def _members(subject: Subject, things: str) -> tuple[list[str], int, float]:
    kind, name = Kind.ENUM if things == "variant" else Kind.STRUCT, subject.definition.name
    if is_of_kind(subject, kind).outcome != TRUE:
        raise subject.lacks(f"fixed number of {things}s")
    outer = subject.project.index(subject.file).outer_definitions
    own = [each for each in outer if each.kind == "variable" and each.name.rpartition(".")[0] == name]
    inside = [
        each.name.rpartition(".")[2] for each in own if subject.definition.first <= each.line <= subject.definition.last
    ]
    is_rust = subject.file.analyser.name == "rust"

    def is_a_variant(word: str) -> bool:
        """Java's enums have fields too."""
        return word[0].isupper() if subject.file.analyser.name == "java" else not word.startswith("_")

    names = list(dict.fromkeys(each for each in inside if things == "field" or is_a_variant(each)))
    if not names:
        raise subject.lacks(f"named {things}s")
    return (
        names,
        len(names),
        len(names) + (len(subject.declaration.bases or ()) if things == "field" and not is_rust else 0),
    )


RELATION = HasCount()
