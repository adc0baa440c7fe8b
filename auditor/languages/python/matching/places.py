"""What each place where a name stands turns out to be, once the project and the types of receivers are known."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from auditor.core.observations import AMBIGUOUS, TRUE, Reason
from auditor.languages import outline as o
from auditor.languages.mentions import Mention, SyntaxRole
from auditor.languages.project import Symbol
from auditor.languages.python.inference import Value
from auditor.languages.python.locals import bindings_at
from auditor.languages.python.matching.spelling import STANDARD_MODULES, resolver_of
from auditor.languages.python.nodes import UNPACKING, parts_of, split_chain
from auditor.languages.python.standard import standard_object
from auditor.languages.python.vocabulary import BUILTINS, TYPE_TESTS
from auditor.languages.search import Focus, Search, Sighting, within
from auditor.languages.symbols import UNKNOWN, names_a_class
from auditor.languages.trees import Node

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_PARAMETERS = ("parameters", "lambda_parameters", "typed_parameter", "dictionary_splat_pattern", "list_splat_pattern")
_NAMED_BY_FIELD = {
    "function_definition": "name",
    "class_definition": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "assignment": "left",
    "named_expression": "name",
}
_IMPORTERS = ("import_module", "importorskip", "__import__")
# Standard modules that offer each other's names.
_OS_FAMILY = ("os", "posix", "nt", "posixpath", "ntpath", "genericpath")


class WordRole(Enum):
    """The part that a word plays where it stands."""

    IMPORTED = auto()
    BOUND = auto()  # By `def`, `class`, `=` or a parameter list.
    LOOPED = auto()  # Bound by `for` or `as`.
    KEYWORD = auto()  # Of the language, or of a call.
    READ = auto()
    MEMBER = auto()


class WordSite:
    def __init__(self, search: Search, mention: Mention) -> None:
        self._search = search
        self.line = mention.line
        self.part = _part_of(mention.node)
        # The name, with what it is taken of.
        self.node = mention.node.parent() if self.part is WordRole.MEMBER else mention.node

    @cached_property
    def values(self) -> list[Value]:
        if self.node.kind() not in ("identifier", "attribute") or not self._is_worth_inferring():
            return [Value(UNKNOWN)]
        return resolver_of(self._search).inference.named(self._search.file, self.node)

    def _is_worth_inferring(self) -> bool:
        """No receiver's type shows that `stream.close` is a module's `os.close`, and most receivers are variables."""
        name = self._search.name
        if len(name) == 1:
            return name[0] not in STANDARD_MODULES
        if _may_be_of_a_class(name):
            return True
        base = split_chain(self.node)[0]
        if base.kind() != "identifier":
            return base.kind() == "string" or "import" in base.text()
        bindings = bindings_at(base, base.text()) or ()
        return all("import" in each.statement.text() for each in bindings)

    @cached_property
    def role(self) -> str:
        node, parent = self.node, self.node.parent()
        while parent.kind() in ("parenthesized_expression", "subscript") and parts_of(parent)[0] == node:
            if parent.kind() == "subscript" and not self.node.text().rpartition(".")[2][:1].isupper():
                break
            node, parent = parent, parent.parent()  # `Queue[int]()` calls `Queue`.
        if parent.kind() == "call":
            return o.CALL
        above = node.ancestors()
        if any(each.kind() == "type" for each in above):
            return o.ANNOTATION
        holder = next(each for each in above if each.kind() not in (*UNPACKING, "argument_list", "as_pattern"))
        is_test = holder.kind() == "call" and holder.field("function").text() in TYPE_TESTS
        is_target = holder.kind() == "assignment" and holder.field("left") in (node, *above)
        inspects = is_test or is_target or holder.kind() in ("except_clause", "class_definition", "delete_statement")
        return o.INSPECT if inspects else o.VALUE

    @property
    def is_the_name(self) -> bool:
        return any(self._is_the_name(value) for value in self.values)

    @property
    def is_something_else(self) -> bool:
        is_spelt_so = self.node.text() == ".".join(self._search.name)
        return not is_spelt_so and bool(self.values) and all(self._is_something_else(value) for value in self.values)

    def _is_the_name(self, value: Value) -> bool:
        name, symbols = self._search.name, self._search.project.symbols
        if value.is_instance or value.symbol == UNKNOWN:
            return False
        if len(name) == 1:
            # `self.requests` is not the package, nor `gzip.open` the built-in.
            is_data = symbols.kind(value.symbol) == "variable" and not name[0].isupper()
            is_own = bool(value.symbol.path) and not is_data and name[0] not in BUILTINS
            is_member = value.owner is not None and value.owner.is_instance and self.role == o.CALL
            return (
                name[0] not in STANDARD_MODULES
                and (is_own or (is_member and name[0] not in BUILTINS))
                and self.part is WordRole.MEMBER
            )
        if symbols.is_named(value.symbol, name):
            return True
        # The receiver's own class, and each between it and the one that has the member.
        owner = value.owner.symbol if value.owner is not None else UNKNOWN
        classes = [owner, *(each.symbol for each in symbols.ancestors(owner))] if symbols.kind(owner) == "class" else []
        reaches = (each for each in classes if symbols.is_named(each, name[:-1]))
        return any(each == owner or value.symbol in symbols.take(each, name[-1:]) for each in reaches)

    def _is_something_else(self, value: Value) -> bool:
        return value.is_instance is False and is_something_else(self._search, value.symbol, value.owner)


def is_something_else(search: Search, symbol: Symbol, owner: Value | None = None) -> bool:
    """Whether what a place resolved to cannot be what the claim names."""
    name, symbols = search.name, search.project.symbols
    if symbol == UNKNOWN or len(name) == 1:
        return False
    if not symbol.path:
        return _is_another_standard_name(search, symbol, owner)
    if symbols.kind(symbol) == "variable" and not symbol.name.isupper():
        return False  # It may hold anything.
    if name[0] in STANDARD_MODULES and not _claimed(search):
        return len(name) == 2 or "." not in symbol.name
    claimed = _claimed(search)
    return bool(claimed) and all(_are_apart(search, symbol, each, owner) for each in claimed)


def _is_another_standard_name(search: Search, symbol: Symbol, owner: Value | None) -> bool:
    """Any other package may pass on a name from anywhere, and any object may stand in for `sys.stdout` or an `IO`."""
    name, parts, symbols = search.name, symbol.name.split("."), search.project.symbols
    if parts[0] in STANDARD_MODULES:
        is_function = (owner is None or not owner.is_instance) and (
            len(parts) <= 2 or parts[-2] in STANDARD_MODULES or parts[-2] in ("path", "parse")
        )
        related = {parts[0], name[0]} <= set(_OS_FAMILY) or parts[0].lstrip("_") == name[0].lstrip("_")
        same = standard_object(".".join(name))
        if related or (same is not None and same is standard_object(symbol.name)):
            return False
        return is_function or (name[0] in STANDARD_MODULES and len(name) == 2 and not _claimed(search))
    if parts[0] not in BUILTINS:
        return False
    if claimed := _claimed(search):
        owners = (Symbol(each.path, each.name.rpartition(".")[0]) for each in claimed)
        return all(base.symbol.path for each in owners for base in symbols.ancestors(each))
    return name[0] in STANDARD_MODULES and name[-2].islower()


def _claimed(search: Search) -> list[Symbol]:
    """What the claim names in the project."""
    name, symbols = search.name, search.project.symbols
    if names_a_class(name[-2]):
        return [each.symbol for each in symbols.named(".".join(name))]
    return [each for each in symbols.public(name) if each.path]


def _are_apart(search: Search, seen: Symbol, claimed: Symbol, owner: Value | None) -> bool:
    """Two methods are not if one object could have both, or if the receiver's type is only an interface."""
    symbols = search.project.symbols
    if "." not in seen.name or "." not in claimed.name:
        return seen != claimed
    one, other = (Symbol(each.path, each.name.rpartition(".")[0]) for each in (seen, claimed))
    if any(each.written.endswith("Protocol") for side in (one, other) for each in symbols.ancestors(side)):
        return False
    receiver = owner.symbol if owner is not None and owner.symbol.path else one
    return not symbols.share_an_heir(receiver, other)


def _part_of(node: Node) -> WordRole:
    parent = node.parent()
    if node.kind() not in ("identifier", "as_pattern_target") or parent is None:
        return WordRole.KEYWORD
    kind = parent.kind()
    if any(each.kind() in _IMPORTS for each in node.ancestors()[:4]):
        return WordRole.IMPORTED
    if kind == "attribute" and parent.field("attribute") == node:
        return WordRole.MEMBER
    if kind in ("keyword_argument", "keyword_pattern") and parts_of(parent)[0] == node:
        return WordRole.KEYWORD
    if kind in _PARAMETERS or kind in ("global_statement", "nonlocal_statement"):
        return WordRole.BOUND
    while parent.kind() in UNPACKING and parent.kind() != "as_pattern_target":
        node, parent = parent, parent.parent()
    kind = parent.kind()
    if "as_pattern_target" in (kind, node.kind()) or (kind.startswith("for_") and parent.field("left") == node):
        return WordRole.LOOPED
    return WordRole.BOUND if kind in _NAMED_BY_FIELD and parent.field(_NAMED_BY_FIELD[kind]) == node else WordRole.READ


def places(search: Search) -> Iterator[WordSite]:
    word = search.name[-1]
    if not search.index.damage and any(within(line, search.spans) for line in search.file.word_lines(word)):
        for mention in search.file.mentions(word):
            if mention.role is SyntaxRole.CODE and within(mention.line, search.spans):
                yield WordSite(search, mention)


def needs_types(search: Search) -> bool:
    """Whether a receiver's type could show that a member is the name. It takes a syntax tree, which outlines spare."""
    name, text = search.name, search.file.text
    if len(name) == 1:
        return name[0] not in STANDARD_MODULES and f".{name[0]}" in text
    return _may_be_of_a_class(name) or any(search.file.find_word(word) >= 0 for word in _IMPORTERS)


def _may_be_of_a_class(name: list[str]) -> bool:
    """As `Cart.total`, `str.join` and `datetime.datetime.now` are."""
    return not name[-2].lstrip("_")[:1].islower() or name[-2] in BUILTINS or name[-2] in name[:-2]


def resolved(search: Search, reason: Reason) -> Iterator[Sighting]:
    """The uses or calls that only the project can show: by a re-export, a public name or a receiver's type."""
    symbols, file, name = search.project.symbols, search.file, search.name
    passed_on = resolver_of(search).passed_on(file).get(name[-1], ())
    words = [name[-1], *passed_on] if len(name) > 1 or passed_on else []
    for reference in (each for word in words for each in search.index.references(word)):
        if reference.origin in (o.IMPORT, o.DEFINITION, o.UNBOUND) and within(reference.line, search.spans):
            lines = (reference.import_line, reference.line)
            parts = reference.name.split(".")
            for size in range(len(parts), 0 if search.focus is Focus.USES else len(parts) - 1, -1):
                if parts[size - 1] not in words:
                    continue
                meanings = symbols.of_reference(file, reference._replace(name=".".join(parts[:size])))
                for symbol in meanings:
                    if symbols.is_named(symbol, name) and (len(name) > 1 or parts[size - 1] != name[0]):
                        if name[0] not in parts and _is_one_of_several(search, meanings):
                            yield Sighting(AMBIGUOUS, Reason.RE_EXPORT, lines, "another module chooses it or another")
                        else:
                            yield _sighting(search, reference.role, reason, lines)
                    elif not symbol.path and _runs_through(symbol.name.split("."), name) and passed_on:
                        yield Sighting(
                            AMBIGUOUS, Reason.RE_EXPORT, lines, "another module imports it, and passes it on"
                        )
    if needs_types(search):
        for place in places(search):
            if place.part in (WordRole.MEMBER, WordRole.READ) and place.is_the_name:
                yield _sighting(search, place.role, reason, (place.line,))


def _is_one_of_several(search: Search, meanings: Sequence[Symbol]) -> bool:
    """As `os.path` is `ntpath` or `posixpath`. A variable that is set to the name is no rival."""
    symbols = search.project.symbols
    return any(not symbols.is_named(each, search.name) and symbols.kind(each) != "variable" for each in meanings)


def _runs_through(parts: Sequence[str], name: list[str]) -> bool:
    return parts[: len(name)] == name


def _sighting(search: Search, role: str, reason: Reason, lines: tuple[int, ...]) -> Sighting:
    if search.focus is Focus.CALLS and role != o.CALL:
        return Sighting(AMBIGUOUS, Reason.DECORATOR if role == o.DECORATOR else Reason.CALLBACK, lines)
    if role in (o.ANNOTATION, o.EXPORT):
        return Sighting(AMBIGUOUS, Reason.ANNOTATION_ONLY if role == o.ANNOTATION else Reason.RE_EXPORT, lines)
    return Sighting(TRUE, reason, lines)


def accounts_for(search: Search, mention: Mention) -> bool:
    place = WordSite(search, mention)
    if place.part is WordRole.KEYWORD:
        # "`f` uses `timeout`" may mean the argument, and "uses `yield`" the statement.
        is_argument = mention.node.kind() == "identifier"
        return search.focus is not Focus.USES or (is_argument and _means_a_module(search))
    if place.part is WordRole.IMPORTED:
        return search.focus in (Focus.CALLS, Focus.DEFINITIONS) or _imports_something_else(search, place)
    if search.focus is Focus.IMPORTS:  # `import os`, then `os.path.join`.
        return len(search.name) == 1 or place.part is not WordRole.MEMBER or not place.is_the_name
    if search.focus is Focus.DEFINITIONS:
        return _defines_something_else(search, place)
    if place.part in (WordRole.BOUND, WordRole.LOOPED):
        return search.focus is Focus.CALLS or len(search.name) > 1 or _means_a_module(search)
    if search.focus is Focus.CALLS and place.role in (o.INSPECT, o.ANNOTATION):
        return True
    if len(search.name) > 1:
        return place.is_something_else or _is_plain_local(search, place)
    return search.name[0] in STANDARD_MODULES if place.part is WordRole.MEMBER else _is_other_local(search, place)


def _means_a_module(search: Search) -> bool:
    """Said of a whole file, a name is hardly that of some function's variable."""
    return search.symbol is None or search.name[0] in STANDARD_MODULES or _is_bound_above(search)


def _is_bound_above(search: Search) -> bool:
    word = search.name[-1]
    imported = any(word == (each.alias or each.name or each.module.partition(".")[0]) for each in search.index.imports)
    return imported or word in BUILTINS or any(each.name == word for each in search.index.outer_named(word))


def _is_plain_local(search: Search, place: WordSite) -> bool:
    """A variable that is only spelt like the member, and is never called."""
    is_local = place.part is WordRole.READ and bindings_at(place.node, search.name[-1]) is not None
    return is_local and place.role != o.CALL


def _is_other_local(search: Search, place: WordSite) -> bool:
    bindings = bindings_at(place.node, search.name[0])
    if bindings is None:
        # The outline has weighed every name of the module's. `requests.get()` is still near to calling `requests`.
        is_known = _is_bound_above(search) or any(each.kind() == "class_definition" for each in place.node.ancestors())
        is_receiver = place.node.parent().kind() == "attribute" and search.focus is Focus.CALLS
        return is_known and not is_receiver
    if search.name[0] in STANDARD_MODULES or _is_bound_above(search):
        return True
    if search.focus is Focus.CALLS:
        return place.role != o.CALL
    # A parameter may be given anything, as a test's is given the fixture of its name.
    return search.symbol is None and all(each.kind != "parameter" for each in bindings)


def _imports_something_else(search: Search, place: WordSite) -> bool:
    name = search.name
    if len(name) == 1:
        return name[0] in STANDARD_MODULES
    records = [each for each in search.index.imports if each.line == place.line and name[-1] in each.target.split(".")]
    for record in records:
        parts = record.target.split(".")
        reference = o.Reference(".".join(parts[: parts.index(name[-1]) + 1]), o.IMPORT, o.VALUE, 0, "", record.line)
        if not all(
            is_something_else(search, each) for each in search.project.symbols.of_reference(search.file, reference)
        ):
            return False
    return True


def _defines_something_else(search: Search, place: WordSite) -> bool:
    node, word = place.node, search.name[-1]
    in_function = any(each.kind() in ("function_definition", "lambda", "for_in_clause") for each in node.ancestors())
    if place.part is WordRole.LOOPED:
        return in_function or len(search.name) > 1
    if place.part is WordRole.MEMBER:
        holder = node.parent()
        is_looped = holder.kind() == "as_pattern_target" or (
            holder.kind() == "for_statement" and holder.field("left") == node
        )
        if not is_looped and (place.role != o.INSPECT or holder.kind() not in ("assignment", *UNPACKING)):
            return True
        owners = resolver_of(search).inference.evaluate(search.file, node.field("object"))
        symbols = search.project.symbols
        claimed = search.name[:-1] or (search.symbol.split(".") if search.symbol else [])
        return all(
            each.symbol != UNKNOWN and not (claimed and symbols.is_named(each.symbol, claimed)) for each in owners
        )
    if place.part is WordRole.READ and len(search.name) == 1 and bindings_at(node, word) is None:
        # With no binding at all, something that the source does not show must supply it.
        return (
            _is_bound_above(search)
            or any(each.name == "*" for each in search.index.imports)
            or any(search.index.definitions(word))
        )
    return True
