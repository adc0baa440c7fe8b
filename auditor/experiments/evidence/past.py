"""The blocks of evidence about time. They reach back from the audited commit, never forward."""

from itertools import groupby, islice

from auditor.core.errors import abridge
from auditor.experiments.evidence.anchor import Anchor
from auditor.experiments.evidence.codebase import Codebase
from auditor.experiments.evidence.excerpt import DEFINED, IMPORTED, Excerpt, Vocabulary, vocabulary_of
from auditor.experiments.evidence.nearness import Names
from auditor.subjects.history import Change

_MOST_NAMES = 40
_MOST_PLACES = 3
_MOST_COMMITS = 5
_MOST_CHANGED = 8
_LONGEST_MESSAGE = 100


def names_now(code: Codebase, anchor: Anchor) -> str:
    vocabulary = vocabulary_of(anchor.relation)
    names = code.subject(anchor.patterns).names(vocabulary)
    return names.listed(f"{_heading(vocabulary, anchor)} at the current commit", anchor.value, _MOST_NAMES)


def names_ever(code: Codebase, anchor: Anchor) -> str:
    """Names that are still there are listed too, so that the list does not point at what was removed."""
    vocabulary = vocabulary_of(anchor.relation)
    names = code.names_ever(anchor.patterns, vocabulary)
    lines = [names.listed(f"{_heading(vocabulary, anchor)} at any commit so far", anchor.value, _MOST_NAMES)]
    if anchor.relation and anchor.relation.is_about_a_path:
        paths = Names(path for pattern in anchor.patterns for path in code.paths_ever(pattern.base.rpartition("/")[0]))
        lines.append(paths.listed("Files at any commit so far", anchor.value, _MOST_CHANGED))
    return "\n".join(lines)


def provenance(code: Codebase, anchor: Anchor) -> str:
    """The latest commits to the subject, whether or not they touch the value."""
    lines = []
    by_commit = groupby(code.changes(anchor.patterns), key=lambda change: change.commit)
    for commit_id, changes in islice(by_commit, _MOST_COMMITS):
        commit = code.commit(commit_id)
        lines.append(f"{commit.date[:10]} {commit.id[:7]} {commit.subject[:_LONGEST_MESSAGE]}")
        lines += _difference(code, anchor, list(changes))
    return "\n".join(["Latest commits:", *lines]) if lines else ""


def _difference(code: Codebase, anchor: Anchor, changes: list[Change]) -> list[str]:
    before: set[str] = set()
    after: set[str] = set()
    for change in changes:
        after |= _symbols(code.version(change.commit, change.new, anchor.patterns), anchor)
        for entry in change.old:
            before |= _symbols(code.version(change.commit, entry, anchor.patterns), anchor)
    sides = {"  added": after - before, "  removed": before - after}
    return [Names(names).listed(title, anchor.value, _MOST_CHANGED) for title, names in sides.items() if names]


def _symbols(excerpts: list[Excerpt], anchor: Anchor) -> set[str]:
    vocabularies = [("", DEFINED), ("import ", IMPORTED)]
    if anchor.relation and anchor.relation.caption:
        vocabularies.append((f"{anchor.relation.caption.lower()} ", vocabulary_of(anchor.relation)))
    return {
        prefix + name
        for excerpt in excerpts
        for prefix, vocabulary in vocabularies
        for name, _ in vocabulary.sites(excerpt)
    }


def _heading(vocabulary: Vocabulary, anchor: Anchor) -> str:
    return f"{vocabulary.title} in {abridge([str(pattern) for pattern in anchor.patterns], _MOST_PLACES)}"
