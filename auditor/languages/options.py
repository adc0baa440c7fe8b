"""Defaults that no signature holds: those of command-line options, and of an object or a struct of options."""

import re
from collections.abc import Iterator

from auditor.languages.declarations import Written
from auditor.languages.source import SourceFile
from auditor.languages.trees import Node, line_of, parse

_OPTION = re.compile(r"(?i)(?:\A|[._])(?:option|argument)\Z")
_GO_FLAG = re.compile(r"(?i:flags?(?:\(\))?|fs)\.(?:Bool|String|U?[iI]nt(?:64)?|Float64|Duration)(Var)?(P)?\Z")
_CLAP = re.compile(r"""Arg::new\("([\w-]+)"\)(?:(?!Arg::new).)*?\.default_value\(("[^"]*")\)""", re.DOTALL)
_MAKES_DEFAULTS = re.compile(r"(?i)default|\Anew")


def defaults_in(file: SourceFile) -> Iterator[tuple[str, Written]]:
    """Each with the name of its option."""
    language = file.analyser.name
    reader = {"python": _in_python, "go": _in_go, "rust": _in_rust, "java": None}.get(language, _in_script)
    for name, node in reader(parse(file.text, language)) if reader else ():
        yield name.strip("'\"-"), Written(node.text(), line_of(node))
    for found in _CLAP.finditer(file.text) if language == "rust" else ():
        yield found[1], Written(found[2], file.text.count("\n", 0, found.start(2)) + 1)


def _parts(node: Node) -> list[Node]:
    return [each for each in node.children() if each.is_named() and each.kind() != "comment"]


def _in_python(root: Node) -> Iterator[tuple[str, Node]]:
    """As click and argparse take them, or in a table such as `DEFAULTS`."""
    for pair in root.find_all(kind="pair"):
        target = pair.parent().parent().field("left")
        if target is not None and "default" in target.text().lower():
            yield pair.field("key").text(), pair.field("value")
    for call in (each for each in root.find_all(kind="call") if _OPTION.search(each.field("function").text())):
        given = _parts(call.field("arguments"))
        keywords = {
            each.field("name").text(): each.field("value") for each in given if each.kind() == "keyword_argument"
        }
        if "default" in keywords:
            yield from ((each.text(), keywords["default"]) for each in given if each.kind() == "string")


def _in_script(root: Node) -> Iterator[tuple[str, Node]]:
    """`{size: 2, ...options}`, `defaults = {size: 2}`, `const {size = 2} = options` and `options.size ?? 2`."""
    for pair in root.find_all(kind="pair"):
        holder = pair.parent()
        is_overridden = any(each.kind() == "spread_element" for each in pair.next_all())
        name = holder.parent().field("name")
        if is_overridden or (name is not None and "default" in name.text().lower()):
            yield pair.field("key").text(), pair.field("value")
    for each in root.find_all(kind="object_assignment_pattern"):
        yield each.field("left").text(), each.field("right")
    for each in root.find_all(kind="binary_expression"):
        left = re.fullmatch(r"\w*(?i:opt(?:ion)?s|config|settings)\??\.(\w+)", each.field("left").text())
        is_kept = each.parent().kind() in ("variable_declarator", "assignment_expression", "pair")
        if left and is_kept and each.field("operator").text() in ("??", "||"):
            yield left[1], each.field("right")


def _in_go(root: Node) -> Iterator[tuple[str, Node]]:
    for call in root.find_all(kind="call_expression"):
        if flag := _GO_FLAG.search(call.field("function").text()):
            given = _parts(call.field("arguments"))[bool(flag[1]) :]
            yield from ((given[0].text(), each) for each in given[1 + bool(flag[2]) :][:1])
    for pair in _in_makers(root, "function_declaration", "keyed_element"):
        yield _parts(pair)[0].text(), _parts(pair)[-1]


def _in_rust(root: Node) -> Iterator[tuple[str, Node]]:
    """`#[arg(default_value = "80")] port: u16`, too."""
    for key in root.find_all(kind="identifier", regex="^default_value(_t)?$"):
        attribute = next((each for each in key.ancestors() if each.kind() == "attribute_item"), None)
        field = attribute and next((each for each in attribute.next_all() if each.kind() == "field_declaration"), None)
        given = key.next_all()[1:3]
        if field and len(given) == 2 and given[1].text() in (",", ")"):
            yield field.field("name").text(), given[0]
    for pair in _in_makers(root, "function_item", "field_initializer"):
        yield pair.field("field").text(), pair.field("value")


def _in_makers(root: Node, function: str, pair: str) -> Iterator[Node]:
    """The fields that a function such as `default` or `NewClient` sets."""
    makers = (each for each in root.find_all(kind=function) if _MAKES_DEFAULTS.search(each.field("name").text()))
    return (each for maker in makers for each in maker.find_all(kind=pair))
