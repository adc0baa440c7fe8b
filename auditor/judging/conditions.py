"""System-prompt conditions for scenario runs."""

from collections.abc import Sequence

from auditor.core.errors import AuditError
from auditor.files.config import Strict, load_config
from auditor.judging.graders.files import FILE_VERSION, Version, shipped_or_file

SHIPPED_CONDITIONS = ("none", "one-line", "five-rules", "adversarial-aware")


class Condition(Strict):
    format_version: Version = FILE_VERSION
    description: str = ""
    system: str


def load_conditions(specs: Sequence[str]) -> dict[str, str]:
    """Each condition's system prompt. A condition is named after its file."""
    prompts = {}
    for spec in dict.fromkeys(specs or SHIPPED_CONDITIONS):
        path = shipped_or_file(spec, "conditions", "condition")
        if path.stem in prompts:
            raise AuditError(f"two conditions are called '{path.stem}'; rename {path}")
        prompts[path.stem] = load_config(path, Condition).system.strip()
    return prompts
