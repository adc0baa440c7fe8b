"""`uses`: executable code refers to the module or name, through any alias."""

from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, Observation, Proof, Reason
from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.relations import closed
from auditor.relations.code import CodeRelation, last_word
from auditor.relations.relation import Focus, Question, Site


class Uses(CodeRelation):
    name = "uses"
    meaning = "code in the subject refers to the value"
    focus = Focus.USES

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.matcher.uses(search)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Readers differ on what a file imports and never runs. A type, though, is used by being named."""
        if seen.outcome != AMBIGUOUS:
            return super().proof(site, question, seen)
        word = last_word(question.value)
        holding = [file for file, _ in closed.files_read_whole(site, question) if file.find_word(word) >= 0]
        if len(holding) != 1 or not seen.witnesses or not _shows_every_use(holding[0], seen):
            return None
        is_module = word.islower()
        is_unused = seen.reason == Reason.IMPORT_ONLY or (seen.reason == Reason.ANNOTATION_ONLY and is_module)
        return Proof.TWO_READINGS if is_unused else None


def _shows_every_use(file: SourceFile, seen: Observation) -> bool:
    """An import that is marked as needed, or whose name code may compute, is not known to be idle."""
    language = file.analyser
    is_marked = any(mark in each.text for each in seen.witnesses[:1] for mark in ("noqa", "pylint", "eslint"))
    is_named = seen.reason == Reason.IMPORT_ONLY and " from " in seen.witnesses[0].text and file.path[-1] != "x"
    return (is_named or not language.has_implicit_uses) and not is_marked and not closed.computes_names(file)


RELATION = Uses()
