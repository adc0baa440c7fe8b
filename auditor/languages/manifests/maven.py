"""`pom.xml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from auditor.core import limits
from auditor.languages.manifests.manifest import Dependency, Field, Included, Manifest, Need

_NEED_INSIDE = {"dependencyManagement": Need.PINNED, "profiles": Need.OPTIONAL, "build": Need.DEVELOPMENT}
_JAVA_RELEASE = ("java.version", "maven.compiler.release", "maven.compiler.source", "release", "source")


@dataclass
class _Element:
    tag: str
    line: int
    pieces: list[str] = field(default_factory=list)
    children: list["_Element"] = field(default_factory=list)

    def child(self, tag: str) -> "_Element | None":
        return next((each for each in self.children if each.tag == tag), None)

    def text(self, tag: str, default: str = "") -> str:
        child = self.child(tag)
        return "".join(child.pieces).strip() if child else default


def read_pom(text: str) -> Manifest:
    project = _parse(text)
    parent, listed = project.child("parent"), project.child("properties")
    properties = {each.tag: listed.text(each.tag) for each in listed.children} if listed else {}
    properties |= {
        f"project.{tag}": project.text(tag, parent.text(tag) if parent else "") for tag in ("groupId", "artifactId")
    }

    def filled(text: str) -> str:
        return re.sub(r"\$\{([^}]*)\}", lambda used: properties.get(used[1], used[0]), text)

    dependencies = []
    for element, need in _declared(project, Need.REQUIRED):
        group, artifact, version = (filled(element.text(tag)) for tag in ("groupId", "artifactId", "version"))
        if need == Need.REQUIRED and (element.text("scope") == "test" or element.text("optional") == "true"):
            need = Need.DEVELOPMENT if element.text("scope") == "test" else Need.OPTIONAL
        line = (element.child("artifactId") or element).line
        dependencies.append(Dependency(f"{group}:{artifact}", line, need, (artifact,), version, element.text("scope")))
    above = parent.text("relativePath", "..") if parent else ""
    included = [Included(above if above.endswith(".xml") else f"{above}/pom.xml", may_be_absent=True)] if above else []
    named = (("name", project.child("artifactId")), ("version", project.child("version")))
    fields = [Field(key, filled(project.text(each.tag)), each.line) for key, each in named if each]
    for each in _inside(project):
        release = filled("".join(each.pieces).strip()).removeprefix("1.")
        if each.tag in _JAVA_RELEASE and release.isdecimal():
            fields.append(Field("java", f">={release}", each.line))
        elif each.tag == "license":
            fields.append(Field("license", each.text("name"), (each.child("name") or each).line))
    is_complete = not any("${" in each.aliases[0] for each in dependencies)
    return Manifest(dependencies, included, is_complete, [each for each in fields if "${" not in each.value])


def _inside(element: _Element) -> Iterator[_Element]:
    """But for profiles, which hold only in some builds."""
    for child in element.children:
        yield from () if child.tag == "profiles" else (child, *_inside(child))


def _declared(element: _Element, need: Need) -> Iterator[tuple[_Element, Need]]:
    for child in element.children:
        if child.tag in ("dependency", "plugin"):
            yield child, need
        yield from _declared(child, _NEED_INSIDE.get(child.tag, need))


def _parse(text: str) -> _Element:
    """ElementTree keeps no lines."""
    parser, open_elements = expat.ParserCreate("utf-8"), [_Element("", 0)]

    def start(tag: str, _: object) -> None:
        if len(open_elements) > limits.NESTING:
            raise ValueError("it is nested too deeply")
        open_elements[-1].children.append(element := _Element(tag, parser.CurrentLineNumber))
        open_elements.append(element)

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares an XML entity")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    return open_elements[0].children[0]
