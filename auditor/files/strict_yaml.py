"""YAML read as typed: no duplicate keys, no tags, `on` and `007` stay text, and every value knows its place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.files.foreign import refuse_foreign_text
from auditor.files.text import line_at, read_text, split_lines

Location = tuple[str | int, ...]

_CONSTANTS = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", ""), None),
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]{1,17}\.[0-9]+")
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# A line that YAML cannot read, and the likely cause.
_CAUSES = {
    r"^ *\t": "indent with spaces, not tabs",
    r"^\s*\xa0|[:-]\xa0": "replace the no-break space with a plain one",
    r"^<<<<<<<": "a merge conflict is unresolved",
    r"(:|^\s*-) +([`@%]|\*\W)": "put quotes around a value that starts with `, @, % or *",
    r'"[^"]*\\': "inside double quotes a backslash starts an escape, so use single quotes",
    r": [^'\"{\[]*: ": "put quotes around a value that holds ': '",
}


class YamlPosition(NamedTuple):
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class YamlDocument:
    name: str
    value: Any
    places: dict[Location, YamlPosition]

    def line(self, location: Sequence[str | int]) -> int:
        """The line of a value, or of its nearest enclosing one."""
        prefixes = (tuple(location[:size]) for size in range(len(location), -1, -1))
        return next((self.places[prefix].line for prefix in prefixes if prefix in self.places), 1)

    def error(self, location: Sequence[str | int], message: str) -> AuditError:
        return AuditError(f"{self.name}:{self.line(location)}: {message}")


def read_yaml(path: Path, encoding: str | None = None) -> YamlDocument:
    return parse_yaml(read_text(path, encoding, limits.YAML_FILE_BYTES).text, str(path))


def parse_yaml(text: str, name: str) -> YamlDocument:
    refuse_foreign_text(text, name)
    try:
        return _Builder(yaml.parse(text, Loader=_PARSER), name).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, name) from None
    except (yaml.YAMLError, UnicodeError) as error:
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = line_at(text, control.start() if control else 0)
        raise AuditError(f"{name}:{line}: invalid YAML: {str(error).splitlines()[0]}") from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> AuditError:
    """The parser may notice a mistake a line late, so the line before is a suspect too."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = f"invalid YAML: {error.problem} {error.context or ''}".rstrip()
    if "nesting depth" in problem:  # libyaml reads ahead, and may reach its own limit first.
        return AuditError(f"{name}:{line}: nested deeper than the limit of {limits.NESTING} levels")
    lines = split_lines(text)
    for suspect in range(min(line, len(lines)), max(line - 2, 0), -1):
        for pattern, cause in _CAUSES.items():
            if re.search(pattern, lines[suspect - 1][:1000]):
                return AuditError(f"{name}:{suspect}: {problem}; {cause}")
    began = error.context_mark.line + 1 if error.context_mark else line
    return AuditError(f"{name}:{line}: {problem}" + (f" that starts on line {began}" if began != line else ""))


def dump_yaml(value: Any, unicode: bool = True) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=unicode, width=120)


def _plain_scalar(text: str) -> Any:
    """A number only when writing it back gives the same characters, so ids and commits survive."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and repr(float(text)) == text:
        return float(text)
    return text


class _Builder:
    """Builds values straight from parser events, so that the limits apply before anything is expanded."""

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events = events
        self._name = name
        self._places: dict[Location, YamlPosition] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._nodes = 0
        self._aliased_nodes = 0
        self._deepest = 0

    def document(self) -> YamlDocument:
        values: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if values and isinstance(event, yaml.ScalarEvent) and not event.value:
                    continue  # A closing `---`.
                if values:
                    raise self._error(event, "a second YAML document starts here; keep one per file")
                values.append(self._value(event, (), event))
        return YamlDocument(self._name, values[0] if values else None, self._places)

    def _value(self, event: Any, location: Location, key: Any) -> Any:
        self._places[location] = YamlPosition(key.start_mark.line + 1, event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, len(location))
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self._error(event, f"YAML tags such as '{event.tag}' are not supported")
        nodes_before, deepest_before = self._nodes, self._deepest
        self._deepest = 0
        self._reach(event, len(location))
        self._nodes += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            # Long text costs as much to repeat as many nodes do.
            self._nodes += len(event.value) // 100
            value = event.value if event.style or event.tag else _plain_scalar(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*location, index), item) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(location)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._nodes - nodes_before, self._deepest - len(location))
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, location: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "a key must be plain text; quote a value that starts with { or [")
            if key.value in own:
                raise self._error(key, f"the key '{key.value}' appears twice")
            value = self._value(next(self._events), (*location, key.value), key)
            if key.value != "<<" or key.style:
                own[key.value] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self._error(key, "'<<' takes a mapping or a list of mappings")
                merged = source | merged
        return merged | own

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"'*{event.anchor}' names no finished anchor; quote a value that starts with *")
        value, nodes, height = self._anchors[event.anchor]
        self._reach(event, depth + height)
        self._nodes += nodes
        self._aliased_nodes += nodes
        if self._aliased_nodes > limits.YAML_ALIAS_NODES:
            raise self._error(event, f"aliases expand past the limit of {limits.YAML_ALIAS_NODES:,} values")
        return value

    def _reach(self, event: Any, depth: int) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            raise self._error(event, f"nested deeper than the limit of {limits.NESTING} levels")

    def _error(self, event: Any, message: str) -> AuditError:
        return AuditError(f"{self._name}:{event.start_mark.line + 1}: {message}")
