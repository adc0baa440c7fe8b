"""`has_setting`: the value is `name=default`, for a parameter, option, field or constant, however it is spelt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from auditor.core.observations import UNVERIFIABLE, Observation, Proof, Reason, Unknowable
from auditor.languages import options
from auditor.languages.declarations import Written
from auditor.languages.outline import INSTANCE, NESTED, Definition
from auditor.languages.project import Project
from auditor.languages.search import within
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import analyser_of
from auditor.relations import has_default, values
from auditor.relations.declared import Subject
from auditor.relations.proof import is_beside_the_product
from auditor.relations.quantities import unit_named
from auditor.relations.query import Query, spans_of
from auditor.relations.relation import Asked, Question, Relation, Site
from auditor.relations.words import parts_of, stem, word_lists

_MOST_FILES = 200
_NOTHING = ("", "None", "null", "nil", "undefined")


class _Setting(NamedTuple):
    name: str
    subject: Subject
    default: Written


class HasSetting(Relation):
    name = "has_setting"
    subject_kinds = ("class", "function", "module")
    spans_files = True

    def check(self, file: SourceFile, query: Query) -> Observation:
        raise Unknowable(Reason.NO_ANALYSER, "a setting is looked for in the whole subject")

    def observe(self, site: Site, question: Question) -> Observation:
        name, _, claimed = question.value.partition("=")
        if exact := self._of_a_parameter(site, question):
            return exact
        members = [each for each in site.scope(question.subject).members if analyser_of(each.entry.path)]
        if not members:
            return site.no_subject(question)._replace(outcome=UNVERIFIABLE)
        members = [each for each in members if not is_beside_the_product(each.entry.path)] or members
        wanted = _key(name)
        files = [(site.project.file(entry).code, symbol) for entry, symbol in members]
        files = [(file, symbol) for file, symbol in files if all(part in file.text.lower() for part in wanted)]
        found = [each for file, symbol in files[:_MOST_FILES] for each in _settings(site.project, file, symbol, wanted)]
        settings = [each for each in found if _key(each.name) == wanted]
        settings = [each for each in settings if "default" in each.name.lower()] or settings
        # Of one function's few, "the base" can only be `exp_base`.
        if not settings and len(found) == len(members) == 1 and members[0].symbol and name.isalpha():
            is_a_switch = found[0].default.text.lower() in ("true", "false")
            settings = found if parts_of(found[0].name)[-1] == name.lower() and not is_a_switch else []
        answers = [values.compare(each.subject, each.default, claimed, each.name) for each in settings]
        if not answers or len(files) > _MOST_FILES:
            return Observation(UNVERIFIABLE, Reason.SYMBOL_NOT_FOUND, (), f"no default of '{name}' was found")
        if len({each.outcome for each in answers}) == 1:
            return answers[0]
        witnesses = tuple(each.witnesses[0] for each in answers[:4])
        return Observation(UNVERIFIABLE, Reason.SEVERAL_SUBJECTS, witnesses, f"'{name}' has several defaults")

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """What is found by a likeness of names may be another setting."""
        is_exact = self._of_a_parameter(site, question) is not None
        return has_default.RELATION.proof(site, _as_a_default(question), seen) if is_exact else None

    def _of_a_parameter(self, site: Site, question: Question) -> Observation | None:
        with suppress(Unknowable):
            members = site.scope(question.subject).members
            if len(members) == 1 and members[0].symbol:
                seen = site.in_each_file(_as_a_default(question))
                return (
                    seen
                    if seen.reason in ("equal", "other-value", has_default.FILLED_IN, *values.AMBIGUITIES)
                    else None
                )
        return None


def _as_a_default(question: Question) -> Question:
    return Asked(has_default.RELATION.name, question.value, question.subject, question.options)


def _key(name: str) -> frozenset[str]:
    """The same for "the maximum pool size" and `DEFAULT_MAX_POOL_SIZE`."""
    same, idle = word_lists()["same in names"], word_lists()["idle in names"].split()
    parts = [same.get(part, part) for part in parts_of(name) if part not in idle]
    is_suffixed = len(parts) > 1 and parts[-1] != "min" and unit_named(parts[-1])
    return frozenset(map(stem, parts[:-1] if is_suffixed else parts))


def _settings(project: Project, file: SourceFile, symbol: str | None, wanted: frozenset[str]) -> Iterator[_Setting]:
    """Null stands for a default that is given elsewhere, so it is passed over."""
    spans, outer = spans_of(file, Query("", symbol)), project.index(file).outer_definitions
    whole = Subject(project, file, Definition("", "module", "", 1, 1, len(file.lines)))
    found = [
        _Setting(name, whole, default) for name, default in options.defaults_in(file) if within(default.line, spans)
    ]
    for definition in (each for each in outer if each.placement not in (NESTED, INSTANCE)):
        word, subject = definition.name.rpartition(".")[2], Subject(project, file, definition)
        is_named_so = "default" in word.lower()
        if definition.kind == "variable" and _key(word) >= wanted and (is_named_so or within(definition.line, spans)):
            found += [_Setting(word, subject, each) for each in (subject.declaration.values or ())[:1]]
        elif definition.kind == "function" and within(definition.line, spans):
            parameters = subject.declaration.parameters or ()
            found += [
                _Setting(name, subject, Written(default, line)) for name, line, default, _ in parameters if default
            ]
    named = (each for each in found if wanted and _key(each.name) >= wanted and each.default.text not in _NOTHING)
    # `this.strict = options.strict` only passes the setting on.
    return (
        each for each in named if not re.search(rf"(?:\A|\.){re.escape(each.name.lstrip('#_'))}\b", each.default.text)
    )


RELATION = HasSetting()
