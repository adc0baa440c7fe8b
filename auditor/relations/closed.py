"""Whether a list that lacks a name is the whole list. Each test here must pass; whatever is in doubt leaves it open."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from auditor.languages.declarations import Kind
from auditor.languages.mentions import SyntaxRole
from auditor.languages.packages import package_key
from auditor.languages.project import Project, Symbol
from auditor.languages.search import WHOLE_FILE, Span, within
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.languages.symbols import Defined
from auditor.relations.relation import Question, Site
from auditor.subjects.patterns import Pattern

_WORD = re.compile(r"\w+")
# A getter's prefix, as in `getName` for the property `name`.
_ACCESSOR = re.compile(r"\A(?:get|set|is)(?=[A-Z_])")
# Decorators that add no member but special methods, which the check itself allows for.
_HARMLESS = ("dataclass", "final")
# What a build makes from a source of the same name.
_COMPILED = (".js", ".mjs", ".cjs", ".css", ".html", ".class", ".c")
_GENERATED = re.compile(r"\.pb\.|_pb2|[._/]gen[._/]|generated")
_FILE_NAME = re.compile(r"[^/]\.[A-Za-z]\w{0,7}\Z")


def files_read_whole(site: Site, question: Question) -> list[tuple[SourceFile, str | None]]:
    """The subject's code, each file with the symbol that it is narrowed to. Empty unless all of it was understood."""
    scope, project = site.scope(question.subject), site.project
    code = [(project.file(entry), symbol) for entry, symbol in scope.members if is_code(entry.path)]
    is_read = not scope.gaps and all(file.is_analysed and not project.index(file.code).damage for file, _ in code)
    return code if is_read else []


def loose_spellings(file: SourceFile, word: str, spans: Iterable[Span] = WHOLE_FILE) -> set[str]:
    """The words of some lines that people would take for this one: in any case, with any underscores, or its getter."""
    text = "\n".join(line for first, last in spans for line in file.lines[first - 1 : last])
    words = set(_WORD.findall(text))
    return {each for each in words if _plain(word) in (_plain(each), _plain(_ACCESSOR.sub("", each)))}


def _plain(word: str) -> str:
    return word.replace("_", "").lower()


def stands_in_code(file: SourceFile, word: str, spans: tuple[Span, ...] = WHOLE_FILE) -> bool:
    return any(each.role is SyntaxRole.CODE and within(each.line, spans) for each in file.mentions(word))


def is_quoted_in(file: SourceFile, text: str) -> bool:
    """Whether a string starts or ends with it, as one that names it does."""
    return re.search(rf"""['"]{re.escape(text)}\b|\b{re.escape(text)}['"]""", file.text) is not None


def computes_names(file: SourceFile, of_members: bool = True) -> bool:
    return any(of_members or not each.lastgroup for each in file.analyser.computed_names.finditer(file.text))


def family(project: Project, owner: Defined) -> list[Defined]:
    """A class, and those of its ancestors that lie in the repository."""
    symbols = project.symbols
    return [owner, *(it for each in symbols.ancestors(owner) for it in symbols.definitions(each.symbol))]


def is_closed_class(project: Project, owner: Defined, may_be_marked: bool = False) -> bool:
    """Whether its source, and its ancestors', is all there is to it: nothing decorates it, is given it or edits it."""
    for each in family(project, owner):
        file, name = project.file_at(each.path).code, each.definition.name.rpartition(".")[2]
        declaration = project.symbols.declaration(each)
        is_decorated = not may_be_marked and any(not it.text.endswith(_HARMLESS) for it in declaration.decorators or ())
        if each.definition.kind != "class" or declaration.bases is None or declaration.values or is_decorated:
            return False
        if Kind.ENUM in declaration.doubtful_kinds:  # Its values are constants that stand elsewhere.
            return False
        apart = map(project.file, project.resolver(file.analyser).member_files(file, each.definition.name))
        if any(map(computes_names, (file, *apart))) or any(_handed_over(project, name)):
            return False
    return True


def _handed_over(project: Project, name: str) -> Iterator[bool]:
    """As by `setattr(Cart, …)`, by `Sized.register(Cart)` at the top of a file, or to code that computes names."""
    passing = re.compile(rf"(\w+)(?:\(|! ?[({{] ?)(?:[^'\"`]*, ?)?[\w.]*\b{re.escape(name)} ?[,)}}]")
    for file in project.symbols.files_with(name):
        for text in (file.lines[line - 1] for line in file.word_lines(name)):
            yield bool(file.analyser.computed_names.search(text))
            for call in passing.finditer(text):
                yield call[1] == "register" or re.fullmatch(r"[\w.:]*", text[: call.start()]) is not None
                yield any(computes_names(project.file_at(each.path)) for each in _functions(project, call[1]))


def _functions(project: Project, name: str) -> Iterator[Defined]:
    return (each for each in project.symbols.every(name) if each.definition.kind == "function")


def is_set_from_outside(project: Project, owner: Defined, word: str) -> bool:
    """Whether a base outside the repository, or code that knows the class, may give its objects the attribute."""
    markers = project.file_at(owner.path).analyser.marker_bases
    outside = (each.symbol.name for each in project.symbols.ancestors(owner) if not each.symbol.path)
    setting, name = re.compile(rf"\.{re.escape(word)}\s*=(?!=)"), owner.definition.name.rpartition(".")[2]
    files = (each for each in project.symbols.files_with(word) if each.find_word(name) >= 0)
    return not all(each.endswith(markers) for each in outside) or any(setting.search(each.text) for each in files)


def is_given_to_all(project: Project, file: SourceFile, word: str) -> bool:
    """Whether every type may have the member: from the language, or from a trait that is implemented for any."""
    symbols = project.symbols
    owners = (
        it for each in symbols.every(word) for it in symbols.in_file(each.path, each.symbol.name.rpartition(".")[0])
    )
    is_of_a_trait = any(Kind.TRAIT in symbols.declaration(each).kinds for each in owners)
    return is_of_a_trait or word.startswith("__") or word in file.analyser.universal_members


def may_be_derived(project: Project, file: SourceFile, word: str) -> bool:
    """Whether it is named after a decorated class, as the `CartBuilder` that is made for `Cart` is."""
    classes = (each for each in project.index(file).outer_definitions if each.kind == "class" and each.name in word)
    return any(not is_closed_class(project, Defined(file.path, each)) for each in classes)


def may_have_member(project: Project, file: SourceFile, word: str) -> bool:
    """Whether one of a file's classes, or an object that it makes, may have the member from elsewhere."""
    for definition in project.index(file).outer_definitions:
        if definition.kind == "variable" and "." not in definition.name:
            if not all(file.analyser.constant(each.text) for each in file.declaration(definition).values or ()):
                return True
        elif definition.kind == "class":
            found, unread = project.symbols.member(Symbol(file.path, definition.name), word)
            if found or unread or not is_closed_class(project, Defined(file.path, definition)):
                return True
    return False


def is_missing_path(project: Project, pattern: Pattern) -> bool:
    """Whether it is surely meant as a path, of a file that no build makes and that has no near namesake."""
    path = pattern.path.replace("**/", "")
    folder, name = posixpath.split(path)
    is_a_path = _FILE_NAME.search(name) or (folder and project.snapshot.holds(folder))
    if pattern.symbol or not is_a_path or _GENERATED.search(path):
        return False
    stem = package_key(posixpath.splitext(name)[0])
    for entry in project.entries:
        if f"/{entry.path.lower()}/".count(f"/{path.lower()}/") or entry.path.lower().startswith(f"{path.lower()}."):
            return False
        if stem and package_key(posixpath.basename(entry.path)) == stem:
            return False
        if name.endswith(_COMPILED) and f"/{entry.path}".count(f"/{posixpath.splitext(path)[0]}."):
            return False
    return not _is_ignored(project, path)


def _is_ignored(project: Project, path: str) -> bool:
    from pathspec import GitIgnoreSpec

    lists: Sequence[str] = [each.path for each in project.entries if posixpath.basename(each.path) == ".gitignore"]
    for each in lists:
        inside = path.removeprefix(each.removesuffix(".gitignore"))
        ignored = GitIgnoreSpec.from_lines(project.file_at(each).lines)
        if ignored.match_file(inside) or ignored.match_file(f"{inside}/"):
            return True
    return False
