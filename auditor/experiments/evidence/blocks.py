"""The blocks of evidence that show the audited commit. None of them says that anything is absent."""

from collections.abc import Iterator

from auditor.experiments.evidence.anchor import Anchor
from auditor.experiments.evidence.codebase import MOST_OCCURRENCES, Codebase, Excerpts
from auditor.experiments.evidence.excerpt import DEFINED, IMPORTED, WORDS, Excerpt, vocabulary_of
from auditor.experiments.evidence.nearness import Names, titled
from auditor.languages.suffixes import suffix_of
from auditor.relations.relation import Focus

FRAGMENT_LINES = 25
_LONGEST_LINE = 200
_MOST_PLACES = 3
_MOST_NEIGHBOURS = 12
_MOST_NAMES = 40
_MOST_LINKS = 8
_MOST_WORDS = 8


def bare_strings(code: Codebase, anchor: Anchor) -> str:
    """What a memory would keep beside the claim. Nothing is looked up."""
    places = Names(map(str, anchor.patterns)).around(anchor.value, _MOST_NEIGHBOURS)
    return "\n".join(filter(None, dict.fromkeys([*places, anchor.value])))


def neighbours(code: Codebase, anchor: Anchor) -> str:
    """The folder around the subject. Every claim gets it, so a file that is gone needs no notice of its own."""
    lines = []
    for pattern in anchor.patterns[:_MOST_PLACES]:
        folder, names = code.listing(pattern.base, suffix_of(pattern.path))
        own_name = pattern.path.removeprefix(folder).lstrip("/")
        if names:
            lines.append(names.listed(f"Files in {folder or '.'}/", own_name, _MOST_NEIGHBOURS))
    return "\n".join(dict.fromkeys(lines))


def fragment(code: Codebase, anchor: Anchor) -> str:
    subject = code.subject(anchor.patterns)
    if not subject.excerpts:
        return ""
    excerpt, centre, word = _locate(subject, anchor)
    lines = excerpt.file.lines
    count = len(lines) - (lines[-1] == "")
    first = max(1, min(centre - FRAGMENT_LINES // 2, count - FRAGMENT_LINES + 1))
    shown = [_clipped(line, word) for line in lines[first - 1 : min(count, first - 1 + FRAGMENT_LINES)]]
    place = f", lines {first}-{first + len(shown) - 1} of {count}" if shown else ""
    return "\n".join([f"{excerpt.file.path}{place}:", *shown]).rstrip()


def _locate(subject: Excerpts, anchor: Anchor) -> tuple[Excerpt, int, str]:
    """Where the value is, as code or else as text; failing that, where the nearest name is."""
    value, vocabulary = anchor.value, vocabulary_of(anchor.relation)
    nearest = subject.names(vocabulary).closest(value)
    if value and not (nearest and nearest.spells(value)):
        for excerpt in subject.excerpts:
            for line in excerpt.within(excerpt.file.word_lines(value)):
                return excerpt, line, value
    if nearest is None:
        vocabulary, nearest = WORDS, subject.names(WORDS).closest(value)
    if nearest is None:
        return subject.excerpts[0], 1, ""
    return *subject.sites(vocabulary)[nearest.name][0], nearest.tail


def _clipped(line: str, word: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    start = max(0, min(line.find(word) - _LONGEST_LINE // 2, len(line) - _LONGEST_LINE))
    end = start + _LONGEST_LINE
    return f"{'...' * (start > 0)}{line[start:end]}{'...' * (end < len(line))}"


def structure(code: Codebase, anchor: Anchor) -> str:
    subject, value = code.subject(anchor.patterns), anchor.value
    excerpts = subject.excerpts
    if not excerpts:
        return ""
    sections = [("Defines", subject.names(DEFINED), _MOST_NAMES), ("Imports", subject.names(IMPORTED), _MOST_NAMES)]
    relation = anchor.relation
    if relation and relation.caption:
        sections.append((relation.caption, subject.names(vocabulary_of(relation)), _MOST_NAMES))
        sections.append(("Declared elsewhere", Names(code.background(excerpts, relation)), _MOST_NAMES))
    if any(excerpt.file.is_analysed for excerpt in excerpts):
        sections += _links(code, subject, bool(relation and relation.spans_files and relation.focus is Focus.IMPORTS))
    heading = Names(excerpt.title for excerpt in excerpts).listed("Structure of", value, _MOST_PLACES)
    listed = [names.listed(title, value, most) for title, names, most in sections if names]
    return "\n".join([heading, *listed, *_occurrences(subject, value)])


def _links(code: Codebase, subject: Excerpts, transitive: bool) -> Iterator[tuple[str, Names, int]]:
    graph = code.graph
    if transitive:
        yield "Imports through other modules", subject.linked(graph.reached), _MOST_NAMES
    yield "Calls", subject.linked(graph.callees), _MOST_NAMES
    yield "Called by", subject.linked(graph.callers), _MOST_LINKS
    yield "Imported by", subject.linked(graph.importers), _MOST_LINKS


def _occurrences(subject: Excerpts, value: str) -> Iterator[str]:
    names, sites = subject.names(WORDS), subject.sites(WORDS)
    if shown := names.around(value, _MOST_WORDS):
        entries = [f"{word} ({_places(sites[word], len(subject.excerpts) > 1)})" for word in shown]
        yield f"{titled('Words and their lines', len(shown), len(names))} {', '.join(entries)}"


def _places(sites: list[tuple[Excerpt, int]], with_path: bool) -> str:
    places = [f"{excerpt.file.path}:{line}" if with_path else str(line) for excerpt, line in sites[:MOST_OCCURRENCES]]
    return ", ".join(places + ["..."] * (len(sites) > len(places)))
