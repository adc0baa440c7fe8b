"""`contains`, `literal` and `exists`: checks on text, for any kind of file."""

from collections.abc import Iterator

import regex

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Unknowable, Witness
from auditor.files.patterns import search
from auditor.languages.python import fast_reader
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, WHOLE_FILE, Query, Span, spans_of, within


def contains(file: SourceFile, query: Query) -> Observation:
    spans = spans_of(file, query)
    if query.options.get("regex") or query.options.get("ignore_case") or query.exact:
        lines = _regex_lines(file, _as_regex(query), spans)
    else:
        lines = file.word_lines(query.value)
    line = next((line for line in lines if within(line, spans)), None)
    return ABSENT if line is None else Observation(TRUE, "contained", (file.witness(line),))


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


def literal(file: SourceFile, query: Query) -> Observation:
    """The value is a whole string literal in Python code, as the name of an environment variable would be."""
    if not file.is_python:
        return Observation(UNVERIFIABLE, "no-analyser", (), f"{file.path} is not Python")
    spans = spans_of(file, query)
    if not any(f"{quote}{query.value}{quote}" in file.text for quote in "'\""):
        return ABSENT
    if query.exact:
        from auditor.languages.python import exact_reader

        lines = exact_reader.literal_lines(file.text, query.value) if file.exact_index else []
    else:
        lines = fast_reader.literal_lines(file.text, query.value)
    line = next((line for line in lines if within(line, spans)), None)
    if line is not None:
        return Observation(TRUE, "string-literal", (file.witness(line),))
    if not query.exact and file.index.damage:
        raise Unknowable("syntax-error", f"{file.path} has broken syntax at line {file.index.damage[0][0]}")
    return ABSENT


def present(path: str) -> Observation:
    return Observation(TRUE, "exists", (Witness(path or ".", 1, ""),))
