"""`has_value`: the one assignment of a constant or an attribute equals the value."""

from collections.abc import Iterable, Sequence

from auditor.core.observations import UNVERIFIABLE, Observation
from auditor.languages.declarations import Declaration
from auditor.languages.mentions import Standing
from auditor.languages.source import SourceFile
from auditor.relations import values
from auditor.relations.declared import DeclaredRelation, Subject
from auditor.relations.query import Query
from auditor.relations.relation import Statement


class HasValue(DeclaredRelation):
    name = "has_value"
    caption = "Values"
    wording = "`{subject}` has the value `{value}`."
    explained_by = "has_value"
    meaning = "the constant or attribute equals the value"
    subject_kinds = ("variable",)
    ambiguities = values.AMBIGUITIES
    advice = values.ADVICE

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        for text, line in declaration.values or ():
            constant = file.analyser.constant(text)
            yield Statement("", " ".join(text.split()), line, constant and type(constant.value).__name__, text)

    def judge(self, subject: Subject, query: Query) -> Observation:
        assigned = subject.declaration.values
        if not assigned:
            raise subject.lacks("value")
        if len(assigned) > 1:
            return subject.saw(UNVERIFIABLE, values.COMPUTED, assigned[1].line, "it is changed after it is set")
        if query.symbol and not subject.definition.name.endswith(query.symbol):
            # It is inherited, and a metaclass or `setattr` may give the subclass its own.
            word = query.symbol.rpartition(".")[2]
            for mention in subject.file.mentions(word):
                if mention.standing is Standing.STRING and mention.content == word:
                    return subject.saw(UNVERIFIABLE, values.COMPUTED, mention.line, "it may be set by its name")
        return values.compare(subject, assigned[0], query.value)

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """A bare annotation is no assignment."""
        return super().together([pair for pair in judged if pair[0].declaration.values] or judged)


RELATION = HasValue()
