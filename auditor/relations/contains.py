"""`contains`: a word, or a regular expression, in any kind of file."""

from collections.abc import Iterator, Sequence

import regex

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason
from auditor.files.patterns import search
from auditor.languages.search import WHOLE_FILE, Span, within
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import language_of
from auditor.relations import closed
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import ABSENT, Query, longest_name, spans_of
from auditor.relations.relation import Arguments, Options, Question, Relation, Site
from auditor.subjects.patterns import Pattern


class Contains(Relation):
    name = "contains"
    meaning = "the value is a word in the subject, even in a comment"
    arguments = Arguments.TEXT

    def check(self, file: SourceFile, query: Query) -> Observation:
        spans = spans_of(file, query)
        if query.options.get("regex") or query.options.get("ignore_case") or query.exact:
            lines = _regex_lines(file, _as_regex(query), spans)
        else:
            lines = file.word_lines(query.value)
        line = next((line for line in lines if within(line, spans)), None)
        if line is not None:
            return Observation(TRUE, Reason.CONTAINED, (file.witness(line),))
        if query.options.get(UNQUOTED) and not query.options.get("ignore_case"):
            seen = self.check(file, query._replace(options={**query.options, "ignore_case": True}))
            if seen.outcome == TRUE:
                detail = f"'{query.value}' occurs only in another letter case"
                return Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, seen.witnesses, detail)
        return ABSENT

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Said of a folder and a file's name, it is about the tree's paths."""
        if seen.outcome != FALSE:
            return super().proof(site, question, seen)
        folders, value = [each.path for each in site.patterns(question.subject)], question.value
        is_folder = all(member.entry.path not in folders for member in site.scope(question.subject).members)
        is_file = language_of(value) is not None or value.endswith((".md", ".rst", ".txt", ".toml"))
        paths = (Pattern(f"{folder}/{value}".lstrip("/")) for folder in folders)
        is_missing = is_folder and is_file and all(closed.is_missing_path(site.project, each) for each in paths)
        return Proof.CLOSED_LIST if is_missing and not question.options.get(UNQUOTED) else None

    def words_needed(self, value: str, options: Options) -> Sequence[str] | None:
        return None if options.get("regex") or options.get("ignore_case") else [value]

    def search_term(self, value: str, options: Options) -> str:
        return longest_name(value) if options.get("regex") else value


def _as_regex(query: Query) -> str:
    pattern = query.value
    if not query.options.get("regex"):
        before, after = (r"(?<!\w)", r"(?!\w)")
        edges = [
            guard if regex.match(r"\w", end) else "" for guard, end in ((before, pattern[0]), (after, pattern[-1]))
        ]
        pattern = edges[0] + regex.escape(pattern) + edges[1]
    return f"(?i){pattern}" if query.options.get("ignore_case") else pattern


def _regex_lines(file: SourceFile, pattern: str, spans: tuple[Span, ...]) -> Iterator[int]:
    for first, last in spans:
        text = file.text if spans is WHOLE_FILE else "\n".join(file.lines[first - 1 : last])
        if found := search(pattern, text):
            yield first + text.count("\n", 0, found.start())


RELATION = Contains()
