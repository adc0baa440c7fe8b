"""Finds the paths, symbols and line ranges that a text cites. Nothing here reads a repository."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote

from auditor.files.text import split_lines
from auditor.grounding import commands, diagrams
from auditor.languages.suffixes import is_code, language_of, suffix_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Lines = tuple[int, int]


@dataclass(slots=True)
class Citation:
    """A path, a symbol, or a symbol in a path."""

    text: str
    # Where it stands in its text, and on which line from 1.
    start: int
    end: int
    line: int = 1
    # With forward slashes. For `path::Symbol`, both are set.
    path: str = ""
    symbol: str = ""
    # Where the path, as written, ends.
    path_end: int = 0
    lines: Lines | None = None
    # The path that the sentence places a symbol in.
    beside: "Citation | None" = None
    # The paragraph, list item or code block that it is in.
    block: int = 0
    is_link: bool = False
    # In backquotes or a gold field, as opposed to running text or a code block.
    is_marked: bool = False
    is_call: bool = False
    # A code block of the same text has its first word, so it may be an example's own name. For a path, the words
    # before it offer it as an example, or as a file to create.
    is_in_example: bool = False
    # In a command, where an earlier `cd` went, or else empty.
    entered: str | None = None
    # In a tree diagram. Its path then counts from the diagram's top.
    is_drawn: bool = False
    # False where the path is put together, as from `src/{a,b}.py`, and so cannot be replaced in the text.
    is_spelt_out: bool = True
    # The words beside it say that it is no longer there.
    is_said_gone: bool = False


IGNORE_MARK = "<!-- audit: ignore -->"

_TEXT_SUFFIXES = "md mdx mdc rst txt toml ini cfg conf lock xml csv tsv jsonl sql proto in mod sum bat gradle env"
_SEGMENT = r"(?:[\w@.*+-]|%20)++"
_RANGE = r"(?P<first>\d{1,9})(?!\d)(?:(?: ?[-–—] ?| to | through )L?(?P<last>\d{1,9})(?!\d))?"
_NAME = r"[^\W\d][\w$]*+(?:(?:\.|::|#)[^\W\d][\w$]*+)*+"
_PATH = re.compile(rf"(?<![\w@.*+/\\~$%>}}-])(?<!\w:)(?P<path>{_SEGMENT}(?:(?:/|\\\\?){_SEGMENT})*+[/\\]?)(?![<{{$(])")
_BRACES = re.compile(r"([\w@.*+-]+/[\w@.*+/-]*)\{([\w./-]*(?:, ?[\w./-]+)+)\}([\w.*/-]*)")
_COMMAND = re.compile(r"[^\s(]++ ++[^\s=/]")
_AFTER_PATH = re.compile(rf"(?::L?|#L){_RANGE}|(?:::?|#)(?P<symbol>{_NAME})")
_SYMBOL = re.compile(rf"(?:(?:async |def |class |func |fn |function |new )*|@|\.)(?P<name>{_NAME})(?P<call>\(.*\))?")
_URL = re.compile(r"\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.)[^\s`)>\]]*+|<!--(?:.{0,2000}?-->)", re.DOTALL)
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|//|#|$")
_LINES = re.compile(rf"\b[Ll]ines? {_RANGE}")
_NOUN = r"(?:(?:method|function|class|property|file|module|enum|fixture|test|hook|decorator|constant)\b)?"
_PLACED = r"(?:(?:is |are )?(?:defined|located|implemented|declared|found|starting) )?"
_MARKS = r"[`*\s(,]*+"
# What may stand between a citation and its lines, between lines and their file, and between a symbol and its file.
_THEN_LINES = re.compile(rf"{_MARKS}{_NOUN}{_MARKS}{_PLACED}(?:(?:at|on|in|around) )?")
_THEN_FILE = re.compile(r"\)? (?:in|of) (?:the )?(?:file )?[`*\[]*")
_THEN_ITS_FILE = re.compile(rf"{_MARKS}{_NOUN}{_MARKS}{_PLACED}(?:(?:in|at|from) (?:the file )?|(?<=\())[`\[]*")
# How a text says, after a citation or before it, that it has gone.
_GONE = re.compile(
    r"[`*\s]*+(?:~~|(?:[(:—–-] *+|(?:was|were|is|are|ha(?:s|ve) been) )(?:now )?(?:deleted|removed|retired)"
    r"(?=[).,;*]|\s*$| (?:in|on|by|and|since|with)\b)|no longer exists?\b)",
    re.IGNORECASE | re.MULTILINE,
)
# Git holds no empty folder, so one that is said to be empty is rightly missing.
_EMPTY = re.compile(
    r"[`*\s(.,:—–-]*+(?:(?:which|it|they|folders?|directory|directories|is|are|now|currently|still) )*+empty"
    r"(?=[).,;*]|\s*$| (?:for now|at present|until|since)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_THEN_GONE = re.compile(
    r"\b(?:formerly|previously|no longer|the (?:deleted|removed|former)|(?:moved|renamed) from)(?: in| at)? [`*]*+$",
    re.IGNORECASE,
)
_THEN_NEW = re.compile(r"\b(?:create|e\.g\.|such as|for example)\W(?:(?!\. ).)*$", re.IGNORECASE)
_LONGEST_GAP = 60
_LONGEST_NAME = 300


def find_citations(text: str) -> list[Citation]:
    """In the order of the text, which is Markdown or plain prose."""
    starts = [0, *accumulate(map(len, split_lines(text)))]
    found: list[Citation] = []
    in_examples: set[str] = set()
    for block, (token, first, last) in enumerate(_blocks(text, len(starts) - 1)):
        source = text[starts[first] : starts[last]]
        if token is not None and token.type != "inline":
            in_examples.update(re.findall(r"\w+", source))
        if IGNORE_MARK in source:
            continue
        for each in _in_block(token, source):
            each.start, each.end, each.path_end = (at + starts[first] for at in (each.start, each.end, each.path_end))
            each.line, each.block = bisect_right(starts, each.start), block
            found.append(each)
    for each in found:
        each.is_in_example |= each.symbol.partition(".")[0] in in_examples
    return found


def read_location(text: str, start: int = 0, end: int | None = None) -> Citation | None:
    """One entry of a gold field: `path`, `path::Symbol`, `path:10-20` or a symbol alone."""
    written = text[start:end].strip()
    start = text.find(written, start)
    path = re.split(r":|#", written, maxsplit=1)[0]
    if not path or len(written) > _LONGEST_NAME * 2:
        return None
    if not has_file_suffix(path) and (symbol := _SYMBOL.fullmatch(written)) and not path.isalpha():
        return Citation(written, start, start + len(written), symbol=symbol_name(symbol["name"]), is_marked=True)
    citation = Citation(path, start, start + len(path), path=_normal(path), path_end=start + len(path), is_marked=True)
    _read_suffix(citation, text, start + len(written))
    return citation


def symbol_name(text: str) -> str:
    """`Type::method` and `Class#method` as the outlines spell them."""
    return text.replace("::", ".").replace("#", ".")


@cache
def markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


def _blocks(text: str, line_count: int) -> Iterator[tuple["Token | None", int, int]]:
    """Each stretch of lines that can cite something. A link's definition has no token."""
    environment: dict[str, dict[str, dict[str, list[int]]]] = {}
    tokens = markdown_parser().parse(text, environment)
    blocks: list[tuple[Token | None, list[int]]] = [(each, each.map) for each in tokens if each.map and each.content]
    blocks += [(None, each["map"]) for each in environment.get("references", {}).values()]
    for token, (first, last) in sorted(blocks, key=lambda block: block[1]):
        yield token, first, min(last, line_count)


def _in_block(token: "Token | None", source: str) -> list[Citation]:
    plain = _URL.sub(lambda url: " " * len(url[0]), source)
    if token is not None and token.type != "inline":
        return _code_block(token, plain)
    found: list[Citation] = []
    done = 0
    for start, end, is_link in _marked_spans(token, source):
        found += _paths(plain, done, start)
        found += _link(source, start, end) if is_link else _code_span(plain, start, end)
        done = end
    found += _paths(plain, done, len(plain))
    _join_neighbours(found, plain)
    for each in found:
        before = _THEN_GONE.search(plain, max(0, each.start - _LONGEST_GAP), each.start)
        is_empty = each.path and not has_file_suffix(each.path) and _EMPTY.match(plain, each.end)
        each.is_said_gone = bool(before or is_empty or _GONE.match(plain, each.end))
        each.is_in_example = bool(each.path and _THEN_NEW.search(plain, max(0, each.start - _LONGEST_GAP), each.start))
    return found


def _code_block(token: "Token", text: str) -> list[Citation]:
    # In a program, a bare `config.json` or `a / b` is as likely an expression as a file.
    paths = [each for each in _paths(text, 0, len(text)) if "/" in each.path and has_file_suffix(each.path)]
    if nodes := diagrams.nodes(text):
        drawn = [
            Citation(path + "/" * (text[end - 1] == "/"), start, end, path=path, path_end=end, is_drawn=True)
            for start, end, path in nodes
        ]
        starts = {node.start for node in nodes}
        return sorted([*drawn, *(each for each in paths if each.start not in starts)], key=lambda each: each.start)
    is_shell = token.type != "html_block" and commands.is_shell(token.info.strip().partition(" ")[0])
    return _with_arguments(paths, text, 0, len(text)) if is_shell else paths


def _with_arguments(paths: list[Citation], text: str, start: int, end: int) -> list[Citation]:
    """A command also needs its folders and bare files, and does not need what it makes."""
    found = {each.start: each for each in paths}
    for first, last, folder, is_read in commands.arguments(text, start, end):
        written = text[first:last]
        is_path = "." not in written or "/" in written or has_file_suffix(written)
        if not is_read:
            found.pop(first, None)
        elif first in found or (is_path and any(map(str.isalpha, written)) and len(written) <= _LONGEST_NAME):
            found.setdefault(first, Citation(written, first, last, path=written, path_end=last)).entered = folder
    return sorted(found.values(), key=lambda each: each.start)


def _marked_spans(token: "Token | None", source: str) -> Iterator[tuple[int, int, bool]]:
    """The code spans and link targets. The parser keeps no offsets, so each is looked up after the one before."""
    if token is None:
        if target := re.search(r"\]:\s*<?([^\s>]+)", source):
            yield *target.span(1), True
        return
    at, targets = 0, []
    for child in token.children or ():
        if child.type in ("link_open", "image"):
            targets.append(str(child.attrs.get("href", child.attrs.get("src"))))
        if child.type == "code_inline":
            for opening in (child.markup, f"{child.markup} "):
                if (start := source.find(opening + child.content, at, at + 10_000)) >= 0:
                    start += len(opening)
                    yield start, start + len(child.content), False
                    at = start + len(child.content) + len(child.markup)
                    break
        elif child.type in ("link_close", "image") and targets:
            href = targets.pop()
            places = ((source.find(f"]({each}", at, at + 10_000), each) for each in (href, unquote(href)))
            start, written = next((place for place in places if place[0] >= 0), (-1, ""))
            if written:
                at = start + 2 + len(written)
                yield start + 2, at, True


def _link(source: str, start: int, end: int) -> list[Citation]:
    written = re.split(r"[#?]", source[start:end], maxsplit=1)[0]
    if _NOT_A_FILE.match(written):
        return []
    stop = start + len(written)
    citation = Citation(written, start, stop, path=unquote(written), path_end=stop, is_link=True, is_marked=True)
    if (suffix := _AFTER_PATH.match(source, stop, end)) and suffix["first"]:
        citation.lines = _range(suffix)
    return [citation]


def _code_span(text: str, start: int, end: int) -> list[Citation]:
    if end - start < _LONGEST_NAME and (braces := _BRACES.fullmatch(text, start, end)):
        spelt = (f"{braces[1]}{each.strip()}{braces[3]}" for each in braces[2].split(","))
        return [
            Citation(path, start, end, path=path, path_end=end, is_marked=True, is_spelt_out=False) for path in spelt
        ]
    paths = list(_paths(text, start, end, is_marked=True))
    if _COMMAND.match(text, start, end):
        paths = _with_arguments(paths, text, start, end)
    symbol = _SYMBOL.fullmatch(text, start, end) if end - start < _LONGEST_NAME else None
    if symbol is None or (paths and paths[0].start <= symbol.start("name")):
        return paths
    is_bare_call = symbol["call"] == "()"
    written = symbol["name"] + ("()" if is_bare_call else "")
    name = symbol_name(symbol["name"])
    return [Citation(written, start, end, symbol=name, is_marked=True, is_call=bool(symbol["call"])), *paths]


def _paths(text: str, start: int, end: int, is_marked: bool = False) -> Iterator[Citation]:
    at = start
    while found := _PATH.search(text, at, end):
        at = found.end()
        written = found["path"].rstrip(".") if is_marked else found["path"].strip("*").rstrip(".*-")
        path, is_whole = _normal(written), is_marked and found.span() == (start, end)
        is_folder = written.endswith(("/", "\\")) and (is_marked or path.count("/") > 1)
        if len(path) > _LONGEST_NAME or not any(map(str.isalpha, path)) or path.startswith("@"):
            continue
        if has_file_suffix(path) or is_folder or (is_whole and "/" in written):
            first = found.start() + found["path"].find(written)
            last = first + len(written)
            citation = Citation(written, first, last, path=path, path_end=last, is_marked=is_marked)
            _read_suffix(citation, text, end)
            at = max(at, citation.end)
            yield citation


def _read_suffix(citation: Citation, text: str, end: int) -> None:
    """The `:10-20` or `::Symbol` after a path."""
    suffix = _AFTER_PATH.match(text, citation.end, end)
    if suffix and suffix["first"]:
        citation.lines, citation.end = _range(suffix), suffix.end()
    elif suffix and is_code(citation.path):
        citation.symbol, citation.end = symbol_name(suffix["symbol"]), suffix.end()
        citation.text = text[citation.start : citation.end]
        if (lines := _AFTER_PATH.match(text, citation.end, end)) and lines["first"]:
            citation.lines, citation.end = _range(lines), lines.end()


def _join_neighbours(found: list[Citation], text: str) -> None:
    """Give "lines 10-20" to the citation that the sentence ties it to, and a symbol to the file named with it."""
    ends = [each.end for each in found]
    for lines in _LINES.finditer(text):
        position = bisect_right(ends, lines.start())
        before, after = found[position - 1] if position else None, found[position] if position < len(found) else None
        if before and not _is_joined(_THEN_LINES, text, before.end, lines.start()):
            before = None
        if after and after.path and _is_joined(_THEN_FILE, text, lines.end(), after.start):
            after.lines = after.lines or _range(lines)
            if before and not before.path:
                before.beside = after
        elif before:
            before.lines = before.lines or _range(lines)
    for symbol, path in pairwise(found):
        if (
            not symbol.path
            and not symbol.lines
            and path.path
            and _is_joined(_THEN_ITS_FILE, text, symbol.end, path.start)
        ):
            symbol.beside = path


def _is_joined(joint: re.Pattern[str], text: str, start: int, end: int) -> bool:
    return 0 <= end - start <= _LONGEST_GAP and joint.fullmatch(text, start, end) is not None


def _range(found: re.Match[str]) -> Lines:
    first = int(found["first"])
    return first, max(first, int(found["last"] or first))


def _normal(written: str) -> str:
    return re.sub(r"\\+", "/", written)


def has_file_suffix(path: str) -> bool:
    return is_code(path) or language_of(path) is not None or suffix_of(path)[1:] in _TEXT_SUFFIXES.split()
