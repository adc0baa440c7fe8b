"""`decorated_by`: a decorator, annotation or attribute is applied to the definition, through any alias."""

import re
from collections.abc import Iterable, Sequence

from auditor.core.observations import AMBIGUOUS, TRUE, UNVERIFIABLE, Observation, Proof, Reason
from auditor.languages.declarations import Declaration, Written
from auditor.languages.search import Focus
from auditor.languages.source import SourceFile
from auditor.languages.symbols import why_unread
from auditor.relations import closed
from auditor.relations.declared import DeclaredRelation, Subject, listed, name_in, proved_absent
from auditor.relations.query import Query
from auditor.relations.relation import Statement

# `@route("/")` and `#[derive(Debug)]`.
_APPLIED = re.compile(r"\s*(?:@|#!?\[)?\s*([^(\]]*)(?:\((.*)\))?\]?\s*", re.DOTALL)
_COMMENT_LINES = 12


class DecoratedBy(DeclaredRelation):
    name = "decorated_by"
    caption = "Decorators"
    wording = "`{subject}` is decorated with `{value}`."
    meaning = "the definition has that decorator"
    subject_kinds = ("function", "class", "variable")

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        return (Statement("", *each) for each in declaration.decorators or ())

    def judge(self, subject: Subject, query: Query) -> Observation:
        decorators, definition = subject.declaration.decorators, subject.definition
        if decorators is None:
            raise subject.lacks("decorators")
        applied = _APPLIED.fullmatch(query.value)
        name = name_in(subject, applied[1] if applied else query.value)
        arguments = re.findall(r"\w+", applied[2] or "") if applied else []
        header = " ".join(subject.file.lines[definition.first - 1 : definition.line])
        for decorator in decorators:
            # With other arguments than the claim's, it is left to be a near miss.
            if subject.spells(decorator, name) and set(arguments) <= set(re.findall(r"\w+", header)):
                return subject.saw(TRUE, "decorated", decorator.line)
        for decorator in decorators:
            if seen := _through_a_variable(subject, decorator, name):
                return seen
        shown = listed("it is decorated by", (each.text for each in decorators)) or "it has no decorator"
        is_apart = all(each.line != definition.line for each in decorators)
        return proved_absent(
            subject, query, name, (definition.first, definition.line), shown, [definition.line] * is_apart
        )

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """One decorator may apply another, and a class's may cover its members. So only a bare definition is sure."""
        word = re.findall(r"\w+", value.partition("(")[0])[-1]
        owners = subject.symbols.in_file(subject.file.path, subject.definition.name.rpartition(".")[0])
        around = [it for each in (subject.defined, *owners) for it in closed.family(subject.project, each)]
        if any(subject.other(each).declaration.decorators for each in around):
            return None
        first, name = subject.definition.first, subject.definition.name.rpartition(".")[2]
        is_in_a_comment = closed.loose_spellings(subject.file, word, [(max(first - _COMMENT_LINES, 1), first)])
        applied = (subject.file.lines[line - 1] for line in subject.file.word_lines(name))
        is_applied = any(word in line for line in applied)
        return None if is_in_a_comment or is_applied or subject.has_word(word) else Proof.CLOSED_LIST

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        return super().account(value.partition("(")[0])


def _through_a_variable(subject: Subject, decorator: Written, name: list[str]) -> Observation | None:
    """`cached = lru_cache(8)`, and then `@cached`."""
    symbols = subject.resolve(decorator.text)
    if problem := why_unread(symbols):
        return subject.saw(UNVERIFIABLE, problem.reason, decorator.line, problem.detail)
    definitions = (each for symbol in symbols for each in subject.symbols.definitions(symbol))
    for variable in map(subject.other, definitions):
        for value in variable.declaration.values or ():
            witnesses = (subject.file.witness(decorator.line), variable.file.witness(value.line))
            if variable.spells(value._replace(text=value.text.partition("(")[0].strip()), name):
                return Observation(TRUE, "decorated", witnesses)
            if name[-1] in re.findall(r"\w+", value.text):
                return Observation(AMBIGUOUS, Reason.UNACCOUNTED, witnesses, f"{decorator.text} is made from it")
    return None


RELATION = DecoratedBy()
