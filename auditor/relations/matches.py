"""`matches`: an ast-grep pattern, in any language that it parses."""

import re
from functools import lru_cache

from ast_grep_py import SgRoot

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Reason
from auditor.languages.search import within
from auditor.languages.source import SourceFile
from auditor.languages.trees import line_of, parse
from auditor.relations.query import ABSENT, Query, longest_name, spans_of
from auditor.relations.relation import Arguments, Options, Relation

_METAVARIABLE = re.compile(r"\$+([A-Z_][A-Z0-9_]*)?")


class Matches(Relation):
    name = "matches"
    arguments = Arguments.PATTERN

    def check(self, file: SourceFile, query: Query) -> Observation:
        wanted = query.options.get("language")
        # A stated language also covers files whose names say nothing, such as templates.
        language = file.language or (str(wanted) if wanted and "." not in file.path.rpartition("/")[2] else None)
        if language is None or (wanted and language != wanted):
            problem = f"is not {wanted}" if wanted else "is in no language that ast-grep parses"
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"{file.path} {problem}")
        spans, root = spans_of(file, query), parse(file.text, language)
        invalid = Observation(
            UNVERIFIABLE, Reason.INVALID_PATTERN, (), f"'{query.value}' is not one piece of {language} code"
        )
        try:
            lines = [line for node in root.find_all(pattern=query.value) if within(line := line_of(node), spans)]
        except RuntimeError:
            return invalid
        if lines:
            return Observation(TRUE, Reason.MATCHED, (file.witness(lines[0]),))
        if not _is_valid(query.value, language):
            return invalid
        broken = root.find(kind="ERROR")
        if broken is not None and all(
            word in file.text for word in re.findall(r"\w+", _METAVARIABLE.sub("", query.value))
        ):
            detail = f"{file.path} has broken syntax at line {line_of(broken)}"
            return Observation(UNVERIFIABLE, Reason.SYNTAX_ERROR, (file.witness(line_of(broken)),), detail)
        return ABSENT

    def search_term(self, value: str, options: Options) -> str:
        return longest_name(value)


@lru_cache(maxsize=1024)
def _is_valid(pattern: str, language: str) -> bool:
    """ast-grep takes many broken patterns without complaint, and then matches nothing."""
    # `$$$` may stand for arguments, which need a name, or for statements, which may be left out.
    samples = {_METAVARIABLE.sub("x", pattern), _METAVARIABLE.sub("x", re.sub(r"\$\$\$\w*", "", pattern))}
    start = "<?php " if language == "php" else ""
    roots = (SgRoot(start + sample + end, language).root() for sample in samples for end in ("", ";"))
    return any(root.find(kind="ERROR") is None for root in roots)


RELATION = Matches()
