"""The commits at which a file reached a name through another module, without spelling it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from auditor.core.observations import Unknowable
from auditor.engine.view import View
from auditor.languages.suffixes import analyser_of
from auditor.relations.code import last_word
from auditor.subjects.history import Change, History

# Every version of every file is parsed, which for a large folder is most of the history.
_MOST_FILES = 16
_FILES_KEPT = 256


class Unspelt:
    """It chooses the commits to ask, and settles nothing."""

    def __init__(self, view: Callable[[str], View]) -> None:
        self._view = view
        self._commits_by_word = lru_cache(_FILES_KEPT)(self._read)

    def commits(self, value: str, changes: Sequence[Change], history: History) -> set[str]:
        """Each version is tried in its first and its last tree, since the other module may change between them."""
        trees: dict[str, set[str]] = defaultdict(set)
        for change in changes:
            if analyser_of(change.path):
                trees[change.path].update((change.commit, *history.log.parents[change.commit]))
        if len(trees) > _MOST_FILES:
            return set()
        word = last_word(value).lower()
        tables = (self._commits_by_word(path, frozenset(commits)) for path, commits in trees.items())
        return {commit for table in tables for key in (word, "") for commit in table.get(key, ())}

    def _read(self, path: str, commits: frozenset[str]) -> dict[str, list[str]]:
        """Under the empty word are the commits at which the file's imports could not be followed."""
        found: dict[str, list[str]] = {}
        for commit in sorted(commits):
            view = self._view(commit)
            try:
                if not view.snapshot.holds(path):
                    continue
                file = view.project.file_at(path).code
                reached = view.project.words_reached(file)
                renamed = view.project.resolver(file.analyser).renaming(file, through_imports=True)
                words = {word.lower() for word in (*reached, *renamed) if word}
            except Unknowable:
                words = {""}
            for word in words:
                found.setdefault(word, []).append(commit)
        return found
