"""`contains`: a word, or a regular expression, in any kind of file."""

from collections.abc import Iterator

import regex

from auditor.core.observations import TRUE, Observation, Reason
from auditor.files.patterns import search
from auditor.languages.search import WHOLE_FILE, Span, within
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, Query, longest_name, spans_of
from auditor.relations.relation import Arguments, Options, Relation


class Contains(Relation):
    name = "contains"
    arguments = Arguments.TEXT

    def check(self, file: SourceFile, query: Query) -> Observation:
        spans = spans_of(file, query)
        if query.options.get("regex") or query.options.get("ignore_case") or query.exact:
            lines = _regex_lines(file, _as_regex(query), spans)
        else:
            lines = file.word_lines(query.value)
        line = next((line for line in lines if within(line, spans)), None)
        return ABSENT if line is None else Observation(TRUE, Reason.CONTAINED, (file.witness(line),))

    def needs_its_word(self, options: Options) -> bool:
        return not options.get("regex") and not options.get("ignore_case")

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
