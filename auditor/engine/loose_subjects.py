"""Checks whose subject is not a path of the tree, but a symbol, a package or the end of a path."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from auditor.core.errors import abridge
from auditor.core.observations import UNVERIFIABLE, Observation, Reason, Unknowable
from auditor.engine.view import View
from auditor.languages.naming import ending_in, meanings
from auditor.relations import depends_on, requires
from auditor.relations.proof import FROM_A_SENTENCE, UNQUOTED
from auditor.relations.relation import Focus
from auditor.relations.technologies import is_technology
from auditor.rules.plan import Check
from auditor.subjects.patterns import DEFAULT_SUBJECT, Pattern
from auditor.subjects.repository import Repository

# The option that holds the repository's name, where a sentence's subject may be that name.
PROJECT = "project"

_MOST_MEANINGS = 24
_SUBJECTS_KEPT = 4096


class LooseSubjects:
    def __init__(self, repository: Repository, view: Callable[[str | None], View]) -> None:
        self._repository = repository
        self._view = view
        self._patterns = lru_cache(_SUBJECTS_KEPT)(self._find)

    def meanings(self, check: Check, commit: str | None, ever: bool = False) -> list[Check]:
        """The check with each subject that it may mean. Empty when it is to be taken as written."""
        found, name = self._of_subject(check, commit, ever), str(check.options.get(PROJECT, ""))
        if not name or not check.relation or check.is_about_a_path or "module" not in check.relation.subject_kinds:
            return found
        # The project's name may also be that of one of its classes.
        symbols = self._view(commit).project.symbols
        classes = [str(each.symbol) for each in symbols.named(name) if each.definition.kind == "class"]
        plain = check._replace(options={key: value for key, value in check.options.items() if key != PROJECT})
        if check.options.get(UNQUOTED) and is_technology(check.value) and check.subject in (".", name):
            return [plain._replace(subject=".")]
        if check.subject == ".":
            op = depends_on.RELATION.name if check.op == requires.RELATION.name else check.op
            return [plain, *(plain._replace(op=op, subject=each) for each in classes)] if classes else []
        is_a_class = classes and check.subject == name
        return (
            [*(plain._replace(subject=each.subject) for each in found), plain._replace(subject=".")]
            if is_a_class
            else found
        )

    def _of_subject(self, check: Check, commit: str | None, ever: bool) -> list[Check]:
        relation = check.relation
        if relation is None:
            return []
        is_path = relation.is_about_a_path
        written = check.value if is_path else check.subject
        found, was_real = self._patterns(written, commit, () if is_path else relation.subject_kinds, ever)
        if not found:
            return []
        in_sentence = check.options.get(FROM_A_SENTENCE)
        if was_real and not in_sentence:
            return []
        if is_path and not in_sentence:
            detail = f"there is no {written} at the top of the repository; it may mean {abridge(found, 3)}"
            raise Unknowable(Reason.PARTIAL_PATH, detail)
        if in_sentence and relation.focus is Focus.USES:
            # `Owner` is the class, which uses what it inherits, and not the file that is named after it.
            found = [each for each in found if f"{each}::{written}" not in found]
        if len(found) > _MOST_MEANINGS:
            raise Unknowable(Reason.SEVERAL_SUBJECTS, f"'{written}' may mean {abridge(found, 3)}")
        return [check._replace(value=each) if is_path else check._replace(subject=each) for each in found]

    def spelt_out(self, check: Check, commit: str | None) -> list[Check]:
        with suppress(Unknowable):
            return [check, *self.meanings(check, commit)]
        return [check]

    def _find(
        self, written: str | None, commit: str | None, kinds: tuple[str, ...], ever: bool
    ) -> tuple[list[str], bool]:
        """The subjects that it may mean, and whether it was once a path of the tree itself."""
        view = self._view(commit)
        if written is None or written in view.subjects or _is_as_written(view, written):
            return [], False
        pattern = view.patterns(written)[0]
        # Beside a subject map, a plain word is more likely a name that the map lacks.
        if written.isalpha() and written.islower() and view.subjects.keys() - {DEFAULT_SUBJECT} and kinds:
            return [], False
        tip = view.snapshot.commit
        paths = [entry.path for entry in view.project.entries]
        found = meanings(view.project, pattern, kinds) if kinds else _longer(pattern, paths)
        if ever and tip is not None and not found:
            found = _longer(pattern, self._repository.history(tip).paths)
        is_end = any(each.path.endswith(f"/{pattern.path}") for each in found)
        was_real = is_end and tip is not None and bool(self._repository.history(tip).changes([Pattern(pattern.path)]))
        # A package that has moved under `src` still has its name, and the past of a path is that path's own.
        if was_real and (ever or pattern.path.isidentifier()):
            return ([] if ever else list(map(str, found))), False
        return list(map(str, found)), was_real


def _is_as_written(view: View, written: str) -> bool:
    patterns = view.patterns(written)
    if patterns[0].is_glob:
        return True
    scope = view.scope(written)
    return bool(scope.members or scope.gaps) or view.snapshot.holds(patterns[0].path)


def _longer(pattern: Pattern, paths: Sequence[str]) -> list[Pattern]:
    return [pattern._replace(path=path) for path in ending_in(pattern.path, paths)]


def agreed(written: Check, checks: Sequence[Check], answers: Sequence[Observation]) -> Observation:
    """Several candidates settle a fact only if they agree."""
    names = [check.value if check.is_about_a_path else str(check.subject) for check in checks]
    # A file that lacks the symbol is not the one that `cart.py::Cart` means.
    fitting = [pair for pair in zip(names, answers, strict=True) if pair[1].reason != Reason.SYMBOL_NOT_FOUND]
    pairs = fitting or [(names[0], answers[0])]
    if len({seen.outcome for _, seen in pairs}) == 1:
        return pairs[0][1]._replace(meant=" or ".join(name for name, _ in pairs))
    told = abridge([f"{seen.outcome} of {name}" for name, seen in pairs], 4)
    subject = written.value if written.is_about_a_path else written.subject
    witnesses = tuple(witness for _, seen in pairs for witness in seen.witnesses[-1:])
    return Observation(UNVERIFIABLE, Reason.SEVERAL_SUBJECTS, witnesses, f"'{subject}' is not one thing: it is {told}")
