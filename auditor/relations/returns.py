"""`returns`: the function's declared return type is the value."""

import re
from collections.abc import Iterable, Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason
from auditor.languages.declarations import Declaration, Kind, Written
from auditor.languages.source import SourceFile
from auditor.relations.declared import DeclaredRelation, Subject
from auditor.relations.inherits import descends_from
from auditor.relations.proof import FROM_A_SENTENCE, UNQUOTED
from auditor.relations.query import Query
from auditor.relations.raises import gives_through_a_callee
from auditor.relations.relation import Statement
from auditor.relations.words import word_lists

PART_OF_TYPE = "part-of-type"
RELATED_TYPE = "related-type"
EVERYDAY_TYPES = ("string", "boolean", "integer", "float", "number", "list", "dictionary", "tuple")
# As Go and Rust name the errors that they return.
ERROR_VALUE = re.compile(r"(?:\w+\.)?Err[A-Z]\w*|\w*Error(?:Kind)?::\w+|io\.EOF")

_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*")
_OWN_TYPE = ("Self", "this")
_PROMISES = ("Awaitable", "Coroutine", "Future", "Promise")
_ANY_TYPE = ("Any", "any", "object", "Object", "unknown", "interface{}")
_COLLECTION = re.compile(r"&?(?:Vec|[Ll]ist|[Ss]et|HashSet|Array|Sequence)[<\[].*|.*\[\]|(?:&(?:'\w+)?)?\[.*")
_NUMBER = re.compile(r"u?int(?:eger|\d*)|[iuf](?:\d+|size)|long|short|float\d*|double|number|bigint")
_SCALARS = ("String", "None", "Integer", "Boolean")
_TYPE_PARAMETER = re.compile(r"[A-Z]\d?")


class Returns(DeclaredRelation):
    name = "returns"
    caption = "Return types"
    wording = "`{subject}` is declared to return `{value}`."
    meaning = "the function is declared to return that type"
    subject_kinds = ("function",)
    ambiguities = {
        PART_OF_TYPE: "it is only a part of the declared type, as of `list[Cart]` or `Cart | None`",
        RELATED_TYPE: "the declared type is a base, a subclass or another name of it",
    }
    advice = {Reason.NOT_DECLARED: "the source does not state it; check it yourself"}

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """A property's setter need not declare anything."""
        return super().together([pair for pair in judged if pair[0].declaration.returns] or judged)

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        return (Statement("", " ".join(each.text.split()), each.line) for each in [declaration.returns] if each)

    def judge(self, subject: Subject, query: Query) -> Observation:
        declared, language = subject.declaration.returns, subject.file.analyser
        if query.options.get(FROM_A_SENTENCE) and (seen := _as_people_say(subject, query)):
            return seen
        if declared is None:
            raise subject.lacks("return type")
        actual, claimed = language.type_spelling(declared.text), language.type_spelling(query.value)
        name = query.value.strip().replace("::", ".").split(".") if _NAME.fullmatch(query.value.strip()) else None
        shown = f"it is declared to return {' '.join(declared.text.split())[:80]}"

        def answer(outcome: str, reason: str) -> Observation:
            return subject.saw(outcome, reason, declared.line, "" if outcome == TRUE else shown)

        names = [Written(each.replace("::", "."), declared.line) for each in _NAME.findall(declared.text)]
        head = _outermost(actual, language.generic_brackets)
        if head in _OWN_TYPE and name and subject.definition.name.split(".")[-2:-1] == name[-1:]:
            return answer(TRUE, "declared")
        # "Returns a list" is true of `list[int]`.
        is_alike = claimed in (actual, head)
        if name and (len(name) > 1 or not is_alike) and head and names:
            if subject.spells(names[0], name) and language.type_spelling(names[0].text) == head:
                return answer(TRUE, "declared")
            # The file may import the package under another name.
            if is_alike or ("." in head and head.endswith(f".{name[-1]}") and len(name) > 1):
                return answer(AMBIGUOUS, Reason.NAMESAKE)
        if is_alike:
            return answer(TRUE, "declared")
        words, wanted = set(re.findall(r"\w+", actual)), set(re.findall(r"\w+", claimed))
        if query.options.get(FROM_A_SENTENCE) and wanted < words and _COLLECTION.fullmatch(actual):
            return answer(FALSE, "other-type")
        if wanted <= words or words <= wanted or (name and any(subject.spells(each, name) for each in names)):
            return answer(AMBIGUOUS, PART_OF_TYPE)
        if not _is_a_type(subject, query.value, claimed):
            return subject.saw(
                UNVERIFIABLE, Reason.NOT_A_NAME, declared.line, f"{shown}, and '{query.value}' is no type"
            )
        differing = [each for each in names if language.type_spelling(each.text) not in wanted]
        is_awaited = Kind.ASYNC in subject.declaration.kinds and not wanted.isdisjoint(_PROMISES)
        if (
            is_awaited
            or head in (*_OWN_TYPE, *_ANY_TYPE)
            or _TYPE_PARAMETER.fullmatch(head)
            or any(_is_related(subject, each, word) for each in differing for word in sorted(wanted - words))
        ):
            return answer(AMBIGUOUS, RELATED_TYPE)
        return answer(FALSE, "other-type")

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """People name a type loosely, or by what the body makes. So it must be a real one that the body never names."""
        declared, language = subject.declaration.returns, subject.file.analyser
        words = re.findall(r"\w+", value)
        if value in EVERYDAY_TYPES or ERROR_VALUE.fullmatch(value):
            return None
        if declared is None or not words or any(map(subject.has_word, words[-1:] if "." in value else words[:1])):
            return None
        if subject.declaration.decorators and language.has_wrapping_decorators:
            return None
        actual = re.findall(r"\w+", declared.text)
        if any(word in each or each in word for each in map(_family, actual) for word in map(_family, words[:1])):
            return None

        def is_plain(word: str) -> bool:
            found = subject.symbols.named(word)
            kinds = (subject.symbols.declaration(each) for each in found if each.definition.kind == "class")
            is_class = any(each.kinds.isdisjoint({Kind.INTERFACE, Kind.TRAIT}) and not each.values for each in kinds)
            return is_class or (word in language.primitive_types and word != "error") or word in _SCALARS

        # A type from elsewhere may be, or may hold, what the sentence names.
        return Proof.WITNESS if all(map(is_plain, actual[:1])) and is_plain(words[0]) else None


def _as_people_say(subject: Subject, query: Query) -> Observation | None:
    """ "Returns a boolean", "returns a list of `Cart`", and an error that is returned as a value."""
    declared, language = subject.declaration.returns, subject.file.analyser
    if ERROR_VALUE.fullmatch(query.value):
        return _returned(subject, query.value)
    if declared is None:
        return None
    actual = language.type_spelling(declared.text)
    if query.value.startswith("list of "):
        is_right = _COLLECTION.fullmatch(actual) and re.findall(r"\w+", actual)[-1] == query.value.split()[-1].strip(
            "*&"
        )
        return subject.saw(
            TRUE if is_right else UNVERIFIABLE, "declared" if is_right else Reason.NOT_A_NAME, declared.line
        )
    everyday = {word: types.split() for word, types in word_lists()["everyday types"].items()}
    head = (
        "list"
        if re.match(r"\[\](?!byte)|\w+\[\]\Z", actual)
        else re.split(r"[\[<]", actual)[0]
        if "|" not in actual
        else ""
    )
    own = next((word for word, types in everyday.items() if head in types), None)
    if not query.options.get(UNQUOTED) or query.value not in EVERYDAY_TYPES:
        return None
    if (
        own and (own == query.value or (query.value == "number" and own in ("integer", "float")))
    ) or actual == query.value:
        return subject.saw(TRUE, "declared", declared.line)
    shown = f"it is declared to return {actual[:80]}"
    if (own or actual == "void") and {own, query.value} not in ({"list", "tuple"}, {"integer", "float"}):
        return subject.saw(FALSE, "other-type", declared.line, shown)
    return subject.saw(UNVERIFIABLE, Reason.NOT_A_NAME, declared.line, f"{shown}, which may be what is meant")


def _returned(subject: Subject, error: str) -> Observation:
    word, definition = re.findall(r"\w+", error)[-1], subject.definition
    giving = re.compile(rf"^\s*(?:return\b|(?:.*=> )?(?:return )?Err\()[^\"]*(?:\".*\"[^\"]*)?\b{word}\b")
    for line in subject.file.word_lines(word):
        text = subject.file.lines[line - 1]
        if (
            definition.line < line <= definition.last
            and giving.match(text)
            and not re.search(r"[=!]=|errors\.Is", text)
        ):
            return subject.saw_in_branch("returned", line)
    # What it calls may return it, so only an error that no function gives, or that is not near, is ruled out.
    if subject.has_word(word) or gives_through_a_callee(subject, word):
        return subject.saw(UNVERIFIABLE, Reason.UNACCOUNTED, definition.line, "it may pass the error on")
    return subject.saw(FALSE, Reason.ABSENT, definition.line, "neither it nor what it calls names the error")


def _family(word: str) -> str:
    """The same for types that people call by one name, as `u64`, `long` and `Integer` are all an int."""
    return "int" if _NUMBER.fullmatch(word.lower()) else word.lower()


def _outermost(spelling: str, brackets: str) -> str:
    """`list` of `list[int]`; nothing for a union or an array."""
    bare, (left, right) = spelling, map(re.escape, brackets)
    while (shorter := re.sub(f"{left}[^{left}{right}]*{right}", "", bare)) != bare:
        bare = shorter
    return bare.lstrip("*&") if spelling.startswith(bare) and re.fullmatch(r"[*&]?[\w.:]+", bare) else ""


def _is_a_type(subject: Subject, text: str, spelling: str) -> bool:
    """As against a value or a description: "returns `True`", "returns `self`"."""
    language, constant = subject.file.analyser, subject.file.analyser.constant(text)
    if constant is not None:
        return constant.value is None
    word = re.findall(r"(\w+)\b(?!\.|::)|$", spelling)[0]  # Past the package of `http.Handler`.
    if re.search(r"\w\s+\w", text) and text.replace(" ", "").isalpha():
        return False
    if any(each.definition.kind == "class" for each in subject.symbols.named(word)):
        return True
    if word.isupper():  # A constant's name, or a type such as `URL` that the file imports.
        return len(word) <= 4 and subject.file.find_word(word) >= 0 and not subject.symbols.named(word)
    return not word.islower() or not language.primitive_types or word in language.primitive_types


def _is_related(subject: Subject, declared: Written, wanted: str) -> bool:
    symbols, language = subject.symbols, subject.file.analyser
    claimed = [] if wanted in language.primitive_types else symbols.named(wanted)
    for symbol in subject.resolve(declared.text):
        own = [subject.other(each) for each in symbols.definitions(symbol)]
        if any(each.definition.kind != "class" or each.declaration.values for each in own) or not symbol.name:
            return True  # An alias or a type variable.
        if any(descends_from(each, [wanted]).outcome != FALSE for each in own):
            return True
        if not symbol.path and language.are_related(symbol.name, wanted):
            return True
        heirs = (
            subject.other(each)
            for each in claimed
            if each.definition.kind != "function" and "." not in each.definition.name
        )
        last = symbol.name.split(".")[-1:]
        if any(it.definition.kind != "class" or descends_from(it, last).outcome == TRUE for it in heirs):
            return True
    return False


RELATION = Returns()
