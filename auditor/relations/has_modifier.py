"""`has_modifier`: the definition is static, abstract, private or the like, as its language has that."""

import re
from collections.abc import Sequence

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, Unknowable
from auditor.languages.declarations import Kind
from auditor.languages.modifiers import has_modifier, surely_lacks
from auditor.languages.outline import INSTANCE
from auditor.languages.search import Focus
from auditor.relations.declared import DeclaredRelation, Subject
from auditor.relations.kinds import is_of_kind, is_surely_not
from auditor.relations.query import Query
from auditor.relations.relation import Question, Site


class HasModifier(DeclaredRelation):
    name = "has_modifier"
    subject_kinds = ("function", "class", "variable")

    def judge(self, subject: Subject, query: Query) -> Observation:
        *owners, word = subject.definition.name.split(".")
        if owners[-1:] == [word]:
            raise Unknowable(Reason.SYMBOL_NOT_FOUND, f"{word} names the class, and not its constructor")
        if query.value == Kind.ASYNC:
            return is_of_kind(subject, Kind.ASYNC)
        has, line = has_modifier(subject, query.value), subject.definition.line
        if has is None:
            return subject.saw(UNVERIFIABLE, Reason.NOT_DECLARED, line, f"it does not say whether it is {query.value}")
        return subject.saw(TRUE, "modifier", line) if has else subject.saw(FALSE, "other-modifier", line)

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """Overloads must agree."""
        judged = [pair for pair in judged if pair[0].definition.placement != INSTANCE] or judged
        seen = super().together(judged)
        if len({each.outcome for _, each in judged}) == 1:
            return seen
        return seen._replace(outcome=UNVERIFIABLE, reason=Reason.SEVERAL_SUBJECTS, detail="its definitions differ")

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        is_sure = is_surely_not(subject, Kind.ASYNC) if value == Kind.ASYNC else surely_lacks(subject, value)
        return Proof.WITNESS if is_sure else None

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Whoever denies that `_total` is private, or a Go name public, may mean the keyword."""
        is_written = any(re.search(rf"\b{re.escape(question.value)}\b", each.text) for each in seen.witnesses)
        return super().proof(site, question, seen) if seen.outcome != TRUE or is_written else None

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        return (), Focus.WORDS


RELATION = HasModifier()
