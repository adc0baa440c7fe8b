"""What names mean across a project: re-exports, public names and inheritance, in any language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from auditor.core.observations import Reason, Unknowable, Witness
from auditor.languages import outline as o
from auditor.languages.code_tree import CodeTree, Symbol
from auditor.languages.declarations import Declaration, Written
from auditor.languages.resolver import ImportTarget
from auditor.languages.source import SourceFile
from auditor.languages.word_index import WordIndex
from auditor.subjects.snapshot import Entry

# Stands for a meaning that could not be worked out, so that a list of meanings is never taken for complete.
UNKNOWN = Symbol("", "")

_ENDS_IN_A_NAME = re.compile(r"(?:^|[=:]|\b(?:as|satisfies) )\s*+((?!\d)[\w$.:]++)[\s;]*\Z")
_LONGEST_ALIAS = 200
_SEARCHES_WORTH_AN_INDEX = 48
_MOST_STEPS = 40
_NOT_READ = (
    Reason.MISSING_OBJECT,
    Reason.LFS_POINTER,
    Reason.NOT_CHECKED_OUT,
    Reason.UNREADABLE,
    Reason.FILE_TOO_LARGE,
)


class _Unread(Symbol):
    """Equal to `UNKNOWN`. It lies behind a file that cannot be read, so it may be a second name for anything."""

    problem: Unknowable


def unknown_for(problem: Unknowable) -> Symbol:
    if problem.reason not in _NOT_READ:
        return UNKNOWN
    symbol = _Unread(*UNKNOWN)
    symbol.problem = Unknowable(problem.reason, problem.detail)  # Without the frames that its traceback holds.
    return symbol


def why_unread(symbols: Iterable[Symbol]) -> Unknowable | None:
    """The cause, if one of them lies behind a file that cannot be read."""
    return next((each.problem for each in symbols if isinstance(each, _Unread)), None)


class Defined(NamedTuple):
    path: str
    definition: o.Definition

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.path, self.definition.name)


class Ancestor(NamedTuple):
    symbol: Symbol
    # As the class below it spells it.
    written: str
    # The lines that name each base on the way to it.
    chain: tuple[Witness, ...]


class MemberLookup(NamedTuple):
    # In the nearest class that has it.
    found: list[Defined]
    # The dotted names of the bases that lie outside the repository, or are computed, and so may have it too.
    unread: list[str]


def names_a_class(word: str) -> bool:
    """By its look. Only a class's name is worth a search of every file."""
    return word.lstrip("_")[:1].isupper()


class Symbols:
    def __init__(self, project: CodeTree) -> None:
        self._project = project
        self._meanings: dict[tuple[str, tuple[str, ...], str, bool], list[Symbol]] = {}
        self._ancestors: dict[Symbol, list[Ancestor]] = {}
        self._named: dict[str, list[Defined]] = {}
        self._heirs: dict[Symbol, list[Symbol]] = {}
        self._shared: dict[tuple[Symbol, Symbol], bool] = {}
        self._public: dict[tuple[str, ...], list[Symbol]] = {}
        self._depth = 0
        self._searches = 0

    # Definitions

    def in_file(self, path: str, name: str) -> list[Defined]:
        """The definitions of a qualified name. There are several under `if`, or for overloads."""
        file = self._project.file_at(path)
        if not file.is_analysed:
            return []
        found = self._project.index(file).definitions(name.rpartition(".")[2])
        return [Defined(path, each) for each in found if each.name == name]

    def definitions(self, symbol: Symbol) -> list[Defined]:
        return self.in_file(*symbol) if symbol.path and symbol.name else []

    def kind(self, symbol: Symbol) -> str | None:
        """As the outline has it: class, function or variable. None for a module, or what lies outside."""
        if not symbol.path or not symbol.name:
            return None
        outer = self._outer(symbol.path, symbol.name) or [each.definition for each in self.definitions(symbol)]
        return outer[-1].kind if outer else None

    def declaration(self, defined: Defined) -> Declaration:
        return self._project.file_at(defined.path).declaration(defined.definition)

    def named(self, name: str) -> list[Defined]:
        """What a dotted name may be, anywhere in the project: `Cart`, `Cart.total`, `shop.Cart` or `shop.cart.Cart`."""
        if name not in self._named:
            found = dict.fromkeys(symbol for symbol in self._candidates(name.split(".")) if symbol.path)
            self._named[name] = [each for symbol in found for each in self.definitions(symbol)]
        return self._named[name]

    def every(self, name: str) -> list[Defined]:
        """The same, but a bare word is also each method or inner definition of that name."""
        if "." in name:
            return self.named(name)
        outer, inner = self._starting(name, [])
        inner = [each for each in inner if not f".{each.name}".endswith(f".{name}.{name}")]  # Java's constructors.
        return [each for symbol in dict.fromkeys([*outer, *inner]) for each in self.definitions(symbol)]

    def modules(self, name: str) -> list[Entry]:
        """The files of the module that code would import by a dotted name."""
        return [entry for resolver in self._project.resolvers for entry in resolver.module(name)]

    def public(self, name: Sequence[str]) -> list[Symbol]:
        """What a name that starts with a module of the repository leads to."""
        key = tuple(name)
        if key not in self._public:
            sizes = range(len(name), 0, -1)
            found = (
                ImportTarget(files, name[size:]) for size in sizes if (files := self.modules(".".join(name[:size])))
            )
            self._public[key] = self.at(location) if (location := next(found, None)) else []
        return self._public[key]

    def is_named(self, symbol: Symbol, name: Sequence[str]) -> bool:
        """Whether a claim's name is the symbol's: the end of its full name, or a public name for it."""
        if symbol == UNKNOWN:
            return False
        module = self._project.file_at(symbol.path).module if symbol.path else []
        full = [*module, *filter(None, symbol.name.split("."))]
        if full[-len(name) :] == list(name) or (not symbol.path and list(name) == ["builtins", *full]):
            return True
        if len(name) > 1 and symbol in self.public(name):
            return True
        return bool(symbol.path) and symbol in self.renamed(self._project.file_at(symbol.path), name)

    def renamed(self, near: SourceFile, name: Sequence[str], through_imports: bool = True) -> list[Symbol]:
        """The definitions that a claim's name is a second name for, as after `Basket = Cart`."""
        paths = self._project.resolver(near.analyser).renaming(near, through_imports).get(name[-1], ())
        if not paths:
            return []
        if len(name) > 1:
            found = list(self.public(name))
        else:
            found = [each for path in paths for each in self._lookup(path, tuple(name), "", True)]
        if len(name) > 1 and names_a_class(name[-2]):
            variables = self.named(".".join(name))
        else:
            files = (file for file in map(self._project.file_at, paths) if len(name) == 1 or name[-2] in file.module)
            variables = [
                Defined(it.path, each) for it in files for each in self._project.index(it).outer_named(name[-1])
            ]
        found += [it for each in variables for it in self.unaliased([each])]
        others = (each for each in found if each.path and each.name.rpartition(".")[2] not in ("", name[-1]))
        return [each for each in dict.fromkeys(others) if self.kind(each) != "variable"]

    def files_with(self, word: str) -> Iterator[SourceFile]:
        """The analysed files that hold a word."""
        self._searches += 1
        entries = self._project.code
        positions = self._words.positions([word]) if self._searches > _SEARCHES_WORTH_AN_INDEX else None
        for entry in entries if positions is None else (entries[each] for each in positions):
            if (file := self._readable(entry)) and file.find_word(word) >= 0:
                yield file

    # Names in a file

    def resolve(self, file: SourceFile, name: str, inside: str = "") -> list[Symbol]:
        """What a dotted name means where a file spells it, at the top or inside a qualified definition."""
        parts = tuple(name.split("."))
        return self._lookup(file.path, parts, inside, False) or [Symbol("", name)]

    def of_reference(self, file: SourceFile, reference: o.Reference) -> list[Symbol]:
        if reference.origin not in (o.IMPORT, o.REBOUND):
            return [UNKNOWN] if reference.origin == o.LOCAL else self.resolve(file, reference.name)
        location = self._project.locate(file, reference)
        return (self.at(location) or [UNKNOWN]) if location else [Symbol("", reference.name)]

    def at(self, location: ImportTarget) -> list[Symbol]:
        if not location.rest:
            return [Symbol(entry.path, "") for entry in location.files]
        found = (self._lookup(entry.path, tuple(location.rest), "", True) for entry in location.files)
        return list(dict.fromkeys(symbol for symbols in found for symbol in symbols))

    def take(self, owner: Symbol, names: Sequence[str]) -> list[Symbol]:
        """The member of a module or a class, and the member of that, and so on."""
        if not names or owner == UNKNOWN:
            return [owner]
        if not owner.path:
            return [Symbol("", ".".join([owner.name, *names]))]
        if not owner.name:
            return self._lookup(owner.path, tuple(names), "", True) or [UNKNOWN]
        if self.kind(owner) == "module":  # One that its file holds, or declares and leaves to another.
            return self.unaliased(self.in_file(owner.path, f"{owner.name}.{names[0]}"), names[1:])
        members = self.member(owner, names[0]).found if self.kind(owner) == "class" else []
        return self.unaliased(members, names[1:]) or [UNKNOWN]

    # Inheritance

    def ancestors(self, child: Symbol | Defined) -> list[Ancestor]:
        """In the order in which members are looked up: depth first, and a shared base after all that have it."""
        symbol = child.symbol if isinstance(child, Defined) else child
        if symbol not in self._ancestors:
            self._ancestors[symbol] = []  # A class may seem to be its own base.
            found = [each for defined in self.definitions(symbol) for each in self.lineage(defined)]
            shortest = {each.symbol: each for each in sorted(found, key=lambda each: -len(each.chain))}
            order = reversed(dict.fromkeys(each.symbol for each in reversed(found)))
            self._ancestors[symbol] = [shortest[each] for each in order if each != symbol]
        return self._ancestors[symbol]

    def member(self, owner: Symbol | Defined, name: str, inherited_only: bool = False) -> MemberLookup:
        symbol = owner.symbol if isinstance(owner, Defined) else owner
        if not inherited_only and (own := self.own_member(symbol, name)):
            return MemberLookup(own, [])
        unread = []
        for ancestor in self.ancestors(symbol):
            if not ancestor.symbol.path:
                unread.append(ancestor.symbol.name or ancestor.written)
            elif found := self.own_member(ancestor.symbol, name):
                return MemberLookup(found, unread)
        return MemberLookup([], unread)

    def is_a(self, child: Symbol, base: Symbol) -> bool:
        return child == base or any(each.symbol == base for each in self.ancestors(child))

    def heirs(self, base: Symbol) -> list[Symbol]:
        """The project's classes that inherit from one, directly or not."""
        if base not in self._heirs:
            self._heirs[base] = [each for step in self._family(base) for each in step][1:]
        return self._heirs[base]

    def share_an_heir(self, one: Symbol, other: Symbol) -> bool:
        """Whether a class is both. The smaller family settles it, and the other may be most of the project."""
        if (one, other) not in self._shared:
            steps = zip(self._family(one), self._family(other), strict=False)
            self._shared[one, other] = any(
                any(self.is_a(each, other) for each in ours) or any(self.is_a(each, one) for each in theirs)
                for ours, theirs in steps
            )
        return self._shared[one, other]

    def _family(self, base: Symbol) -> Iterator[list[Symbol]]:
        """The class, and then its heirs, a file at a time."""
        found = [base]
        yield [base]
        for parent in found:
            word = parent.name.rpartition(".")[2]
            # No other file can reach a class that a function defines.
            is_local = not any(each.placement != o.NESTED for each in self._outer(*parent))
            files = [self._project.file_at(parent.path)] if is_local else self.files_with(word)
            for file in (each for each in files if each.analyser.may_extend(each, word)):
                index = self._project.index(file)
                lines = [each.line for each in index.outer_references(word)]
                classes = (
                    Symbol(file.path, each.name)
                    for each in index.outer_definitions
                    if each.kind == "class" and any(each.first <= line <= each.last for line in lines)
                )
                new = [each for each in dict.fromkeys(classes) if each not in found and self.is_a(each, base)]
                found += new
                yield new

    def methods(self, owner: Symbol) -> list[Defined]:
        """A class's own, in its own file."""
        outer = self._project.index(self._project.file_at(owner.path)).outer_definitions if owner.path else ()
        own = (each for each in outer if each.kind == "function" and each.name.rpartition(".")[0] == owner.name)
        return [Defined(owner.path, each) for each in own]

    def lineage(self, defined: Defined) -> Iterator[Ancestor]:
        """The ancestors of one definition of a class, by every way that leads to each."""
        home = self._project.file_at(defined.path)
        apart = self._project.resolver(home.analyser).bases_apart(home, defined.definition.name)
        bases = self.declaration(defined).bases or self._aliased_type(defined)
        for file, base in [*((home, each) for each in bases), *apart]:
            step = file.witness(base.line)
            for symbol in self._base(file, defined, base):
                yield Ancestor(symbol, base.text, (step,))
                yield from (each._replace(chain=(step, *each.chain)) for each in self.ancestors(symbol))

    def types_behind(self, symbol: Symbol) -> list[Symbol]:
        """What a type alias stands for, through any further alias."""
        found = [symbol]
        for alias in found:
            for defined in (Defined(alias.path, each) for each in (self._outer(*alias) if alias.path else ())):
                for written in self._aliased_type(defined):
                    meant = self._base(self._project.file_at(alias.path), defined, written)
                    found += [each for each in meant if each not in found]
        return found[1:]

    def _aliased_type(self, defined: Defined) -> Sequence[Written]:
        definition = defined.definition
        # The line rules out most types, with no need to parse the file again.
        if definition.kind != "class" or "=" not in self._project.file_at(defined.path).lines[definition.line - 1]:
            return ()
        declared = self.declaration(defined)
        return declared.values or () if declared.bases is None else ()

    def _base(self, file: SourceFile, defined: Defined, base: Written) -> list[Symbol]:
        if not all(map(str.isidentifier, base.text.split("."))):
            return [UNKNOWN]
        found = self.resolve(file, base.text, defined.definition.name.rpartition(".")[0])
        # `class Error(Error)` extends what the name meant before.
        others = [each for each in found if each != defined.symbol] or [Symbol("", base.text)]
        return [each if not each.path or self.kind(each) == "class" else UNKNOWN for each in others]

    def own_member(self, owner: Symbol, name: str) -> list[Defined]:
        """Go and Rust define methods apart from their type, even in another file."""
        if not owner.path:
            return []
        file = self._project.file_at(owner.path)
        apart = self._project.resolver(file.analyser).member_files(file, owner.name)
        paths = dict.fromkeys([owner.path, *(entry.path for entry in apart)])
        holding = [path for path in paths if self._project.file_at(path).code.find_word(name) >= 0]
        # `self.save = traced(self.save)` leaves `save` a method, so no function's body need be read.
        outer = (Defined(path, each) for path in holding for each in self._outer(path, f"{owner.name}.{name}"))
        if methods := [each for each in outer if each.definition.kind != "variable"]:
            return methods
        found = [each for path in holding for each in self.in_file(path, f"{owner.name}.{name}")]
        return [each for each in found if each.definition.kind != "variable"] or found

    def _lookup(self, path: str, parts: tuple[str, ...], inside: str, from_outside: bool) -> list[Symbol]:
        key = (path, parts, inside, from_outside)
        if key not in self._meanings:
            if self._depth > _MOST_STEPS:
                return [UNKNOWN]
            self._meanings[key] = []  # Modules may import a name from each other.
            self._depth += 1
            try:
                self._meanings[key] = list(dict.fromkeys(self._bound(*key)))
            except Unknowable as problem:
                self._meanings[key] = [unknown_for(problem)]
            finally:
                self._depth -= 1
        return self._meanings[key]

    def _bound(self, path: str, parts: tuple[str, ...], inside: str, from_outside: bool) -> Iterator[Symbol]:
        file = self._project.file_at(path)
        if not file.is_analysed:
            yield UNKNOWN
            return
        while inside:
            if found := self.in_file(path, f"{inside}.{parts[0]}"):
                yield from self.unaliased(found, parts[1:])
                return
            inside = inside.rpartition(".")[0]
        own = [Defined(path, each) for each in self._outer(path, parts[0])]
        yield from self.unaliased(own, parts[1:])
        for binding in self._project.resolver(file.analyser).bindings(
            self._project.index(file), file, parts, from_outside
        ):
            yield from [Symbol("", binding)] if isinstance(binding, str) else self.at(binding)

    def unaliased(self, found: Sequence[Defined], rest: Sequence[str] = ()) -> list[Symbol]:
        """A variable that is set to a name is itself, and what that name is."""
        symbols: list[Symbol] = []
        for defined in found:
            aliased = self._alias_of(defined) if len(found) == 1 and defined.definition.kind == "variable" else []
            owners = aliased if rest and aliased else [defined.symbol, *aliased]
            symbols += [symbol for owner in owners for symbol in self.take(owner, rest)]
        return list(dict.fromkeys(symbols))

    def _alias_of(self, defined: Defined) -> list[Symbol]:
        if defined.definition.placement not in (o.TOP_LEVEL, o.IN_CLASS):
            return []
        file = self._project.file_at(defined.path)
        # The line tells most values from a name, with no need to parse the file again.
        last = file.lines[defined.definition.last - 1].partition(file.analyser.comment_marks[0])[0]
        if not (ending := _ENDS_IN_A_NAME.search(last[-_LONGEST_ALIAS:])) or ending[1] in file.analyser.keywords:
            return []
        values = self.declaration(defined).values or ()
        if len(values) != 1 or not all(map(str.isidentifier, values[0].text.split("."))):
            return []
        scope = defined.definition.name.rpartition(".")[0]
        return [each for each in self.resolve(file, values[0].text, scope) if each != defined.symbol]

    def _outer(self, path: str, name: str) -> list[o.Definition]:
        index = self._project.index(self._project.file_at(path))
        return [each for each in index.outer_named(name.rpartition(".")[2]) if each.name == name]

    # Names with no file

    def _candidates(self, parts: list[str]) -> Iterable[Symbol]:
        if len(parts) > 1 and (public := [each for each in self.public(parts) if each.path and each.name]):
            return public
        # The qualifiers may be the end of a module's name, and then of a class's.
        for size in range(len(parts)):
            outer, inner = self._starting(parts[size], parts[:size])
            found = [
                each
                for start in (outer or ([] if size else inner))
                for each in (self.take(start, parts[size + 1 :]) if parts[size + 1 :] else [start])
                if each.path
            ]
            if found:
                return found
        return ()

    def _starting(self, word: str, module: list[str]) -> tuple[list[Symbol], list[Symbol]]:
        """The definitions of a word: those at the top of a file, and the inner ones."""
        by_depth: dict[bool, list[Symbol]] = defaultdict(list)
        for file in self.files_with(word):
            inside = iter(file.module)
            if all(part in inside for part in module) and file.analyser.may_define(file, word):
                with suppress(Unknowable):
                    for each in self._project.index(file).definitions(word):
                        by_depth["." in each.name].append(Symbol(file.path, each.name))
        return by_depth[False], by_depth[True]

    def _readable(self, entry: Entry) -> SourceFile | None:
        try:
            return self._project.file(entry)
        except Unknowable:
            return None

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(map(self._readable, self._project.code))
