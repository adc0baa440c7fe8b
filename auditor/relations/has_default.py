"""`has_default`: the value is `name=default`, and the parameter's default equals it."""

import re
from collections.abc import Iterable, Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, Observation, Proof, Reason, Unknowable
from auditor.languages import options
from auditor.languages.declarations import Declaration, Written
from auditor.languages.search import Focus
from auditor.languages.source import SourceFile
from auditor.relations import values
from auditor.relations.declared import Subject
from auditor.relations.has_parameter import HasParameter, ParameterRelation, parameter_name
from auditor.relations.query import Query
from auditor.relations.relation import Statement

FILLED_IN = "filled-in"
NO_DEFAULT = "no-default"
# In JavaScript, any argument may be left out.
_IF_LEFT_OUT = re.compile(r"\|\||\?\?|\bundefined\b")


class HasDefault(ParameterRelation):
    name = "has_default"
    caption = "Defaults"
    wording = "`{subject}` has the default `{value}`."
    explained_by = "has_value"
    meaning = "a parameter of the function has a default; write the value as name=default"
    ambiguities = {**values.AMBIGUITIES, FILLED_IN: "its default is null, and its body has the value"}

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        for name, line, default, _ in declaration.parameters or ():
            if default is not None:
                yield Statement("", f"{name}={' '.join(default.split())}", line, name, default)

    def judge(self, subject: Subject, query: Query) -> Observation:
        written, equals, claimed = query.value.partition("=")
        if not equals or not claimed.strip():
            raise Unknowable(Reason.NOT_A_NAME, f"'{query.value}' is not of the form name=value")
        if not subject.file.analyser.has_defaults:
            raise subject.lacks("defaults, which the language does not have")
        name = parameter_name(subject, written.partition(":")[0])
        parameter = next((each for each in self.parameters(subject) if [each.name] == name), None)
        if parameter is None:
            return self.without(subject, query, name)
        if parameter.default is None:
            for option, given in options.defaults_in(subject.file) if subject.declaration.decorators else ():
                if (
                    option.replace("-", "_") == parameter.name
                    and subject.definition.first <= given.line < subject.definition.line
                ):
                    return values.compare(subject, given, claimed, parameter.name)
            filled = _filled_in(subject, parameter.name, claimed)
            if filled and _IF_LEFT_OUT.search(filled.witnesses[-1].text):
                return filled
            return subject.saw(FALSE, NO_DEFAULT, parameter.line, f"{parameter.name} has no default")
        seen = values.compare(subject, Written(parameter.default, parameter.line), claimed, parameter.name)
        default = subject.file.analyser.constant(parameter.default)
        if seen.outcome == FALSE and default is not None and default.value is None:
            return _filled_in(subject, parameter.name, claimed) or seen
        return seen

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """A null, zero or empty default may stand for one that is worked out later."""
        written, _, claimed = value.partition("=")
        name = parameter_name(subject, written.partition(":")[0])
        parameter = next((each for each in self.parameters(subject) if [each.name] == name), None)
        if parameter is None:
            return HasParameter().disproof(subject, name[-1])
        if values.is_written_in(claimed, subject.source) or self.is_wrapped(subject):
            return None
        if parameter.default is None:
            return None if re.search(rf"\b{re.escape(parameter.name)}\?", subject.source) else Proof.WITNESS
        return Proof.WITNESS if values.is_final(subject, Written(parameter.default, parameter.line)) else None

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """An overload's stub repeats a default, or narrows it; the implementation has the one that counts."""
        real = [pair for pair in judged if not pair[0].declaration.is_overload]
        return super().together(real or judged)

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        return super().account(value.partition("=")[2])

    def search_term(self, value: str, options: object) -> str:
        return value.partition("=")[0].strip()


def _filled_in(subject: Subject, name: str, claimed: str) -> Observation | None:
    """`timeout=None`, and then `timeout = timeout or 30`: people say that it defaults to 30."""
    definition, lines = subject.definition, subject.file.lines
    for line in subject.file.word_lines(name):
        if definition.line < line <= definition.last:
            near = " ".join(lines[line - 1 : min(line + 1, definition.last)])
            if claimed.strip().strip("'\"") in near.replace(name, ""):
                return subject.saw(AMBIGUOUS, FILLED_IN, line, "its default is null, and its body has the value")
    return None


RELATION = HasDefault()
