"""`defines`: a module-level `def`, `class` or assignment, or a member by its qualified name."""

import re
from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, TRUE
from auditor.languages import outline as o
from auditor.languages.source import SourceFile
from auditor.relations.code import Search, Sighting, code_check, local_spelling

_KEYWORD_BEFORE = re.compile(r"\b(?:def|class|type)[\s\\]+\Z")
_BINDING_AFTER = re.compile(r"[\s\\]*[=:,)\]#]")
_IMPORT_LINE = re.compile(r"[ \t]*(?:from|import) [^;\n]*$", re.MULTILINE)


def may_define(file: SourceFile, word: str) -> bool:
    """False only where no parse could find a definition. History is full of versions that merely use a name."""
    text, at = file.text, file.find_word(word)
    while at >= 0:
        if _KEYWORD_BEFORE.search(text, max(at - 200, 0), at):
            return True
        bound = text[at - 1 : at] != "." and _BINDING_AFTER.match(text, at + len(word))
        if bound and not _IMPORT_LINE.match(text, text.rfind("\n", 0, at) + 1):
            return True
        at = file.find_word(word, at + 1)
    return False


def _judge(search: Search) -> Iterator[Sighting]:
    spellings = {".".join(search.name), ".".join(local_spelling(search.file, search.name))}
    inside = f"{search.symbol}." if search.symbol else ""
    for definition in search.index.definitions(search.name[-1]):
        if not definition.name.startswith(inside):
            continue
        lines = (definition.line,)
        if definition.name in spellings or definition.name.removeprefix(inside) in spellings:
            if definition.placement == o.GLOBAL:
                yield Sighting(AMBIGUOUS, "assigned-in-function", lines)
            elif definition.placement == o.DECLARED and "." not in definition.name:
                yield Sighting(AMBIGUOUS, "declared-only", lines)
            else:
                yield Sighting(TRUE, "defined", lines)
        elif definition.kind != "variable" and any(definition.name.endswith(f".{name}") for name in spellings):
            yield Sighting(AMBIGUOUS, "method-or-nested", lines)


# A class that is not there defines nothing, like a file that is not there.
defines = code_check(_judge, symbol_must_exist=False)
