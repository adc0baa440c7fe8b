"""Which commits took a word out of the code: the only way to find a definition whose file nobody names."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Sequence

from auditor.core.observations import Reason, Unknowable
from auditor.grounding.tree import Vocabulary, split_words
from auditor.languages.cache import OutlineCache
from auditor.languages.suffixes import analyser_of
from auditor.subjects.history import CommitLog

_COMMITS_AT_ONCE = 250
_COMMIT_LINE = re.compile(rb"^([0-9a-f]{40,64})$", re.MULTILINE)
_REMOVED_LINE = re.compile(rb"\n-(.*)")
_DIFF = ("--stdin", "-r", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--diff-filter=MD")


class RemovedWords:
    """It reads only as far back as it is asked.

    A word that never was in the code takes the whole history to rule out, and most documents have one. So the words
    of each stretch of commits are cached, and a later run reads only the newest stretch.
    """

    def __init__(self, vocabulary: Vocabulary, cache: OutlineCache | None) -> None:
        self._vocabulary = vocabulary
        self._cache = cache
        self._by_stretch: dict[tuple[str, ...], set[str]] = {}
        self._by_commit: dict[str, set[str]] = {}

    def commits(self, log: CommitLog, oldest_first: Sequence[str], word: str) -> Iterator[str]:
        """Newest first."""
        for start in reversed(range(0, len(oldest_first), _COMMITS_AT_ONCE)):
            stretch = tuple(oldest_first[start : start + _COMMITS_AT_ONCE])
            if stretch not in self._by_stretch:
                self._by_stretch[stretch] = self._words_of(log, stretch)
            if word in self._by_stretch[stretch]:
                self._scan(log, [commit for commit in stretch if commit not in self._by_commit])
                yield from (commit for commit in reversed(stretch) if word in self._by_commit[commit])

    def _words_of(self, log: CommitLog, stretch: Sequence[str]) -> set[str]:
        if any(commit in self._by_commit for commit in stretch):
            self._scan(log, [commit for commit in stretch if commit not in self._by_commit])
            return {word for commit in stretch for word in self._by_commit[commit]}
        # A shallow clone gives its oldest commits other parents, and so other diffs.
        identity = repr(([(commit, log.parents[commit]) for commit in stretch], _code_patterns(log, stretch)))
        key = hashlib.sha256(identity.encode(errors="replace")).hexdigest()
        words = self._cache.get_bytes(key, "words") if self._cache else None
        if words is None:
            words = self._scan(log, stretch)
            if self._cache:
                self._cache.put_bytes(key, "words", words)
        return set(self._vocabulary.words_in(words))

    def _scan(self, log: CommitLog, commits: Sequence[str]) -> bytes:
        """Returns every word that the commits removed, with spaces between."""
        output = b""
        if patterns := _code_patterns(log, commits):
            wanted = "".join(f"{commit}\n" for commit in commits).encode()
            output, failure = log.store.run("diff_tree", *_DIFF, "--", *patterns, stdin=wanted)
            if failure is not None:
                raise Unknowable(Reason.MISSING_OBJECT, "git cannot read the history; the clone is partial or damaged")
        self._by_commit |= {commit: set() for commit in commits}
        parts, words = _COMMIT_LINE.split(output), set[bytes]()
        for commit, diff in zip(parts[1::2], parts[2::2], strict=True):
            removed = set(split_words(b" ".join(_REMOVED_LINE.findall(diff))))
            self._by_commit[commit.decode()] = set(self._vocabulary.words_in(b" ".join(removed)))
            words |= removed
        return b" ".join(words)


def _code_patterns(log: CommitLog, commits: Sequence[str]) -> list[str]:
    paths = {change.path for commit in commits for change in log.by_commit.get(commit, ())}
    return sorted({f"*{posixpath.splitext(path)[1]}" for path in paths if analyser_of(path)})
