"""`reads_env`: the subject reads the environment variable."""

import re

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason
from auditor.languages.search import within
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, Query, spans_of
from auditor.relations.relation import Question, Relation, Site

# Each ends where the variable's name begins, or the constant that holds it.
_BEFORE = (
    r"(?:\benviron(?:\.get\(|\[)|\b(?:[gG]etenv|LookupEnv|env::var(?:_os)?|env\.get|env!|\.env)\(|\benv[.\[]"
    r"""|\benvvar=|\benv = (?="[A-Z]))"""
    r"""\s*["']?"""
)
_READ = _BEFORE + r"""{0}\b(?!["']?\]?\s*=[^=])|["']?\b{0}["']? (?:not )?in (?:os\.)?environ\b"""


class ReadsEnv(Relation):
    name = "reads_env"
    spans_files = True

    def check(self, file: SourceFile, query: Query) -> Observation:
        if not file.is_analysed:
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"{file.path} is not read as code")
        variable, spans = query.value.lstrip("$"), spans_of(file, query)
        holding = re.findall(rf"""(\w+)(?:: ?[&'\w ]+| string)? :?= ["']{re.escape(variable)}["']""", file.text)
        for word in (variable, *holding):
            for line in (each for each in file.word_lines(word) if within(each, spans)):
                text = file.lines[line - 1].strip()
                is_code = not text.startswith((*file.analyser.comment_marks, "*", ">>>", "del ", "delete "))
                found = is_code and re.search(_READ.format(re.escape(word)), text)
                # In Rust, `.env(name)` reads an option's value, and `.env(name, value)` sets a child's.
                if found and not (".env(" in found[0] and "," in text[found.end() :].partition(")")[0]):
                    return Observation(TRUE, "read", (file.witness(line),))
        return ABSENT

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Of a whole project it may be denied, though a test or a script reads it."""
        return super().proof(site, question, seen) if len(site.scope(question.subject).members) == 1 else None

    def observe(self, site: Site, question: Question) -> Observation:
        """A helper may read it, and a library may put its name together from a prefix and a field."""
        seen, variable = site.in_each_file(question), question.value.lstrip("$")
        for file in site.project.symbols.files_with(variable) if seen.outcome == FALSE else ():
            shown = tuple(map(file.witness, list(file.word_lines(variable))[:1]))
            return Observation(
                UNVERIFIABLE, Reason.UNACCOUNTED, shown, "the code names it, and may read it through a helper"
            )
        return seen


RELATION = ReadsEnv()
