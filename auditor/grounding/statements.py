"""The sentences and notes of a document that may state a fact. Nothing here reads a repository."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.grounding.citations import IGNORE_MARK, markdown_parser
from auditor.grounding.commands import WORDS, is_shell
from auditor.relations.words import word_lists

_LINK = re.compile(r"!?\[([^\[\]]{0,200})\]\([^()\s]{0,500}\)")
_SENTENCE = re.compile(r"(?:`[^`]*+`|[^.!?\n]|\n(?![A-Z|])|[.!?](?![\s]|$)|(?<=\be\.g)\.|(?<=\bi\.e)\.)++[.!?]?")
_LABEL = re.compile(r"([\w /&.'-]{1,40}?)\s*(?::|\||\s[-–—])\s+(.+)")
_ASIDE = re.compile(r"\s\([^()]*+\)")
_VERSIONED = re.compile(
    r"(`?[A-Za-z@][\w./@-]*`?) (?:version )?(>=|≥)? ?v?(\d[\d.]*?)(?:\.x)?(\+| or (?:later|newer|higher|above))?\.?"
)
_PARTS = re.compile(r"\s*(?:[,;|·]|\s(?:and|with|\+|[-–—])\s)\s*")
_EXTRAS = re.compile(
    r"""\binstall\b[^#\n]{0,80}?\s["']?\.\[([\w, -]+)\]|\b(?:uv (?:sync|run))\b[^#\n]{0,80}?--extra[ =]([\w-]+)"""
)
_NAMES_ITS_SUBJECT = re.compile(r"`|(?:The|This) (?:`|project|repo)")
_LONGEST = 2000


class Said(NamedTuple):
    # As the document has it, and as a claim.
    written: str
    claim: str
    line: int
    # False where it may be about something else. It is then reported only if it once held of the project.
    is_about_the_project: bool = True


def find_statements(text: str) -> Iterator[Said]:
    """Quotations, examples, open tasks, instructions and wishes are left out."""
    tokens, headings, openings, quoted = markdown_parser().parse(text), dict[str, str](), list[str](), 0
    last = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        quoted += {"blockquote_open": 1, "blockquote_close": -1}.get(token.type, 0)
        if token.type.endswith("_list_open"):
            openings.append(last if last.endswith(":") or len(last.split()) < 4 else "")
        elif token.type.endswith("_list_close"):
            openings.pop()
        if not (token.map and token.content) or quoted:
            continue
        source, line = _plain(token.content), token.map[0] + 1
        if before and before.type == "heading_open":
            headings, last = {tag: each for tag, each in headings.items() if tag < before.tag}, ""
            headings[before.tag] = source
            continue
        topic = " ".join([*headings.values(), *openings, last if token.type != "inline" else ""])
        last = source[-200:].rpartition(". ")[2] if token.type == "inline" else ""
        if IGNORE_MARK in token.content or _has(topic, "unstated_topics") or source.startswith("[ ]"):
            continue
        if token.type == "inline":
            for found in _SENTENCE.finditer(source):
                sentence, below = found[0].strip(), source.count("\n", 0, found.end() - len(found[0].lstrip()))
                if len(sentence) <= _LONGEST:
                    yield from _of_sentence(" ".join(sentence.split()), topic, line + below, any(openings))
        elif token.type != "html_block" and is_shell(token.info.strip()) and not re.search(r"\bcd ", token.content):
            for number, command in enumerate(token.content.split("\n"), line + (token.type == "fence")):
                yield from _extras(command.partition("#")[0][:_LONGEST], number)


def _of_sentence(sentence: str, topic: str, line: int, is_introduced: bool) -> Iterator[Said]:
    labelled = _LABEL.fullmatch(sentence.strip("| "))
    label, body = labelled.groups() if labelled else ("", sentence)
    is_hedged = _has(re.sub(r"`[^`]*`| or (?:later|newer|higher|above)", "", body), "hedges")
    if is_hedged or sentence.endswith(("?", ":")) or _has(label, "unstated_topics") or "~~" in sentence:
        return
    yield from _extras(body, line)
    parts = _PARTS.split(_ASIDE.sub("", f"{label} {body}" if re.match(r"[\d>≥]|v\d", body) else body))
    notes = [note for part in parts if (note := _VERSIONED.fullmatch(part))]
    # Under the name of a part, or in a list of something else, a note need not be about the whole project.
    is_of_the_whole = not re.search(r"`|\w/", topic) and (_has(f"{topic} {label}", "stack_topics") or not is_introduced)
    # A version with no name may be the document's own.
    for note in (each for each in notes if each[1].lower() != "version"):
        is_lowest = bool(note[2] or note[4])
        is_meant = is_of_the_whole and (is_lowest or _has(f"{topic} {label}", "stack_topics"))
        yield Said(note[0].rstrip("."), f"{note[1]} {note[3]}{'+' * is_lowest}", line, is_meant)
    if len(notes) < len(parts):
        claim = re.sub(r" or (?:later|newer|higher|above)\b", "+", _ASIDE.sub("", body))
        is_meant = is_of_the_whole and (not label or _has(label, "stack_topics"))
        yield Said(body.rstrip("."), claim, line, is_meant or _NAMES_ITS_SUBJECT.match(claim) is not None)


def _extras(command: str, line: int) -> Iterator[Said]:
    for found in _EXTRAS.finditer(command):
        for name in re.findall(r"[\w-]+", found[1] or found[2]):
            yield Said(f"the extra {name}", f"The project has a `{name}` extra.", line)


def _plain(markdown: str) -> str:
    return re.sub(r"(`[^`]*`)|\*\*", lambda found: found[1] or "", _LINK.sub(r"\1", markdown))


def _has(text: str, listed: str) -> bool:
    words = re.findall(r"[a-z]+(?:[-'.][a-z]+)*", text.lower().replace("’", "'"))
    return not set(words).isdisjoint(word_lists(WORDS)[listed])
