"""`matches`: an ast-grep pattern, in any language that it parses."""

import re
from collections.abc import Iterator

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Reason
from auditor.languages.search import Span, within
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, Query, longest_name, spans_of
from auditor.relations.relation import Arguments, Options, Relation

MACRO_BODY = "macro-body"
_TWO_WAYS = "two-parsings"

# The nodes whose text the grammar leaves unparsed.
_UNPARSED = {"rust": "token_tree", "c": "preproc_arg", "cpp": "preproc_arg"}
# Wildcards of other tools, which ast-grep takes as they stand: `f(...)`, `f($arg)`.
_FOREIGN_WILDCARD = re.compile(r"(?<=[(,{\s])\.\.\.(?=\s*[),}])|(?<![\w$])\$+[A-Z_]*[a-z]\w*")
_DOLLAR_NAMES = ("bash", "css", "php")


class Matches(Relation):
    name = "matches"
    arguments = Arguments.PATTERN
    advice = {
        MACRO_BODY: "read the line yourself, or state the fact with `contains`",
        _TWO_WAYS: "put more of the code around it into the pattern",
    }

    def check(self, file: SourceFile, query: Query) -> Observation:
        wanted = query.options.get("language")
        # A stated language also covers files whose names say nothing, such as templates.
        language = file.language or (str(wanted) if wanted and "." not in file.path.rpartition("/")[2] else None)
        if language is None or (wanted and language != wanted):
            problem = f"is not {wanted}" if wanted else "is in no language that ast-grep parses"
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"{file.path} {problem}")
        return next(_observations(file, language, query.value, spans_of(file, query)), ABSENT)

    def search_term(self, value: str, options: Options) -> str:
        return longest_name(value)


def _observations(file: SourceFile, language: str, pattern: str, spans: tuple[Span, ...]) -> Iterator[Observation]:
    """A match, or else whatever keeps its absence from being proved."""
    from auditor.languages.shared.patterns import METAVARIABLE, Parsing, find_all, parsings
    from auditor.languages.trees import line_of, parse

    root, ways = parse(file.text, language), parsings(pattern, language)
    # ast-grep's own parsing forgives an unfinished pattern, such as a definition with no body.
    for way in (Parsing(pattern), *ways):
        for line in (line for node in find_all(root, way.pattern) if within(line := line_of(node), spans)):
            if way.doubtful:
                yield Observation(
                    UNVERIFIABLE, _TWO_WAYS, (file.witness(line),), f"'{pattern}' can be read in two ways"
                )
            else:
                yield Observation(TRUE, Reason.MATCHED, (file.witness(line),))
    if not ways:
        yield Observation(UNVERIFIABLE, Reason.INVALID_PATTERN, (), f"'{pattern}' is not one piece of {language} code")
    for wildcard in _FOREIGN_WILDCARD.findall(pattern):
        if wildcard == "..." or (language not in _DOLLAR_NAMES and wildcard not in file.text):
            detail = f"'{wildcard}' is no wildcard; write $NAME in capitals for one piece of code, and $$$ for several"
            yield Observation(UNVERIFIABLE, Reason.INVALID_PATTERN, (), detail)
    words = re.findall(r"\w+", METAVARIABLE.sub("", pattern))
    if not all(word in file.text for word in words):
        return
    if (broken := root.find(kind="ERROR")) is not None:
        detail = f"{file.path} has broken syntax at line {line_of(broken)}"
        yield Observation(UNVERIFIABLE, Reason.SYNTAX_ERROR, (file.witness(line_of(broken)),), detail)
    for body in root.find_all(kind=_UNPARSED[language]) if language in _UNPARSED else ():
        if within(line_of(body), spans) and set(words) <= set(re.findall(r"\w+", body.text())):
            detail = "the pattern's words are in the body of a macro, which is not parsed"
            yield Observation(UNVERIFIABLE, MACRO_BODY, (file.witness(line_of(body)),), detail)


RELATION = Matches()
