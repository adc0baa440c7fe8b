"""Whether a file offers a name to others, as each language has that."""

import posixpath
import re
from collections.abc import Iterator

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Reason
from auditor.languages.source import SourceFile
from auditor.languages.trees import line_of, parse

_ENTRIES = ("index", "__init__", "lib", "mod")
# What may export a name that no line spells.
_WHOLESALE = re.compile(
    r"export \*|export =|\bexports\b|import \*|def __getattr__|pub use [^;]*\*|globals\(\)|^\w+!", re.MULTILINE
)
_ALL = re.compile(r"^__all__\b[^=\n]*=\s*[\[(][^\])]*", re.MULTILINE)


def is_entry(path: str) -> bool:
    """Whether it speaks for its folder."""
    return posixpath.basename(path).partition(".")[0] in _ENTRIES


def exported(file: SourceFile, word: str, is_default: bool = False) -> Observation:
    language = file.analyser.name
    is_script = language not in ("python", "go", "rust", "java")
    if not word.replace("$", "_" if is_script else "$").isidentifier() or (is_default and not is_script):
        return Observation(UNVERIFIABLE, Reason.NOT_A_NAME, (), f"'{word}' is no name that {file.path} could export so")
    lines = (
        _exported(file, word, is_default)
        if is_script
        else _listed(file, word)
        if language == "python"
        else _public(file, word)
    )
    if line := next(lines, None):
        return Observation(TRUE, "exported", (file.witness(line),))
    defined = [each for each in file.index.definitions(word) if "." not in each.name]
    is_open = _WHOLESALE.search(file.text) is not None and not is_default
    # Python can import any name, and a member goes wherever its class does.
    is_named = file.find_word(word) >= 0 and not (defined and language != "python") and not is_default
    if is_open or is_named or file.index.damage or (is_default and "export default" not in file.text):
        shown = tuple(file.witness(line) for line in list(file.word_lines(word))[:1])
        return Observation(UNVERIFIABLE, Reason.UNACCOUNTED, shown, "no line exports it by name, but it may be offered")
    return (
        Observation(FALSE, "not-exported", (file.witness(defined[0].line),))
        if defined
        else Observation(FALSE, Reason.ABSENT)
    )


def _exported(file: SourceFile, word: str, is_default: bool) -> Iterator[int]:
    escaped = re.escape(word)
    for node in parse(file.text, file.analyser.name).children():
        text = node.text()
        if node.kind() == "export_statement" and (
            not is_default or re.search(r"\bdefault\b", text.partition("(")[0][:200])
        ):
            declared = node.field("declaration") or node.field("value")
            parts = (
                [declared, *(each for each in declared.children() if each.kind() == "variable_declarator")]
                if declared
                else []
            )
            names = [each.field("name") or each for each in parts]
            for each in [] if declared else node.find_all(kind="export_specifier"):
                alias = each.field("alias")
                is_the_default = alias is not None and alias.text() == "default"
                names += [each.field("name")] if is_the_default else [] if is_default else [alias or each.field("name")]
            is_marked = not is_default or not declared or re.search(r"\bexport\s+default\b", text)
            yield from (line_of(each) for each in names if is_marked and each.text() == word)
        elif not is_default and re.match(
            rf"(?:module\.)?exports(?:\.{escaped} *=| *= *(?:{escaped};?\Z|\{{(?:[^{{}}]*,)?\s*{escaped}\s*[,:(}}]))",
            text,
        ):
            yield line_of(node)


def _listed(file: SourceFile, word: str) -> Iterator[int]:
    """By `__all__`, or without one, by being defined there or imported into a package."""
    for listed in _ALL.finditer(file.text):
        if found := re.search(rf"""^[^#\n]*["']{word}["']""", listed[0], re.MULTILINE):
            yield file.text.count("\n", 0, listed.start() + found.end()) + 1
    if "__all__" not in file.text and not word.startswith("_"):
        yield from (each.line for each in file.index.definitions(word) if each.name == word)
        imports = file.index.imports if file.path.endswith("__init__.py") else ()
        yield from (
            each.line
            for each in imports
            if word == (each.alias or each.name) and each.module.split(".")[0] in ("", *file.package[:1])
        )


def _public(file: SourceFile, word: str) -> Iterator[int]:
    mark = {"rust": r"\s*pub ", "java": r".*\bpublic ", "go": "" if word[0].isupper() else "(?!)"}[file.analyser.name]
    defined = (each.line for each in file.index.definitions(word) if each.name == word)
    yield from (line for line in defined if re.match(mark, file.lines[line - 1]))
    for found in re.finditer(rf"^pub use [^;]*\b{word}\s*[,;}}]", file.text, re.MULTILINE):
        yield file.text.count("\n", 0, found.end()) + 1
