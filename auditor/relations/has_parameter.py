"""`has_parameter`: the function names the parameter. A class stands for its constructor."""

import re
from collections.abc import Iterable, Sequence

from auditor.core.observations import AMBIGUOUS, TRUE, Observation, Proof, Reason, Unknowable
from auditor.languages.declarations import Declaration, Parameter, Spread
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Defined
from auditor.relations import closed
from auditor.relations.declared import DeclaredRelation, Subject, listed, name_in, proved_absent
from auditor.relations.query import Query
from auditor.relations.relation import Statement

THROUGH_KEYWORDS = "through-keywords"
_KEEPING_THE_SIGNATURE = ("staticmethod", "classmethod", "abstractmethod", "overload", "override", "dataclass")


class ParameterRelation(DeclaredRelation):
    subject_kinds = ("function", "class")
    ambiguities = {THROUGH_KEYWORDS: "it takes any keyword, and does not name this one"}

    def stand_ins(self, subject: Subject) -> Sequence[Subject]:
        if subject.definition.kind != "class":
            return [subject]
        symbols = subject.symbols
        for owner in [subject.symbol, *(each.symbol for each in symbols.ancestors(subject.symbol))]:
            names = [*subject.file.analyser.constructors, owner.name.rpartition(".")[2]]
            for name in names if owner.path else ():
                if found := [it for it in symbols.own_member(owner, name) if it.definition.kind == "function"]:
                    return list(map(subject.other, found))
            is_marker = not owner.path and owner.name and not _may_construct(subject, owner.name)
            if not is_marker and (not owner.path or _fields(subject, symbols.definitions(owner)) is not None):
                break
        return [subject]

    def parameters(self, subject: Subject) -> Sequence[Parameter]:
        own = subject.declaration.parameters
        if own is None:
            raise subject.lacks("parameters of its own")
        return own

    def is_wrapped(self, subject: Subject) -> bool:
        """Whether a decorator may give it another signature."""
        is_kept = all(each.text.endswith(_KEEPING_THE_SIGNATURE) for each in subject.declaration.decorators or ())
        return not is_kept and (subject.file.analyser.has_wrapping_decorators or subject.definition.kind == "class")

    def without(self, subject: Subject, query: Query, name: list[str]) -> Observation:
        """For a parameter that it does not name."""
        parameters, definition = self.parameters(subject), subject.definition
        if gatherer := next((each for each in parameters if each.spread is Spread.NAMED), None):
            detail = f"it may be passed through {gatherer.name}"
            return subject.saw(AMBIGUOUS, THROUGH_KEYWORDS, gatherer.line, detail)
        if definition.kind == "class":
            for ancestor in subject.symbols.ancestors(subject.symbol):
                if ancestor.symbol.path or _may_construct(subject, ancestor.symbol.name):
                    inherited = subject.symbols.member(subject.symbol, name[-1], inherited_only=True)
                    if inherited.found or not ancestor.symbol.path:
                        raise Unknowable(Reason.UNREAD_BASE, f"it may take the field from {ancestor.written}")
        # A decorator that names it may add it. Within the list itself, it can only be a type or a default.
        last = definition.last if definition.kind == "class" else definition.line
        shown = listed("its parameters are", (each.name for each in parameters)) or "it has no parameters"
        return proved_absent(subject, query, name, (definition.first, last), shown, [definition.line])


def _fields(subject: Subject, found: Sequence[Defined]) -> Sequence[Parameter] | None:
    return subject.symbols.declaration(found[0]).parameters if found else None


def _may_construct(subject: Subject, base: str) -> bool:
    """As against a base that only marks a class, such as `Generic`."""
    return not base.endswith(subject.file.analyser.marker_bases)


def parameter_name(subject: Subject, text: str) -> list[str]:
    return name_in(subject, text.strip().lstrip("*.&").removesuffix("="))


class HasParameter(ParameterRelation):
    name = "has_parameter"
    caption = "Parameters"
    wording = "`{subject}` has the parameter `{value}`."
    meaning = "the function has a parameter of that name"

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        named = (each for each in declaration.parameters or () if each.name not in file.analyser.keywords)
        return (Statement("", each.name, each.line) for each in named)

    def judge(self, subject: Subject, query: Query) -> Observation:
        kind = query.options.get("kind")
        if kind in ("type", "first"):
            return self._by_type(subject, query.value, kind == "first")
        name = parameter_name(subject, query.value)
        for parameter in self.parameters(subject):
            if [parameter.name] == name:
                is_optional = parameter.default is not None or f"{parameter.name}?" in subject.source
                # Without a default, it may still take null, or in JavaScript be left out.
                if kind and is_optional != (kind == "optional"):
                    raise Unknowable(
                        Reason.NOT_DECLARED, f"its signature does not show that {parameter.name} is {kind}"
                    )
                return subject.saw(TRUE, "parameter", parameter.line)
        return self.without(subject, query, name)

    def _by_type(self, subject: Subject, value: str, is_first: bool) -> Observation:
        """Its declared type, or its name. Another type proves nothing, since the claimed one may be a kind of it."""
        own = [each for each in self.parameters(subject) if each.name not in ("self", "cls", "this")]
        written = rf"[&*]?(?:mut )?(?:\w+(?:\.|::))*{re.escape(value.lstrip('&*'))}"
        for parameter in own[:1] if is_first else own:
            name = re.escape(parameter.name)
            typed = rf"\b{name}\??:? {written}\s*(?:[,)=]|$)|(?:[(,]|^)\s*(?:final )?{written} {name}\b"
            if parameter.name == value or re.search(typed, subject.file.lines[parameter.line - 1]):
                return subject.saw(TRUE, "parameter", parameter.line)
        raise Unknowable(Reason.NOT_DECLARED, f"no parameter is declared so, but one may take a {value}")

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """People also name a parameter by its type, by a field of it, or by a longer form of its name."""
        word = parameter_name(subject, value)[-1]
        gathers = any(each.spread is not Spread.NOTHING for each in self.parameters(subject))
        if gathers or "arguments[" in subject.source or self.is_wrapped(subject) or subject.has_word(word):
            return None
        names = [each.name.lower().strip("_") for each in self.parameters(subject)]
        is_alike = any(len(each) > 2 and (each in word.lower() or word.lower() in each) for each in names)
        header = " ".join(subject.file.lines[subject.definition.line - 1 : _last_line(subject)])
        types = (it for name in set(re.findall(r"\b[A-Z]\w*", header)) for it in subject.symbols.named(name))
        family = (
            it for each in types if each.definition.kind == "class" for it in closed.family(subject.project, each)
        )
        is_field = any(subject.other(each).has_word(word) for each in family)
        return None if is_alike or is_field else Proof.CLOSED_LIST


def _last_line(subject: Subject) -> int:
    return max([subject.definition.line, *(each.line for each in subject.declaration.parameters or ())])


RELATION = HasParameter()
