"""Replaces values in YAML text, and leaves comments and every other character alone."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from auditor.core.errors import AuditError
from auditor.datasets.formats.json_edit import taken_out
from auditor.files.strict_yaml import parse_yaml
from auditor.files.text import Decoded, Splice

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TEXT, _NULL, _BOOLEAN = (f"tag:yaml.org,2002:{name}" for name in ("str", "null", "bool"))
# Numbers and truth values to some reader of YAML 1.1 or 1.2, though not to PyYAML.
_TYPED_ELSEWHERE = re.compile(r"[yYnN]|[-+]?\.?[0-9][0-9_.]*(?:[eE][-+]?[0-9]+)?|0o[0-7]+")
_REST_OF_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")


class YamlEditor:
    def __init__(self, source: Decoded) -> None:
        self._text, self._is_unicode = source.text, source.encoding.startswith("utf")
        self._root: Any = next(yaml.compose_all(source.text, _LOADER))
        # The types that PyYAML gives the values under each key.
        self._tags: dict[str, set[str]] = {}
        self._note_tags(self._root, "", set())

    def splices(self, old: Any, new: Any) -> Iterator[Splice]:
        """Raises KeyError for a value that a merge supplies."""
        return self._differences(self._root, None, old, new, False)

    def _differences(self, node: Any, key: Any, old: Any, new: Any, in_flow: bool) -> Iterator[Splice]:
        if old is new or (type(old) is type(new) and old == new):
            return
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
            members = {name.value: (value, name) for name, value in node.value}
            for name in (name for name in old if old[name] is not new[name]):
                yield from self._differences(*members[name], old[name], new[name], bool(node.flow_style))
        elif isinstance(old, list) and isinstance(new, list) and len(old) >= len(new) > 0:
            gone = taken_out(old, new)
            yield from self._removals(node, gone)
            for at, value in zip((at for at in range(len(old)) if at not in gone), new, strict=True):
                yield from self._differences(node.value[at], None, old[at], value, bool(node.flow_style))
        elif isinstance(node, yaml.ScalarNode) or node.flow_style or key is None:
            start, end = node.start_mark.index, self._end(node)
            written = self._written(new, self._text[start:end], self._tags.get(key and key.value), in_flow)
            yield start, end, written if start < end else f" {written}"
        else:
            yield key.end_mark.index, self._end(node), f": {self._as_json(new)}"

    def _removals(self, node: Any, gone: set[int]) -> Iterator[Splice]:
        items = node.value
        if node.flow_style:
            last = max(set(range(len(items))) - gone)
            yield from ((items[at].start_mark.index, items[at + 1].start_mark.index, "") for at in gone if at < last)
            yield self._end(items[last]), self._end(items[-1]), ""
            return
        for item in (items[at] for at in gone):
            dash = self._text.rfind("-", 0, item.start_mark.index)
            line = _REST_OF_LINE.match(self._text, self._end(item))
            yield len(self._text[:dash].rstrip(" ")), line.end() if line else len(self._text), ""

    def _end(self, node: Any) -> int:
        """A block's own end lies past the comments that follow it."""
        while not (isinstance(node, yaml.ScalarNode) or node.flow_style):
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        start: int = node.start_mark.index
        return start + len(self._text[start : node.end_mark.index].rstrip())

    def _written(self, value: Any, old: str, tags: set[str] | None, in_flow: bool) -> str:
        """A value in the quotes, or the letter case, of the one that it replaces."""
        new = self._as_json(value)
        if isinstance(value, bool) and old.isalpha():
            return new.upper() if old.isupper() else new.title() if old.istitle() else new
        if not isinstance(value, str) or old.startswith('"') or not self._needs_no_escape(value):
            return new
        if old.startswith("'"):
            return "'" + value.replace("'", "''") + "'"
        return value if _may_be_plain(value, tags or set(), in_flow) else new

    def _needs_no_escape(self, text: str) -> bool:
        return text.isprintable() and (self._is_unicode or text.isascii())

    def _as_json(self, value: Any) -> str:
        signs = json.dumps(value, ensure_ascii=False)
        return "".join(sign if self._needs_no_escape(sign) else _escape(ord(sign)) for sign in signs)

    def _note_tags(self, node: Any, key: str, seen: set[int]) -> None:
        if isinstance(node, yaml.ScalarNode):
            self._tags.setdefault(key, set()).add(node.tag)
        elif id(node) not in seen:
            seen.add(id(node))
            for each in node.value:
                name, value = (each[0].value, each[1]) if isinstance(node, yaml.MappingNode) else (key, each)
                self._note_tags(value, name, seen)


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _may_be_plain(text: str, neighbours: set[str], in_flow: bool) -> bool:
    """Whether every reader takes it for that text. `no` may stay a truth value among others such as `yes`."""
    document = f"[{text}]" if in_flow else f"- {text}"
    try:
        if parse_yaml(document, "").value != [text]:
            return False
    except AuditError:
        return False
    tag = next(yaml.compose_all(document, _LOADER)).value[0].tag
    if tag == _TEXT:
        return not _TYPED_ELSEWHERE.fullmatch(text)
    return tag == _BOOLEAN and neighbours - {_NULL} == {_BOOLEAN}
