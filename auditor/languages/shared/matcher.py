"""Which places in a file bear on a claim, for every language that shares the walker.

A name in code has several full names: as it is written, by the path of the file that it comes from, and by where a
re-export leads. A claim holds if it fits any of them.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.observations import AMBIGUOUS, TRUE, UNVERIFIABLE, Reason, Unknowable
from auditor.languages import outline as o
from auditor.languages.mentions import Mention
from auditor.languages.project import Symbol
from auditor.languages.search import WHOLE_FILE, Focus, Matcher, Search, Sighting, within
from auditor.languages.shared.full_names import FullName, modules_of
from auditor.languages.shared.modules import position_of
from auditor.languages.shared.scopes import INFERRED, OPAQUE, Chain
from auditor.languages.shared.walker import MODULE
from auditor.languages.symbols import UNKNOWN

if TYPE_CHECKING:
    from auditor.languages.shared.syntax import WalkedSyntax, Wanted

_REASON_OF_ROLE = {o.DECORATOR: Reason.DECORATOR, o.ARGUMENT: Reason.CALLBACK, o.VALUE: Reason.CALLBACK}
_DOUBT_OF_USE = {o.EXPORT: Reason.RE_EXPORT, o.ANNOTATION: Reason.ANNOTATION_ONLY}
_PROSE = ("jsx_text", "regex_pattern")


class Fit(NamedTuple):
    """How a claim's name fits a name in code. With no doubt, it is that name."""

    doubt: Reason | None = None


_SURE = Fit()


class NameMatcher(Matcher):
    def __init__(self, language: "WalkedSyntax") -> None:
        self._language = language

    def uses(self, search: Search) -> Iterator[Sighting]:
        return _Claim(self._language, search).uses()

    def imports(self, search: Search) -> Iterator[Sighting]:
        return _Claim(self._language, search).imports()

    def defines(self, search: Search) -> Iterator[Sighting]:
        return _Claim(self._language, search).defines()

    def calls(self, search: Search) -> Iterator[Sighting]:
        return _Claim(self._language, search).calls()

    def may_be_named_by(self, search: Search, string: Mention) -> bool:
        """Reflection can reach a member by a string in any of them. Only some can define or import by one."""
        text, name = string.content, [part for part in search.name if part]
        is_module = self._language.wanted(search.value, "")[-1].is_module
        if search.focus is Focus.IMPORTS or is_module:
            is_whole = f"{self._language.plain(text)}.".startswith(f"{self._language.plain(search.value)}.")
            is_spelt_so = text.startswith("node:") or not search.value.startswith("node:")
            return self._language.loads_by_string and is_whole and is_spelt_so
        if search.focus is Focus.DEFINITIONS:
            has_owner = len(name) == 1 or search.file.find_word(name[-2]) >= 0
            return (
                self._language.defines_by_string and text == name[-1] and has_owner and not _is_a_module(search, string)
            )
        return search.focus is not Focus.CALLS or not _is_a_module(search, string)

    def accounts_for(self, search: Search, mention: Mention) -> bool:
        """Whether the outline has the place, in which case it has been weighed."""
        word = search.name[-1]
        if search.focus is Focus.DEFINITIONS and not self._language.may_define(search.file, word):
            return True
        kind = mention.node.kind()
        if word in self._language.keywords or not kind.endswith(("identifier", "identifier_pattern")):
            # "Uses `unsafe`" and "calls `super`" may mean the keyword.
            is_keyword = len(search.name) == 1 and mention.node.text().rstrip("!") == word and kind not in _PROSE
            is_called = search.focus is Focus.CALLS and f"{word}(" in search.file.lines[mention.line - 1]
            return not (is_keyword and (search.focus is Focus.USES or is_called))
        lines, is_local = modules_of(search.project, self._language).names_in(search.file).places(word)
        return (
            mention.line in lines
            or (is_local and kind not in self._language.walker.member_names)
            or any(each.kind() in self._language.walker.inert for each in [mention.node, *mention.node.ancestors()])
        )


class _Claim:
    def __init__(self, language: "WalkedSyntax", search: Search) -> None:
        self._language, self._search = language, search
        self._file, self._index, self._word = search.file, search.index, search.name[-1]
        self._ways = language.wanted(search.value, posixpath.dirname(search.file.path))
        # The way that takes the value for a name in code, if there is one.
        self._name: Chain = next((way.parts for way in reversed(self._ways) if not way.is_module), ())
        self._names = modules_of(search.project, language).names_in(search.file)

    # The four relations

    def imports(self) -> Iterator[Sighting]:
        for record, fit in self._imports():
            doubt = fit.doubt or (Reason.DYNAMIC_IMPORT if record.dynamic else None)
            yield _sighting(doubt, Reason.IMPORTED, record.line)
        yield from self._unreadable()
        for reference, fit in self._references():
            if fit.doubt == Reason.STAR_IMPORT:
                yield Sighting(AMBIGUOUS, Reason.STAR_IMPORT, (reference.line,))
            elif fit == _SURE and self._is_reached_by_path(reference):
                yield Sighting(AMBIGUOUS, Reason.QUALIFIED_NAME, (reference.import_line, reference.line))
        for record in self._candidates if self._language.has_reexports else ():
            traced = self._names.of_import(record, traced=True)
            if within(record.line, self._search.spans) and self._best(traced) == _SURE != self._import_fit(record):
                yield Sighting(AMBIGUOUS, Reason.RE_EXPORT, (record.line,), "it comes through a module that exports it")
        for definition in self._index.definitions(self._word):
            if definition.kind == MODULE and definition.first == definition.line == definition.last:
                yield Sighting(AMBIGUOUS, Reason.QUALIFIED_NAME, (definition.line,))

    def uses(self) -> Iterator[Sighting]:
        for reference, fit in self._references():
            yield _sighting(
                fit.doubt or _DOUBT_OF_USE.get(reference.role), Reason.USED, reference.import_line, reference.line
            )
        for record, fit in self._imports():
            doubt = Reason.STAR_IMPORT if record.name == "*" and self._language.has_star_scope else Reason.IMPORT_ONLY
            if not record.dynamic:
                yield Sighting(AMBIGUOUS, fit.doubt or doubt, (record.line,))
        for definition in self._index.definitions(self._word):
            if within(definition.line, self._search.spans) and self._definition_fit(definition):
                yield Sighting(AMBIGUOUS, Reason.DEFINED_ONLY, (definition.line,))
        yield from self._through_star()
        yield from self._language.unspelt_uses(self._search)
        yield from self._by_types(Reason.USED)
        yield from self._unreadable()

    def calls(self) -> Iterator[Sighting]:
        for reference, fit in self._references(whole=True):
            lines = (reference.import_line, reference.line)
            if reference.role == o.CALL:
                yield _sighting(fit.doubt, Reason.CALLED, *lines)
            elif reference.role in _REASON_OF_ROLE and (reference.origin != o.VARIABLE or "." in reference.name):
                yield Sighting(AMBIGUOUS, _REASON_OF_ROLE[reference.role], lines)
        yield from self._by_types(Reason.CALLED)
        yield from self._unreadable()

    def defines(self) -> Iterator[Sighting]:
        symbol = self._search.symbol
        if not self._language.may_define(self._file, self._word):
            return
        for definition in self._index.definitions(self._word):
            if (not symbol or f".{symbol}." in f".{definition.name}") and (fit := self._definition_fit(definition)):
                yield _sighting(fit.doubt, Reason.DEFINED, definition.line)
        for reference in self._index.references(self._word) if self._name else ():
            if reference.role == o.EXPORT and reference.written == self._word != reference.name.rpartition(".")[2]:
                yield Sighting(AMBIGUOUS, Reason.RE_EXPORT, (reference.line,), "it is exported under that name")
            elif symbol and reference[:2] == (self._word, o.LOCAL) and self._is_inside(symbol, reference.line):
                yield Sighting(AMBIGUOUS, Reason.METHOD_OR_NESTED, (reference.line,), "a local variable has that name")
        yield from self._unreadable()

    # Imports

    @cached_property
    def _candidates(self) -> Iterable[o.Import]:
        """The imports that the claim may be about."""
        if self._ways[-1].is_file:
            return self._index.imports
        return dict.fromkeys(
            each for way in self._ways for word in way.parts[-1:] for each in self._names.by_word.get(word, ())
        )

    def _is_the_file(self, path: str) -> bool:
        return self._ways[-1].is_file and f"/{path}".endswith("/" + self._search.value.removeprefix("./"))

    def _imports(self) -> Iterator[tuple[o.Import, Fit]]:
        for record in self._candidates:
            if record.module and within(record.line, self._search.spans) and (fit := self._import_fit(record)):
                yield record, fit

    def _import_fit(self, record: o.Import) -> Fit | None:
        fit = self._best(self._names.of_import(record))
        loaded = self._names.loaded(record) if self._ways[-1].is_file and fit != _SURE else []
        if not isinstance(loaded, Unknowable) and any(map(self._is_the_file, loaded)):
            return _SURE if len(loaded) == 1 else Fit(Reason.PARENT_PACKAGE)
        if fit != _SURE and record.alias and self._name == (record.alias,):
            return Fit(Reason.NAMESAKE) if record.alias in self._language.standard_modules else _SURE
        return fit

    def _is_reached_by_path(self, reference: o.Reference) -> bool:
        """`fs::File` after `use std::fs`, or `std::fs::File` with no import at all."""
        if reference.origin == o.IMPORT:
            record = self._names.record_of(reference)
            return len(self._name) > 1 and not (record and record.name[:1].isupper())
        is_path = reference.origin == o.UNBOUND and "." in reference.name and self._language.has_full_paths
        return (
            is_path and reference.name[0].islower() and (len(self._name) > 1 or not reference.name.endswith(self._word))
        )

    def _through_star(self) -> Iterator[Sighting]:
        """In one definition, any name with no binding may come from a star import outside it."""
        if self._search.spans is not WHOLE_FILE and self._language.has_star_scope:
            for record in (each for each in self._index.imports if each.name == "*" and self._import_fit(each)):
                for reference in self._index.all_references():
                    if reference.origin == o.UNBOUND and within(reference.line, self._search.spans):
                        yield Sighting(AMBIGUOUS, Reason.STAR_IMPORT, (record.line, reference.line))
                        return

    def _unreadable(self) -> Iterator[Sighting]:
        # No macro can give a member to a type that the file never names.
        owner = self._name[-2] if len(self._name) > 1 and self._search.focus is Focus.DEFINITIONS else ""
        is_possible = self._language.has_macros and (not owner[:1].isupper() or self._file.find_word(owner) >= 0)
        words = self._words() if self._search.focus is Focus.USES else [self._word]
        for reference in (each for word in words if is_possible for each in self._index.references(word)):
            if reference.origin == OPAQUE and within(reference.line, self._search.spans):
                yield Sighting(UNVERIFIABLE, Reason.OPAQUE_CODE, (reference.line,), "it stands in the body of a macro")
                return
        for record in self._index.imports if self._ways[-1].is_module else ():
            if within(record.line, self._search.spans) and isinstance(
                problem := self._names.loaded(record), Unknowable
            ):
                yield Sighting(UNVERIFIABLE, problem.reason, (record.line,), problem.detail)
        focus = self._search.focus
        if focus in (Focus.USES, Focus.CALLS) or (focus is Focus.IMPORTS and self._language.has_reexports):
            for line, unread in self._names.borrowed.unread.items():
                yield Sighting(UNVERIFIABLE, unread.reason, (line,), unread.detail)

    # References

    def _references(self, whole: bool = False) -> Iterator[tuple[o.Reference, Fit]]:
        """`whole` asks for those that are the name, and not a member of it."""
        seen: set[o.Reference] = set()
        fits: dict[tuple[str, str, str, int], Fit | None] = {}
        for word in self._words():
            for reference in self._index.references(word):
                if (
                    reference.origin not in (OPAQUE, INFERRED)
                    and reference not in seen
                    and within(reference.line, self._search.spans)
                ):
                    seen.add(reference)
                    is_placed = reference.origin == o.UNBOUND  # What it means may depend on where it stands.
                    key = (reference.name, reference.origin, reference.written, reference.line if is_placed else 0)
                    if key not in fits:
                        fits[key] = self._reference_fit(reference, whole)
                    if fit := fits[key]:
                        yield reference, fit

    def _by_types(self, reason: Reason) -> Iterator[Sighting]:
        """Calls on a value whose type follows from the declarations of what gave it. They can only prove a claim."""
        ways = {
            (each.name, each.import_line): each
            for each in (self._index.references(self._word) if self._name else ())
            if each.origin in (INFERRED, o.IMPORT, o.UNBOUND) and each.role == o.CALL
            if each.name.endswith(f".{self._word}") and within(each.line, self._search.spans)
        }
        for reference in ways.values():
            if self._best(self._names.by_types(reference), whole=True) == _SURE:
                yield Sighting(TRUE, reason, (reference.line,))

    def _words(self) -> Iterator[str]:
        """The claim's last word, then the names of the imports that it may be about, then its second names."""
        yield self._word
        for record in self._candidates:
            yield from self._names.local_names(record)
        if self._search.focus in (Focus.USES, Focus.CALLS):
            yield from sorted(self._names.borrowed.second_names.get(self._word, ()))

    def _reference_fit(self, reference: o.Reference, whole: bool) -> Fit | None:
        name, origin = self._name, reference.origin
        written = tuple((reference.written or reference.name).split("."))
        if origin == o.LOCAL and len(written) == 1 and "." not in reference.name:
            return None
        is_as_written = written[: None if whole else len(name)] == name and len(name) > (origin == o.LOCAL)
        if is_as_written and (fit := self._fit_as_written(reference)):
            return fit
        # A definition's full name has those of the ones around it, which the code does not name.
        parts = reference.name.split(".")
        if origin in (o.DEFINITION, o.VARIABLE) and self._word in parts and self._word not in parts[-len(written) :]:
            return None
        # `store.save()` is `Store.save`, but does not name `Store`.
        whole = whole or origin == o.MEMBER
        fit = self._best(self._names.of_reference(reference), whole)
        if fit == _SURE or origin == o.LOCAL:
            return fit or self._near_miss(reference, whole, [UNKNOWN])
        symbols = self._names.meanings(reference)
        if (
            self._word not in (*parts, *written)
            and self._word not in self._names.by_word
            and not self._ways[-1].is_file
        ):
            return self._fit_by_second_name(reference, whole, symbols)
        if self._best(self._names.of_symbols(symbols), whole) == _SURE or self._is_public_name(symbols):
            return _SURE
        if any(self._is_the_file(each.path) for each in symbols if each.path not in ("", self._file.path)):
            return _SURE
        return fit or self._near_miss(reference, whole, symbols) or self._fit_by_type_alias(reference, whole)

    def _fit_by_second_name(self, reference: o.Reference, whole: bool, symbols: list[Symbol]) -> Fit | None:
        """A variable that starts out as `os.Stdout` is not sure to be a use of it, let alone of `os`."""
        own = [each for each in symbols if self._search.project.symbols.kind(each) in ("class", "function")]
        every = self._names.of_symbols(symbols, outside=True)
        is_called = reference.role == o.CALL and self._best(every, whole=True) == _SURE
        if is_called or self._best(self._names.of_symbols(own), whole) == _SURE:
            return _SURE
        return Fit(Reason.RE_EXPORT) if self._best(every, whole) == _SURE else self._fit_by_type_alias(reference, whole)

    def _fit_by_type_alias(self, reference: o.Reference, whole: bool) -> Fit | None:
        behind = [] if whole else self._names.of_symbols(self._names.aliased_types(reference), outside=True)
        return Fit(Reason.RE_EXPORT) if self._best(behind, whole=True) else None

    def _fit_as_written(self, reference: o.Reference) -> Fit | None:
        head = self._name[0]
        is_module = head in self._language.standard_modules
        if reference.origin == o.IMPORT:
            poses = is_module and not any(full.parts[:1] == (head,) for full in self._names.of_reference(reference))
            record = self._names.record_of(reference)
            is_spelt_so = record is not None and not record.alias and (record.name or len(self._name) > 1)
            return Fit(Reason.NAMESAKE) if poses and not is_spelt_so else _SURE
        if reference.origin in (o.LOCAL, o.MEMBER, o.VARIABLE) and (is_module or self._names.is_imported(head)):
            return Fit(Reason.NAMESAKE) if reference.origin == o.VARIABLE or len(self._name) > 1 else None
        is_variable = (
            reference.origin == o.MEMBER and len(self._name) == 1 and "." in (reference.written or reference.name)
        )
        return None if is_variable and not reference.name.endswith(f".{head}") else _SURE

    def _is_public_name(self, symbols: list[Symbol]) -> bool:
        """`crate::Cart` is `crate::shop::Cart`, if the crate exports it."""
        if (
            len(self._name) < 2
            or not self._language.has_reexports
            or not any(each.name for each in symbols if each.path)
        ):
            return False
        return any(each in symbols for each in self._search.project.symbols.public(self._name) if each.path)

    def _near_miss(self, reference: o.Reference, whole: bool, symbols: list[Symbol]) -> Fit | None:
        """For a reference that has the claim's last word. None if it is shown to be something else."""
        name, origin, parts = self._name, reference.origin, reference.name.split(".")
        if not name or name[-1] not in (parts[-1:] if whole else parts[origin == o.LOCAL :]):
            return None
        if origin in (o.LOCAL, o.MEMBER):
            return Fit(Reason.UNKNOWN_RECEIVER)
        if len(name) == 1:
            return None
        if any(name[0] in full.parts for full in self._names.of_reference(reference) if not full.is_guess):
            return Fit(Reason.NAMESAKE)
        if all(each.path for each in symbols):
            kinds = map(self._search.project.symbols.kind, symbols)
            is_member = any("." in each.name for each in symbols) and self._may_be_a_supertype()
            return Fit(Reason.NAMESAKE) if is_member or "variable" in kinds else None
        if UNKNOWN in symbols or (origin == o.UNBOUND and (len(parts) == 1 or not self._language.has_full_paths)):
            return Fit(Reason.UNKNOWN_RECEIVER)
        is_static = (
            self._language.has_full_paths and len(parts) > 1 and parts[-2][:1].isupper() and not parts[-2].isupper()
        )
        record = self._names.record_of(reference)
        module = record.module if record and not record.name else ""
        is_member = "." in (reference.written or reference.name) and reference.name != f"{module}.{name[-1]}"
        # A value may be named after its type, as Go's `binary.BigEndian` is.
        is_a_type = name[-2][:1].isupper() or (len(parts) > 2 and parts[-2].lower() == name[-2].lower())
        if is_a_type and is_member and (not is_static or self._may_be_a_supertype()):
            return Fit(Reason.UNKNOWN_RECEIVER)
        return None

    def _may_be_a_supertype(self) -> bool:
        """`Default::default` may be what `Cart::default()` calls. A constructor is its own type's."""
        owner = self._name[-2]
        is_known = owner in self._language.walker.builtins or self._file.find_word(owner) >= 0
        return is_known and self._name[-1] not in self._language.constructors

    # Definitions

    def _definition_fit(self, definition: o.Definition) -> Fit | None:
        name, symbol = self._name, self._search.symbol
        parts = tuple(definition.name.split("."))
        if not name:
            return None
        if not any((home.parts + parts)[-len(name) :] == name for home in self._names.homes):
            is_member = definition.placement != o.TOP_LEVEL and len(parts) > 1
            if is_member and parts[-2] != name[-2]:
                return Fit(Reason.NAMESAKE) if self._is_base_of(".".join(parts[:-1]), name[-2]) else None
            # An object with no name may lend its members to a class, as in `Object.assign(Cart.prototype, {...})`.
            is_lent = definition.placement != o.TOP_LEVEL and self._file.find_word(name[-2]) >= 0
            return Fit(Reason.NAMESAKE) if is_member or is_lent or not name[-2][:1].isupper() else None
        if symbol and f".{definition.name}".endswith(f".{symbol}.{'.'.join(name)}"):
            return _SURE
        if definition.placement == o.DECLARED:
            return Fit(Reason.DECLARED_ONLY)
        is_outer = definition.placement == o.TOP_LEVEL or len(name) > 1
        return (
            _SURE
            if is_outer and (definition.placement != o.NESTED or len(name) >= len(parts))
            else Fit(Reason.METHOD_OR_NESTED)
        )

    def _is_base_of(self, owner: str, word: str) -> bool:
        """`impl Display for Cart` gives a body to `Display::fmt`."""
        if self._file.find_word(word) < 0:
            return False
        symbols = self._search.project.symbols
        bases = (base for each in symbols.resolve(self._file, owner) for base in symbols.ancestors(each))
        return any(base.written.rpartition(".")[2] == word for base in bases)

    def _is_inside(self, symbol: str, line: int) -> bool:
        named = self._index.definitions(symbol.rpartition(".")[2])
        return any(each.first <= line <= each.last for each in named)

    # Fitting one name to another

    def _best(self, fulls: list[FullName], whole: bool = False) -> Fit | None:
        best = None
        for way in self._ways:
            for full in fulls:
                if (not way.parts or way.parts[-1] in full.parts) and (fit := self._fit(way, full, whole)):
                    if fit == _SURE and not full.is_guess:
                        return fit
                    best = best or (Fit(Reason.STAR_IMPORT) if fit == _SURE else None if full.is_guess else fit)
        return best

    def _fit(self, way: "Wanted", full: FullName, whole: bool) -> Fit | None:
        wanted, parts = way.parts, full.parts
        at = len(parts) - len(wanted) if whole else 0 if way.is_rooted else position_of(wanted, parts)
        end = at + len(wanted)
        if at < 0 or parts[at:end] != wanted or (way.is_rooted and (at or not full.is_path)):
            return None
        if way.is_file or way.is_rooted:
            if end == full.size and (full.is_own or not at):
                return _SURE if full.is_imported else None
            return Fit(Reason.PARENT_PACKAGE) if end < full.size and not way.is_file and full.is_imported else None
        if end <= full.size and not full.is_imported:
            return None  # Using one's own names is no use of one's own module.
        if at == 0 and not full.is_path:
            return _SURE if end >= full.size or self._language.has_nested_packages else Fit(Reason.PARENT_PACKAGE)
        if at >= full.size:
            # `gzip.open()` does not settle a claim about `open`, nor `request.path` one about `path`.
            is_known = wanted[0] in self._language.standard_modules or wanted[0] in self._language.walker.builtins
            return Fit(Reason.NAMESAKE) if is_known and len(wanted) == 1 and at > full.bound else _SURE
        if wanted[0] in self._language.standard_modules or self._names.is_dependency(wanted[0]):
            return Fit(Reason.NAMESAKE)
        if len(wanted) == 1 and wanted[0] not in re.split(r"[/.]", full.spelt) and not self._language.has_open_packages:
            return Fit(Reason.NAMESAKE)  # One word may be anything, besides a folder on the way to the file.
        if end < full.size:
            return _SURE if full.is_own and self._language.has_nested_packages else Fit(Reason.PARENT_PACKAGE)
        is_scoped = parts[0].startswith("@") and not full.is_own  # `@types/node` is not `node`.
        return Fit(Reason.NAMESAKE) if is_scoped else _SURE


def _is_a_module(search: Search, string: Mention) -> bool:
    return any(each.module == string.content for each in search.index.imports)


def _sighting(doubt: Reason | None, reason: Reason, *lines: int) -> Sighting:
    return Sighting(AMBIGUOUS, doubt, lines) if doubt else Sighting(TRUE, reason, lines)
