"""A user's prompt template: Jinja in a sandbox, which sees a claim and never its label."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from auditor.core import limits
from auditor.core.errors import AuditError, did_you_mean
from auditor.core.rows import FACT_FIELDS, HIDDEN_FROM_CHECKS, Claim
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import fingerprint
from auditor.experiments.item_arms import Shown
from auditor.experiments.item_prompt import lettered
from auditor.files.text import read_text
from auditor.models.options import Message

_LABEL_NAMES = (*HIDDEN_FROM_CHECKS, "label")
_RECORD = "fact"
_EVIDENCE = "evidence"
_OF_AN_ITEM = ("question", "context", "choices", "options")
_LONGEST_REPETITION = 10_000


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        self.globals.clear()
        del self.filters["random"]  # A prompt that changes between invocations could never resume.

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [side if isinstance(side, int | float) else len(side) for side in (left, right)]
        if operator == "**" or abs(sizes[0] * sizes[1]) > _LONGEST_REPETITION:
            raise SecurityError(f"the result of '{operator}' may be too large")
        return left * right


class _Template:
    """The result is sent as one user message."""

    def __init__(self, path: Path) -> None:
        self._path = path
        source = read_text(path, None, limits.PROMPT_BYTES).text.replace("\r\n", "\n").rstrip()
        self.hash = fingerprint(source)
        sandbox = _Sandbox()
        try:
            self._tree = sandbox.parse(source)
            self._names = meta.find_undeclared_variables(self._tree)
            self._template = sandbox.from_string(source)
        except TemplateSyntaxError as error:
            raise AuditError(f"{path}:{error.lineno}: {error.message}") from None
        except RecursionError:
            raise AuditError(f"{path}: nested too deeply") from None

    def _render(self, key: str, variables: Mapping[str, object]) -> list[Message]:
        text = ""
        try:
            for chunk in self._template.generate(variables):
                text += chunk
                if len(text) > limits.PROMPT_BYTES:
                    raise TemplateError(f"the prompt passed the limit of {limits.PROMPT_BYTES // limits.MIB} MiB")
        except Exception as error:  # A template's expressions can raise anything.
            raise AuditError(f"{self._path}: cannot make the prompt for {key}: {error}") from None
        return [{"role": "user", "content": text}]


class ItemTemplate(_Template):
    """It sees `question`, `context`, `choices`, and `options`: the choices on lettered lines."""

    def __init__(self, path: Path, arms: Collection[str]) -> None:
        super().__init__(path)
        for name in sorted(self._names - set(_OF_AN_ITEM)):
            raise AuditError(f"{path}: an item's template has no '{name}'; it can print {', '.join(_OF_AN_ITEM)}")
        if "question" not in self._names:
            raise AuditError(f"{path}: the template asks nothing, since it never prints {{{{ question }}}}")
        if "no-passage" in arms and "context" not in self._names:
            raise AuditError(f"{path}: the template never prints {{{{ context }}}}, so 'no-passage' controls nothing")

    def messages(self, key: str, shown: Shown, answer_type: str, labels: Sequence[str]) -> list[Message]:
        if shown.choices and self._names.isdisjoint(("choices", "options")):
            raise AuditError(f"{self._path}: {key} has choices, and the template never prints {{{{ options }}}}")
        values = (shown.question or "", shown.context or "", list(shown.choices), lettered(shown.choices))
        return self._render(key, dict(zip(_OF_AN_ITEM, values, strict=True)))


class TemplatePrompt(_Template):
    """For facts. Fields are written `{{ value }}` or `{{ fact.value }}`."""

    def __init__(self, path: Path, dataset: Dataset) -> None:
        super().__init__(path)
        names = self._names
        self.prints_evidence = _EVIDENCE in names
        used = (names - {_RECORD, _EVIDENCE}) | (self._record_fields(self._tree) if _RECORD in names else set())
        self._check(used, dataset)
        self.fields = frozenset(used - {"claim"})

    def messages(self, claim: Claim, evidence: str) -> list[Message]:
        record = {name: _blank_if_none(claim.field(name)) for name in ("claim", *self.fields)}
        return self._render(claim.id, {**record, _RECORD: SimpleNamespace(**record), _EVIDENCE: evidence})

    def _record_fields(self, tree: nodes.Template) -> set[str]:
        """Every use of `fact` must name its field, so that the gate knows all that can be printed."""
        named = {id(node.node): node.attr for node in tree.find_all(nodes.Getattr)}
        for item in tree.find_all(nodes.Getitem):
            if isinstance(item.arg, nodes.Const):
                named[id(item.node)] = str(item.arg.value)
        uses = [node for node in tree.find_all(nodes.Name) if node.name == _RECORD]
        for use in uses:
            if id(use) not in named:
                raise AuditError(
                    f"{self._path}:{use.lineno}: a whole fact holds its label; name a field, as in fact.claim"
                )
        return {named[id(use)] for use in uses}

    def _check(self, used: Iterable[str], dataset: Dataset) -> None:
        hidden = {*_LABEL_NAMES, *(dataset.columns.get(name) for name in HIDDEN_FROM_CHECKS)}
        known = {*FACT_FIELDS, *dataset.columns, _EVIDENCE} - hidden
        for name in sorted(used):
            if name in hidden:
                raise AuditError(f"{self._path}: '{name}' gives the label away, so no prompt may use it")
            if name not in known:
                raise AuditError(f"{self._path}: {dataset.name} has no field '{name}'{did_you_mean(name, known)}")
        if not {"claim", "value"} & {*used}:
            raise AuditError(f"{self._path}: the template asks nothing, since it never prints {{{{ claim }}}}")


def _blank_if_none(value: object) -> object:
    return "" if value is None else value
