"""Subjects that are named as people name them: a module, a package, a symbol, or the end of a path."""

import posixpath
from collections.abc import Collection, Iterable, Iterator

from auditor.languages.project import Project
from auditor.languages.registry import all_languages
from auditor.languages.suffixes import is_code
from auditor.subjects.patterns import Pattern, SubjectMap, written_patterns


def subject_patterns(subject: str | None, subjects: SubjectMap) -> tuple[Pattern, ...]:
    """`app.db` may be a file's name, or a module's."""
    patterns = written_patterns(subject, subjects)
    if subject is None or subject in subjects:
        return patterns
    paths = (path for language in all_languages().values() for path in language.module_paths(patterns[0].path))
    return (*patterns, *(patterns[0]._replace(path=path) for path in paths))


def ending_in(short: str, paths: Iterable[str]) -> list[str]:
    """The files, and the folders above them, whose paths end with a shorter one."""
    found: dict[str, None] = {}
    for path in [each for each in paths if short in each]:
        at = f"{path}/".find(f"/{short}/")
        if at >= 0:
            found[path[: at + len(short) + 1]] = None
    return sorted(found)


def meanings(project: Project, written: Pattern, kinds: Collection[str]) -> list[Pattern]:
    """What a subject that is no path of the tree may stand for.

    `kinds` says what it may be: module, class, function or variable.
    """
    short, symbol = written
    places = ending_in(short, (entry.path for entry in project.entries))
    name = short.removesuffix("()").replace("#", ".")
    if is_code(short) or (places and not short.isidentifier()):
        return [Pattern(path, symbol) for path in places]
    # `shop.Cart.total` and `Cart::total` name a symbol, and `shop.cart::Cart` a module too.
    definitions = project.symbols.every(f"{name}.{symbol}" if symbol else name) if "/" not in name else []
    found = [Pattern(each.path, each.definition.name) for each in definitions if each.definition.kind in kinds]
    if ("module" in kinds or symbol) and not (symbol and found):
        found += [Pattern(path, symbol) for path in _modules(project, name, places)]
    return list(dict.fromkeys(found))


def _modules(project: Project, name: str, folders: list[str]) -> Iterator[str]:
    """What code imports by the name, or else any module or folder of code whose path ends with it."""
    imported = [place.path for resolver in project.resolvers for place in resolver.places_of(name, "")]
    if imported:
        yield from imported
        return
    short, code = name.replace(".", "/"), [entry.path for entry in project.code]
    yield from (path for path in code if f"/{posixpath.splitext(path)[0]}".endswith(f"/{short}"))
    yield from ending_in(short, code) or folders
