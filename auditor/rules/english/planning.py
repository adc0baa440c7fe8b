"""From a claim's sentence to its plan, by the rules that have phrases."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from auditor.core.rows import Claim
from auditor.relations import requires
from auditor.relations.technologies import technology_named
from auditor.rules.english.meaning import Build, understand
from auditor.rules.english.moulds import Moulds, Planned
from auditor.rules.english.names import letters_of
from auditor.rules.english.sentences import Grammar, Sentence, Statement
from auditor.rules.english.verbs import Tense
from auditor.rules.english.words import PROJECT_NOUNS
from auditor.rules.plan import Check, Plan, ever
from auditor.rules.schema import Rule

_AFFIX = re.compile(r"\A(?:go|node|python|rust)-|[-.](?:go|js|py|rs)\Z")


class SentencePlanner:
    def __init__(
        self, rules: Mapping[str, Rule], project_names: Callable[[], Sequence[str]], turned_off: Collection[str]
    ) -> None:
        self._rules = rules
        self._project_names = cache(project_names)
        self._turned_off = turned_off
        self._moulds = Moulds()
        self._grammar = Grammar({name: rule.says for name, rule in rules.items()})

    def plan(
        self, claim: Claim, selecting: Callable[[], Collection[str]], build: Build, is_all_in_the_text: bool
    ) -> Planned:
        """`selecting` gives the rules to try."""
        names = (
            [claim.repo.rstrip("/").rpartition("/")[2].removesuffix(".git")] if claim.repo else self._project_names()
        )
        # `python-dotenv` is also called dotenv.
        names = [*names, *(short for name in names if len(short := _AFFIX.sub("", name)) > 2)]
        said, letters = claim.text.casefold(), letters_of(claim.text)
        project = max((name for name in names if letters_of(name) in letters), key=len, default="")

        def read(text: str) -> Planned:
            return self._plan(self._grammar.read(text, selecting(), project), claim, build, _spelling(project, text))

        is_moulded = is_all_in_the_text and f"`{project.casefold()}`" not in said
        return self._moulds.plan(claim.text, project, claim.tense, read) if is_moulded else read(claim.text)

    def _plan(self, sentence: Sentence | None, claim: Claim, build: Build, project: str) -> Planned:
        if sentence is None or any(self._reported_name(each) in self._turned_off for each in sentence.statements):
            return None

        def timed(name: str, captures: dict[str, str]) -> Check:
            check, subject = build(name, captures), captures["subject"] if "subject_name" in captures else ""
            # "The `Shop` class" is a class, and only a class has a method.
            is_a_class = captures.get("subject_kind") or captures.get("value_kind") in ("method", "property")
            if project and subject in (project, ".") and not is_a_class:
                check = _naming(check, project, is_bare=f"`{project}`" not in claim.text)
            return ever(check) if self._rules[name].tense == "past" else check

        check, clauses = understand(sentence, timed, lambda name: self._rules[name].occurrence, claim.subject)
        if claim.tense == "past" and all(each.match.verb.tense is Tense.NOW for each in sentence.statements):
            check = ever(check)
            clauses = tuple(each._replace(check=each.check and ever(each.check)) for each in clauses)
        first = sentence.statements[0]
        return first.rule, Plan(self._reported_name(first), check, clauses, is_sentence=True)

    def _reported_name(self, statement: Statement) -> str:
        names = self._rules[statement.rule].names_by_form
        past = names.get("past") if statement.match.verb.tense is Tense.PAST else None
        return past or (names.get("negated") if statement.is_negated else None) or names.get("plain", statement.rule)


def _spelling(project: str, text: str) -> str:
    """The project's name as the sentence has it, unless a noun beside it says that the project is meant."""
    found = (
        re.search(rf"(?<![\w./]){re.escape(project)}(?![\w/]|\.\w)`? ?(\w*)", text, re.IGNORECASE) if project else None
    )
    if found is None:
        return "" if project.casefold() in text.casefold() else project
    return found[0][: len(project)] if found[1].lower() not in PROJECT_NOUNS else ""


def _naming(check: Check, project: str, is_bare: bool) -> Check:
    """In backquotes, the project's name is that of its package."""
    if check.parts or check.relation is None:
        return check._replace(parts=tuple(_naming(part, project, is_bare) for part in check.parts))
    is_the_whole = is_bare and check.subject == project and "module" in check.relation.subject_kinds
    # No class has a manifest of its own, or a build tool.
    technology = technology_named(check.value.partition(": ")[0])
    is_of_projects = check.relation.subject_kinds == ("module",) and check.op != requires.RELATION.name
    is_sure = is_the_whole or check.subject == "."
    if is_sure and (is_of_projects or (technology and (technology.is_tool or technology.suffixes))):
        return check._replace(subject=".")
    return check._replace(subject="." if is_the_whole else check.subject, options={**check.options, "project": project})
