"""For pytest: fail a test with the audit's findings."""

from typing import Any

from auditor.api.arguments import AnyPath
from auditor.api.datasets import validate
from auditor.api.results import Validation
from auditor.datasets.reader import TableSource


def assert_valid(
    dataset: TableSource, repo: AnyPath | None = None, *, strict: bool = False, **options: Any
) -> Validation:
    """Takes the arguments of `auditor.validate`. With `strict`, a warning fails the test too."""
    __tracebackhide__ = True
    validation = validate(dataset, repo, **options)
    if not validation.ok or (strict and any(finding.severity == "warning" for finding in validation.findings)):
        raise AssertionError(f"{validation['dataset']['path']} does not pass its audit\n\n{validation}")
    return validation
