"""`has_value`: the one assignment of a constant or an attribute equals the value."""

import re
from collections.abc import Iterable, Sequence

from auditor.core.observations import UNVERIFIABLE, Observation, Proof
from auditor.languages.declarations import Declaration, Kind
from auditor.languages.mentions import SyntaxRole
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
                if mention.role is SyntaxRole.STRING and mention.content == word:
                    return subject.saw(UNVERIFIABLE, values.COMPUTED, mention.line, "it may be set by its name")
        return values.compare(subject, assigned[0], query.value)

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """Other code may set it, so no line that has its name may have the claimed value too."""
        word, assigned = subject.definition.name.rpartition(".")[2], subject.declaration.values
        files = subject.symbols.files_with(word)
        setting = re.compile(rf"\b{re.escape(word)}['\"]?\s*[=,](?!=)")
        lines = (file.lines[line - 1] for file in files for line in file.word_lines(word))
        if any(setting.search(line) and values.is_written_in(value, line) for line in lines):
            return None
        is_constant = Kind.CONSTANT in subject.declaration.kinds and assigned and assigned[0].text[:1].isdigit()
        return Proof.WITNESS if assigned and (is_constant or values.is_final(subject, assigned[0])) else None

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """A bare annotation is no assignment."""
        return super().together([pair for pair in judged if pair[0].declaration.values] or judged)


RELATION = HasValue()
