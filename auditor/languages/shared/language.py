"""The part of a language that is the same for all that share the walker and the matcher."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.core.observations import Unknowable
from auditor.languages.project import Project
from auditor.languages.shared.syntax import WalkedSyntax
from auditor.languages.source import SourceFile

if TYPE_CHECKING:  # Each is loaded on first use.
    from auditor.languages.shared.full_names import FullNames
    from auditor.languages.shared.matcher import NameMatcher


class WalkedLanguage(WalkedSyntax):
    @cached_property
    def matcher(self) -> "NameMatcher":
        from auditor.languages.shared.matcher import NameMatcher

        return NameMatcher(self)

    def words_reached(self, file: SourceFile, project: Project) -> Collection[str]:
        names = self._names_in(file, project)
        for problem in names.borrowed.unread.values():
            raise Unknowable(problem.reason, problem.detail)
        return [*(names.by_word if self.has_reexports else ()), *names.borrowed.second_names]

    def reaches_unnamed(self, file: SourceFile, name: list[str], project: Project) -> bool:
        unread = self._names_in(file, project).borrowed.unread
        return bool(unread) or super().reaches_unnamed(file, name, project)

    def _names_in(self, file: SourceFile, project: Project) -> "FullNames":
        from auditor.languages.shared.full_names import modules_of

        return modules_of(project, self).names_in(file)
