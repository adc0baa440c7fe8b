"""`exports`: a file or a package offers the name to others. With `kind: default`, as its default export."""

from auditor.core.observations import FALSE, UNVERIFIABLE, Observation, Proof, Reason, any_of
from auditor.languages.exports import exported, is_entry
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import analyser_of
from auditor.relations.proof import is_beside_the_product
from auditor.relations.query import ABSENT, Query
from auditor.relations.relation import Question, Relation, Site


class Exports(Relation):
    name = "exports"
    subject_kinds = ("module",)
    spans_files = True

    def check(self, file: SourceFile, query: Query) -> Observation:
        if not file.is_analysed:
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"the exports of {file.path} are not read")
        return exported(file.code, query.value.removesuffix("()"), query.options.get("kind") == "default")

    def observe(self, site: Site, question: Question) -> Observation:
        """A package speaks through its topmost `index`, `__init__`, `lib` or `mod`, if it has one."""
        paths = [each.entry.path for each in site.scope(question.subject).members if analyser_of(each.entry.path)]
        if len(paths) < 2:
            return site.in_each_file(question)
        paths = [path for path in paths if not is_beside_the_product(path)] or paths
        top = min(path.count("/") for path in paths)
        entries = [path for path in paths if is_entry(path)]
        entries = [path for path in entries if path.count("/") == min(each.count("/") for each in entries)]
        own = entries or [path for path in paths if path.count("/") == top or path.endswith(".java")]
        query = Query(question.value, options=question.options)
        seen = any_of((self.check(site.project.file_at(path), query) for path in own), ABSENT)
        inner = (self.check(site.project.file_at(path), query) for path in paths if path not in own)
        if seen.outcome == FALSE and (other := next((each for each in inner if each.witnesses), None)):
            return Observation(
                UNVERIFIABLE, Reason.UNACCOUNTED, other.witnesses, "only a module inside it has the name"
            )
        return seen

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Whoever denies it of a package, or outside JavaScript, may mean something narrower."""
        return None


RELATION = Exports()
