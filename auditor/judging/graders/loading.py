"""From `--grader [NAME=]SPEC` to a grader."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.files.config import parse_config
from auditor.files.strict_yaml import read_yaml
from auditor.judging.graders.files import NAME, shipped_or_file
from auditor.judging.graders.keyword import KeywordGrader
from auditor.judging.graders.pairwise import PairwiseRubric
from auditor.judging.graders.rubric import Rubric
from auditor.judging.graders.rules import RulesGrader

DEFAULT_RUBRIC = "five-verdicts"
Definition = KeywordGrader | RulesGrader | Rubric | PairwiseRubric
_KINDS: dict[str, type[Definition]] = {
    "keyword": KeywordGrader,
    "rules": RulesGrader,
    "model": Rubric,
    "pairwise": PairwiseRubric,
}
_NAMED = re.compile(rf"({NAME})=(.+)")


@dataclass(frozen=True)
class Grader:
    # The prefix of its columns.
    name: str
    path: Path
    definition: Definition

    @property
    def signature(self) -> str:
        return f"{self.definition.grader} {self.path.name} {self.definition.fingerprint}"


def load_graders(specs: Sequence[str], rubric: str | None = None) -> list[Grader]:
    graders = [_load(spec, rubric or DEFAULT_RUBRIC) for spec in specs]
    names = [grader.name for grader in graders]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise AuditError(f"two graders are called '{repeated}'; name one as in --grader NAME=FILE")
    if rubric and not any(spec.rpartition("=")[2] == "model" for spec in specs):
        raise AuditError("--rubric is for --grader model, which was not asked for")
    return graders


def _load(spec: str, rubric: str) -> Grader:
    named = _NAMED.fullmatch(spec)
    source = named[2] if named else spec
    if source == "model":
        path = shipped_or_file(rubric, "rubrics", "rubric")
    else:
        path = shipped_or_file(source, "graders", "grader", also=("model",))
    document = read_yaml(path)
    kind = document.value.get("grader") if isinstance(document.value, dict) else None
    kinds = ["model"] if source == "model" else list(_KINDS)
    if kind not in kinds:
        raise document.error((), f"the key 'grader' must be {' or '.join(kinds)}")
    return Grader(named[1] if named else kind, path, parse_config(document, _KINDS[kind]))
