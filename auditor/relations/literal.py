"""`literal`: the value is a whole string literal, as the name of an environment variable would be."""

from collections.abc import Sequence

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Reason, Unknowable
from auditor.languages.registry import titles
from auditor.languages.search import within
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, Query, spans_of
from auditor.relations.relation import Arguments, Options, Relation


class Literal(Relation):
    name = "literal"
    meaning = "the subject has the value as a string literal"
    arguments = Arguments.QUOTED

    def check(self, file: SourceFile, query: Query) -> Observation:
        if not file.is_analysed:
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"{file.path} is not {titles()}")
        spans = spans_of(file, query)
        if not any(f"{quote}{query.value}{quote}" in file.text for quote in "'\"`"):
            return ABSENT
        lines = file.analyser.literal_lines(file, query.value, query.exact)
        line = next((line for line in lines if within(line, spans)), None)
        if line is not None:
            return Observation(TRUE, Reason.STRING_LITERAL, (file.witness(line),))
        if not query.exact and file.index.damage:
            raise Unknowable(Reason.SYNTAX_ERROR, f"{file.path} has broken syntax at line {file.index.damage[0][0]}")
        return ABSENT

    def words_needed(self, value: str, options: Options) -> Sequence[str] | None:
        return [value]


RELATION = Literal()
