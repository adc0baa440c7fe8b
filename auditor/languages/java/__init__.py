"""Java: a file sees the classes of its package, and may name any other by its full path."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from auditor.languages.declarations import Declaration, Kind
from auditor.languages.java.vocabulary import INTERFACE_MEMBERS, KEYWORDS, UNIVERSAL_MEMBERS, standard_ancestors
from auditor.languages.shared.language import WalkedLanguage

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.shared.declarations import Declarations
    from auditor.languages.shared.modules import Modules
    from auditor.languages.shared.walker import Walker
    from auditor.languages.source import SourceFile

_IMPORT = re.compile(rb"^import +([\w.]+);", re.MULTILINE)
_OF_LOMBOK = re.compile(r"(?:get|set|is|with)[A-Z]\w*|builder|toBuilder|\w+Builder|canEqual|log")
_OF_VALUES = ("toString", "equals", "hashCode")
_TYPE = re.compile(rb"^(?:[a-z-]+ )*(?:class|@?interface|enum|record) +(\w+)", re.MULTILINE)
_MEMBER = re.compile(
    rb"^(?: {2}| {4}|\t)(?:public|protected|private|static) [^=(;{\n]*?(\w+)(?:\(| *[={;]| extends| implements)",
    re.MULTILINE,
)


class Java(WalkedLanguage):
    name = "java"
    title = "Java"
    suffixes = (".java",)
    keywords = KEYWORDS
    standard_modules = ("java", "javax")
    has_full_paths = has_open_packages = has_bare_members = loads_by_string = True
    has_aliases = has_defaults = has_structural_types = False
    computed_names = re.compile(r"\blombok\b")
    computed_imports = re.compile(r"\bimport [^;]*\*|\b(?:forName|loadClass|ServiceLoader)\b")
    has_implicit_uses = has_wrapping_decorators = False
    universal_bases = ("Object",)
    universal_members = UNIVERSAL_MEMBERS
    kind_bases = {Kind.EXCEPTION: "Throwable"}
    primitive_types = ("boolean", "byte", "char", "double", "float", "int", "long", "short", "void")
    marker_bases = ("Serializable", "Cloneable", "Closeable", "Comparable", "Iterable", "Record", "Enum")

    @property
    def walker(self) -> "type[Walker]":
        from auditor.languages.java.walker import JavaWalker

        return JavaWalker

    @property
    def declarations(self) -> "type[Declarations]":
        from auditor.languages.java.declarations import JavaDeclarations

        return JavaDeclarations

    def resolver(self, project: "Project") -> "Modules":
        from auditor.languages.java.packages import JavaPackages

        return JavaPackages(project, self)

    def builtin_homes(self, name: str) -> Iterable[str]:
        return ("java.lang",)

    def guess_definitions(self, data: bytes) -> Iterable[str]:
        """A file has one class as a rule, and is named after it, so its members are proposed instead."""
        types = _TYPE.findall(data)
        members = [b"%s.%s" % (types[0], name) for name in _MEMBER.findall(data) if name != types[0]] if types else []
        return [name.decode() for name in members or types]

    def guess_modules(self, data: bytes) -> Iterable[str]:
        return [name.decode() for name in _IMPORT.findall(data)]

    def outside_member(self, owner: str, name: str) -> bool | None:
        members = INTERFACE_MEMBERS.get(owner.rpartition(".")[2]) if standard_ancestors(owner) is not None else None
        return None if members is None else name in members

    def may_generate(self, file: "SourceFile", owner: Declaration, member: str) -> bool:
        """Lombok writes accessors and builders, and the compiler a record's `toString`, `equals` and `hashCode`."""
        has_lombok = file.find_word("lombok") >= 0
        if member in _OF_VALUES:
            return has_lombok or owner.parameters is not None
        return has_lombok and _OF_LOMBOK.fullmatch(member) is not None

    def outside_bases(self, name: str) -> Sequence[str] | None:
        return standard_ancestors(name)


LANGUAGES = (Java(),)
