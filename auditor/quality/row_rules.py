"""Runs the rules that name a general check of rows. A check's module is imported only when a rule names it."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast

from pydantic import ValidationError

from auditor.core.errors import did_you_mean
from auditor.core.facts import Claim, Fact
from auditor.core.findings import Finding, Severity
from auditor.datasets.dataset import Dataset
from auditor.engine.engine import Engine, Progress
from auditor.engine.setting import Place
from auditor.files.config import Strict
from auditor.quality import checks
from auditor.rules.loader import LoadedRule
from auditor.rules.selectors import compile_selector

Shared = TypeVar("Shared")


class Surroundings(Protocol):
    """What a check may use of the workspace."""

    @property
    def dataset(self) -> Dataset: ...

    @property
    def against(self) -> Sequence[Dataset]: ...

    @property
    def engine(self) -> Engine: ...

    def place(self, claim: Claim) -> Place:
        """Raises Unknowable for a row whose own `repo` or `rev` is not there."""

    def shared(self, factory: Callable[[Any], Shared]) -> Shared:
        """`factory(workspace)`, made once, so that several rules can share one pass."""


@dataclass
class RowRule:
    """One rule, as its check sees it."""

    loaded: LoadedRule
    workspace: Surroundings
    progress: Progress | None = None

    @property
    def dataset(self) -> Dataset:
        return self.workspace.dataset

    @property
    def against(self) -> Sequence[Dataset]:
        return self.workspace.against

    @cached_property
    def rows(self) -> Sequence[Fact]:
        """Those that the rule selects."""
        if not self.loaded.rule.select:
            return self.dataset.facts
        select = compile_selector(self.loaded.rule.select)
        return [fact for fact in self.dataset.facts if select(fact) is not None]

    def finding(self, message: str, ids: Iterable[str] = (), severity: Severity | None = None, **more: Any) -> Finding:
        """The rule's `message` is the advice, unless the check gives its own."""
        rule = self.loaded.rule
        details = {"advice": rule.message, **more} if rule.message else more
        return Finding(self.loaded.name, severity or Severity(rule.severity), message, tuple(ids), details)


class _CheckModule(Protocol):
    Arguments: type[Strict]

    def run(self, rule: RowRule, arguments: Strict) -> Iterable[Finding]: ...


def check_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(checks.__path__)]


def compile_check(loaded: LoadedRule) -> Callable[[Surroundings, Progress | None], Iterable[Finding]]:
    """A mistake in the rule is reported here, with its line."""
    assert loaded.rule.check is not None
    ((name, given),) = loaded.rule.check.items()
    if name.replace("_", "-") not in (known := check_names()):
        hint = did_you_mean(name, known) or f"; the checks are {', '.join(known)}"
        raise loaded.error(("check",), f"unknown check '{name}'{hint}")
    module = cast(_CheckModule, import_module(f"{checks.__name__}.{name.replace('-', '_')}"))
    try:
        arguments = module.Arguments.model_validate(given or {})
    except ValidationError as failure:
        # A misspelt key also makes the right one missing; the misspelling is the useful message.
        error = min(failure.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = str(error["loc"][0]) if error["loc"] else name
        problem = f"{key}: {error['msg'].removeprefix('Value error, ')}"
        if error["type"] == "extra_forbidden":
            problem = f"unknown key '{key}'{did_you_mean(key, module.Arguments.model_fields)}"
        raise loaded.error(("check", name, key) if key in (given or ()) else ("check",), problem) from None
    return lambda workspace, progress: module.run(RowRule(loaded, workspace, progress), arguments)
