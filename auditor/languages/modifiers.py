"""Whether a definition is static, abstract, private or the like. None where its language leaves that unsaid."""

import re
from collections.abc import Callable
from typing import Protocol

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE
from auditor.languages.declarations import Declaration, Kind
from auditor.languages.exports import exported
from auditor.languages.outline import Definition
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Defined, Symbols

# The modifiers that a definition has only if it says so.
_KEYWORDS = {
    "java": ("static", "abstract", "final", "public", "protected", "volatile", "synchronized", "transient", "sealed"),
    "typescript": ("static", "abstract", "protected", "readonly"),
    "rust": ("unsafe",),
}
_NOT_KEYWORDS = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:[^"\\]|\\.)*"|#\[[^\n]*\]|@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?""", re.DOTALL
)
_VISIBILITIES = ("public", "protected", "private")


class Declared(Protocol):
    """A definition in its place."""

    @property
    def file(self) -> SourceFile: ...
    @property
    def definition(self) -> Definition: ...
    @property
    def declaration(self) -> Declaration: ...
    @property
    def symbols(self) -> Symbols: ...
    @property
    def source(self) -> str: ...

    def has_word(self, word: str) -> bool: ...

    def other(self, defined: Defined) -> "Declared": ...


def has_modifier(subject: Declared, modifier: str) -> bool | None:
    return _READERS[_family(subject)](subject, modifier)


def surely_lacks(subject: Declared, modifier: str) -> bool:
    """Of one that it lacks. People also call private what is not public, and final what nothing changes."""
    family = _family(subject)
    if family == "go":
        return modifier in ("exported", "unexported")
    is_plain = modifier in ("protected", "volatile") or (modifier == "static" and subject.definition.kind != "class")
    is_opposed = {"private": "public", "public": "private", "abstract": "final"}.get(modifier) in _keywords_of(subject)
    return (is_plain or is_opposed) and family == "java" and not subject.declaration.decorators


def _family(subject: Declared) -> str:
    name = subject.file.analyser.name
    return name if name in _READERS else "typescript"


def _keywords_of(subject: Declared) -> set[str]:
    """The words before its name."""
    definition, word = subject.definition, subject.definition.name.rpartition(".")[2]
    text = _NOT_KEYWORDS.sub(" ", "\n".join(subject.file.lines[definition.first - 1 : definition.line]))
    # A one-line class has its members' modifiers too, and a field may have its type's name.
    statements = (each for each in re.split(r"[{};]", text) if re.search(rf"(?<!\w){re.escape(word)}(?!\w)", each))
    return set(re.findall(r"pub\(|[\w-]+", re.split(rf"(?<!\w){re.escape(word)}(?!\w)", next(statements, ""))[0]))


def _owners(subject: Declared) -> list[Declared]:
    owner = subject.definition.name.rpartition(".")[0]
    return list(map(subject.other, subject.symbols.in_file(subject.file.path, owner))) if owner else []


def _by_keyword(subject: Declared, modifier: str) -> bool | None:
    return modifier in _keywords_of(subject) if modifier in _KEYWORDS[_family(subject)] else None


def _in_java(subject: Declared, modifier: str) -> bool | None:
    written, modifier = _keywords_of(subject), {"exported": "public", "readonly": "final"}.get(modifier, modifier)
    if modifier in written:
        return True
    is_stated = not written.isdisjoint(_VISIBILITIES)
    if is_stated and modifier in (*_VISIBILITIES, "package-private"):
        return False
    # An interface, an enum or a record has modifiers that are not written, and so do their members.
    if any(
        "class" not in _keywords_of(each) for each in (*_owners(subject), subject) if each.definition.kind == "class"
    ):
        is_in_an_interface = any(Kind.INTERFACE in each.declaration.kinds for each in _owners(subject))
        return True if is_in_an_interface and modifier == "public" else None
    if modifier == "synchronized" and subject.has_word(modifier):
        return None
    return True if modifier == "package-private" else None if modifier == "private" else _by_keyword(subject, modifier)


def _in_go(subject: Declared, modifier: str) -> bool | None:
    is_exported = subject.definition.name.rpartition(".")[2][:1].isupper()
    if modifier in ("exported", "public"):
        return is_exported
    return not is_exported if modifier in ("unexported", "private", "package-private") else None


def _in_rust(subject: Declared, modifier: str) -> bool | None:
    written, is_function = _keywords_of(subject), subject.definition.kind == "function"
    if modifier == "static":
        is_associated = is_function and "." in subject.definition.name
        return Kind.METHOD not in subject.declaration.kinds if is_associated else "static" in written or None
    if modifier not in ("public", "exported", "private", "unexported"):
        return _by_keyword(subject, modifier)
    above = (
        line
        for line in reversed(subject.file.lines[: subject.definition.line])
        if re.match(r"\s*(?:unsafe )?impl\b", line)
    )
    # A variant, a trait's method and a macro are as visible as something else makes them.
    is_given = any(each.declaration.kinds & {Kind.ENUM, Kind.TRAIT} for each in _owners(subject)) or (
        is_function and ("fn" not in written or ("." in subject.definition.name and " for " in next(above, " for ")))
    )
    if "pub(" in written or (is_given and "pub" not in written):
        return None
    return ("pub" in written) == (modifier in ("public", "exported"))


def _in_typescript(subject: Declared, modifier: str) -> bool | None:
    written, name = _keywords_of(subject), subject.definition.name
    if "." not in name:
        is_exported = exported(subject.file, name).outcome
        if modifier in ("exported", "unexported", "public", "private") and is_exported != UNVERIFIABLE:
            return (is_exported == TRUE) == (modifier in ("exported", "public"))
        return _by_keyword(subject, modifier) if modifier == "abstract" else None
    word = name.rpartition(".")[2]
    is_private = "private" in written or f"#{word.lstrip('#')}" in subject.file.lines[subject.definition.line - 1]
    if modifier in ("public", "private"):
        is_hinted = not is_private and (word.startswith("_") or ("protected" in written and modifier == "private"))
        return (
            None
            if is_hinted
            else is_private
            if modifier == "private"
            else not is_private and "protected" not in written
        )
    is_unstated = modifier == "readonly" and (
        subject.definition.kind == "function" or not subject.file.path.endswith("ts")
    )
    return None if is_unstated else _by_keyword(subject, modifier)


def _in_python(subject: Declared, modifier: str) -> bool | None:
    definition, declaration = subject.definition, subject.declaration
    word, marks = (
        definition.name.rpartition(".")[2],
        [each.text.rpartition(".")[2] for each in declaration.decorators or ()],
    )
    header = " ".join(subject.file.lines[definition.first - 1 : definition.line])
    if modifier in ("public", "private"):
        return None if word.endswith("__") else word.startswith("_") == (modifier == "private")
    if modifier == "exported" and "." not in definition.name:
        return {TRUE: True, FALSE: False}.get(exported(subject.file, word).outcome)
    if modifier == "static" and definition.kind == "function":
        first = [each.name for each in declaration.parameters or ()][:1]
        return "staticmethod" in marks or (False if first == ["self"] else None)
    if modifier == "abstract" and definition.kind == "function":
        return "abstractmethod" in marks or (None if subject.has_word("NotImplementedError") or marks else False)
    if modifier == "abstract" and definition.kind == "class":
        return (
            bool(re.search(r"\bABC(?:Meta)?\b", header) or re.search(r"(?m)^\s*@(?:abc\.)?abstract", subject.source))
            or None
        )
    if modifier == "frozen" and "dataclass" in marks:
        return re.search(r"\bfrozen\s*=\s*True", header) is not None
    return (
        modifier == "final" and ("final" in marks or re.search(r":\s*(?:\w+\.)?Final\b", header) is not None)
    ) or None


_READERS: dict[str, Callable[[Declared, str], bool | None]] = {
    "java": _in_java,
    "go": _in_go,
    "rust": _in_rust,
    "typescript": _in_typescript,
    "python": _in_python,
}
