"""Where code reaches a technology: through a client, under a manifest's rename, or by an algorithm's name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from auditor.core.observations import TRUE, Observation
from auditor.languages import outline as o
from auditor.languages.mentions import SyntaxRole
from auditor.languages.project import Project
from auditor.languages.search import WHOLE_FILE, Span, within
from auditor.languages.source import SourceFile, per_file
from auditor.relations.technologies import words_of
from auditor.relations.wide import BY_NAME, THROUGH_CLIENT
from auditor.relations.wide.wanted import UsedName

_PIECE = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_LONGEST_NAME = 40


@per_file
def may_reach(file: SourceFile, wanted: UsedName) -> bool:
    """False where the bytes rule it out."""
    text = file.text.lower().replace("-", "_")
    last_words = (*(client[-1].lower() for client in wanted.clients), *words_of(wanted.name)[-1:])
    return any(word in text for word in (*last_words, *wanted.keys)) or any(_spellings(file, wanted))


def in_code(project: Project, file: SourceFile, spans: tuple[Span, ...], wanted: UsedName) -> Observation | None:
    if not may_reach(file, wanted):
        return None
    for name, lines in _clients(project, file, spans, wanted):
        witnesses = tuple(map(file.witness, dict.fromkeys(filter(None, lines))))
        return Observation(TRUE, THROUGH_CLIENT, witnesses, f"it reaches {wanted.name} through `{name}`")
    for spelling in _spellings(file, wanted):
        for mention in file.mentions(spelling):
            is_a_name = mention.role is SyntaxRole.STRING and _is_only_a_name(mention.content)
            if within(mention.line, spans) and (mention.role is SyntaxRole.CODE or is_a_name):
                return Observation(TRUE, BY_NAME, (file.witness(mention.line),), f"the code has `{spelling}`")
    return None


def _clients(
    project: Project, file: SourceFile, spans: tuple[Span, ...], wanted: UsedName
) -> Iterator[tuple[str, Sequence[int]]]:
    index = project.index(file.code)
    records = {
        each.line: each
        for each in index.imports
        if (wanted.is_client(each.target) or _is_its_package(file, each, wanted))
        and not each.module.startswith(".")
        and not project.imported(file, each)
    }
    if not records and not any(file.find_word(client[0]) >= 0 for client in wanted.clients):
        return
    stars = [each for each in index.imports if each.name == "*" and not each.alias]
    references = (
        index.all_references() if spans is WHOLE_FILE else (it for at in spans for it in index.references_within(*at))
    )
    for each in references:
        record = records.get(each.import_line)
        if record and each.name.startswith(record.module) and each.role != o.EXPORT:
            yield record.module, (record.line, each.line)
        elif not each.name.startswith(".") and _is_outside(each) and wanted.is_client(each.name):
            yield each.name, (each.import_line, each.line)
        elif each.origin == o.UNBOUND:
            # Of a package that is the client whole, only the one star import surely supplies a name.
            for star in (it for it in stars if len(stars) == 1 or not wanted.is_client(it.module)):
                is_its = wanted.is_client(name := f"{star.module}.{each.name}")
                if is_its and not any(it.path for it in project.symbols.of_reference(file, each)):
                    yield name, (star.line, each.line)
    # A driver does its work by being imported.
    for record in records.values() if spans is WHOLE_FILE and file.analyser.has_implicit_uses else ():
        if record.alias == "_" or record.name == "*" or record.dynamic:
            yield record.module, (record.line,)


def _is_outside(reference: o.Reference) -> bool:
    return reference.origin in (o.BUILTIN, o.UNBOUND) or (reference.origin == o.IMPORT and "." in reference.name)


def _is_its_package(file: SourceFile, record: o.Import, wanted: UsedName) -> bool:
    """Jackson is `com.fasterxml.jackson.databind`. A standard module is known by its own name alone."""
    head = re.split(r"[./:]", record.module)[0]
    if wanted.is_quoted or wanted.is_literal or head in file.analyser.standard_modules:
        return False
    is_addressed = "." in record.module.partition("/")[0] and "/" in record.module
    package = "/".join(record.module.split("/")[: 3 if is_addressed else 2 if head.startswith("@") else 1])
    is_java = file.language == "java"
    return wanted.is_package(".".join(package.split(".")[:3]) if is_java else package if "/" in package else head)


def _spellings(file: SourceFile, wanted: UsedName) -> Iterator[str]:
    """The identifiers that hold one of an algorithm's names whole: `sha1`, `newSHA1` and `SHA-1`, but not `sha128`."""
    for word in () if wanted.is_literal else wanted.technology.words:
        loose = re.sub(r"(?<=[a-z])(?=\d)", "[-_]?", re.escape(word.lower()))
        starts = (found.start() for found in re.finditer(loose, file.text, re.IGNORECASE))
        around = (file.text[max(at - _LONGEST_NAME, 0) : at + _LONGEST_NAME] for at in starts)
        for name in dict.fromkeys(it for text in around for it in re.findall(rf"\w*?{loose}\w*", text, re.IGNORECASE)):
            pieces = [piece.lower() for piece in _PIECE.findall(name)]
            if word.lower() in (*pieces, *map("".join, pairwise(pieces))):
                yield name


def _is_only_a_name(text: str) -> bool:
    """As `"HmacSHA1"` and `"AES/GCM/NoPadding"` are, and a message is not."""
    return len(text) <= _LONGEST_NAME and re.fullmatch(r"[\w/-]+", text) is not None
