"""`serves`: the value is `tool: words`. The subject uses the tool, and its code bears the words out."""

import re
from collections.abc import Iterator

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Proof, Reason, Unknowable
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.relations import uses
from auditor.relations.query import Query
from auditor.relations.relation import Asked, Question, Relation, Site
from auditor.relations.technologies import has_role, is_technology, technology_named
from auditor.relations.wide import ITS_LANGUAGE
from auditor.relations.words import parts_of, stem, word_lists

_MOST_FILES = 50
# Comments and docstrings speak of much that the code does not do.
_PROSE = re.compile(r'''""".*?"""|/\*[*\s].*?\*/|(?<!\S)(?://|# )[^\n]*''', re.DOTALL)
_WRITTEN = "written"


class Serves(Relation):
    name = "serves"
    spans_files = True

    def check(self, file: SourceFile, query: Query) -> Observation:
        raise Unknowable(Reason.NO_ANALYSER, "what a tool is used for cannot be read off one file")

    def observe(self, site: Site, question: Question) -> Observation:
        tool, _, said = question.value.partition(": ")
        seen = uses.RELATION.observe(site, Asked(uses.RELATION.name, tool, question.subject, question.options))
        if seen.outcome != TRUE:
            return seen
        if said == _WRITTEN and seen.reason == ITS_LANGUAGE:
            return seen._replace(outcome=UNVERIFIABLE, detail=f"{tool} is one of its languages, in {seen.detail}")
        stems = [stem(word) for word in parts_of(said)]
        is_a_chore = is_technology(tool) and not _stems("chores").isdisjoint(stems)
        is_a_purpose = said.startswith(("to ", "for ", "as "))
        texts = () if is_a_chore else _texts(site, question, tool, seen)
        if has_role(tool, said) or any(_bears_out(text, stems, is_a_purpose) for text in texts):
            return seen._replace(
                detail=f"it uses {tool}; that '{said}' fits the code is all that was checked of those words"
            )
        detail = f"it uses {tool}, but no check covers '{said}'"
        return Observation(UNVERIFIABLE, Reason.PARTLY_UNDERSTOOD, seen.witnesses, detail)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Whoever calls the claim false may know that the tool does something else there."""
        return None

    def search_term(self, value: str, options: object) -> str:
        return value.partition(": ")[0]


def _stems(name: str) -> set[str]:
    return set(map(stem, word_lists()[name].split()))


def _texts(site: Site, question: Question, tool: str, seen: Observation) -> Iterator[str]:
    """Each file that shows the use, or that names the tool, with its path."""
    shown = [site.project.file_at(path) for path in dict.fromkeys(each.path for each in seen.witnesses)]
    yield "\n".join(f"{file.path} {file.text}" for file in shown if is_code(file.path))
    members = [each.entry for each in site.scope(question.subject).members if is_code(each.entry.path)]
    technology = technology_named(tool)
    words = {*re.findall(r"\w+", tool)[-1:], tool.lower(), *(technology.code if technology else ())}
    naming = (file for file in map(site.project.file, members) if any(file.find_word(word) >= 0 for word in words))
    yield from (f"{file.path} {file.text}" for file, _ in zip(naming, range(_MOST_FILES), strict=False))


def _bears_out(text: str, stems: list[str], is_a_purpose: bool) -> bool:
    """A purpose needs all its telling words in the code, and any other account one of them."""
    present = set(parts_of(_PROSE.sub("", text)))

    def has(start: str) -> bool:
        return any(part.startswith(start) for part in present)

    operations = {stem(verb): ways.split() for verb, ways in word_lists()["operations"].items()}
    telling = [each for each in stems if each not in _stems("plain words")]
    borne = {each: any(map(has, operations.get(each, [each]))) for each in telling}
    if not all(is_borne for each, is_borne in borne.items() if is_a_purpose or each in operations):
        return False
    return any(borne.values()) or not (telling or is_a_purpose)


RELATION = Serves()
