"""Rule files and packs, merged into one rule set. A file's own rules come before those it extends."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.facts import HIDDEN_FROM_CHECKS
from auditor.core.findings import Finding, Severity
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import ReadOptions, fold
from auditor.files.bundled import bundled
from auditor.files.config import parse_config
from auditor.files.strict_yaml import YamlDocument, read_yaml
from auditor.files.text import is_readable_path
from auditor.rules.builtin import BUILT_IN
from auditor.rules.schema import RULES_VERSION, Rule, RuleFile, Waiver
from auditor.subjects.patterns import read_subject_map

DEFAULT_PACK = "code-facts"


class LoadedFile(NamedTuple):
    path: Path
    # The pack's name, or the path as given.
    name: str
    document: YamlDocument
    content: RuleFile

    @property
    def is_pack(self) -> bool:
        return self.path.parent == bundled("rules")


class LoadedRule(NamedTuple):
    name: str
    rule: Rule
    file: LoadedFile

    def error(self, steps: Sequence[str | int], message: str) -> AuditError:
        return self.file.document.error(("rules", self.name, *steps), message)


class LoadedWaiver(NamedTuple):
    waiver: Waiver
    # File and line.
    where: str


@dataclass
class RuleSet:
    files: list[LoadedFile]
    rules: dict[str, LoadedRule] = field(default_factory=dict)
    waivers: list[LoadedWaiver] = field(default_factory=list)
    subjects: dict[str, list[str]] = field(default_factory=dict)
    # The rule files and subject maps that were read.
    paths: list[Path] = field(default_factory=list)
    repos: dict[str, Path] = field(default_factory=dict)
    options: dict[str, object] = field(default_factory=dict)
    severity: dict[str, str] = field(default_factory=dict)
    # False for the rows of an inline case, whatever the files say.
    needs_labels: bool = True

    @property
    def commit(self) -> str | None:
        return next((file.content.commit for file in self.files if file.content.commit), None)

    @property
    def labelled(self) -> bool:
        if not self.needs_labels:
            return False
        stated = (file.content.dataset.labelled for file in self.files)
        return next((value for value in stated if value is not None), self.kind is None or self.derives_labels)

    @property
    def kind(self) -> str | None:
        return next((file.content.dataset.kind for file in self.files if file.content.dataset.kind), None)

    @property
    def derives_labels(self) -> bool:
        return any(rule.truth for file in self.files for rule in file.content.rules.values())

    @property
    def needs_a_pack(self) -> bool:
        """Whether the files leave open what the rows are."""
        return self.labelled and not self.derives_labels

    @property
    def answer_fields(self) -> list[str]:
        """Under the dataset's own name, and that of the field which it is mapped to."""
        columns = [name for file in self.files for name in file.content.dataset.answer_fields]
        mapped = {fold(column): name for column, name in self.reading(ReadOptions()).fields.items()}
        return columns + [mapped[fold(column)] for column in columns if fold(column) in mapped]

    @property
    def hash(self) -> str:
        """Covers everything that can change a verdict. Comments and layout do not."""
        return fingerprint([[file.document.value for file in self.files], self.subjects])

    def active(self) -> Iterator[LoadedRule]:
        return (rule for name, rule in self.rules.items() if self.severity.get(name) != "off")

    def reading(self, given: ReadOptions) -> ReadOptions:
        """The options for reading a dataset. Those from the command line win."""
        fields, records = dict(given.fields), given.records
        for file in self.files:
            taken = {*fields.values(), *fields}
            own = file.content.dataset.fields.items()
            fields |= {column: name for column, name in own if column not in taken and name not in taken}
            records = records or file.content.dataset.records
        return replace(given, fields=fields, records=records)

    def describe(self, name: str) -> str:
        """What a rule or a built-in finding is about."""
        if name in self.rules:
            return self.rules[name].rule.description or self.rules[name].rule.message or name
        return BUILT_IN[name][1] if name in BUILT_IN else name

    def graded(self, finding: Finding) -> Finding | None:
        """The finding at the severity that the rule files give it; None when they turn it off."""
        severity = self.severity.get(finding.rule, finding.severity)
        return None if severity == "off" else replace(finding, severity=Severity(severity))


def packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("rules").glob("*.yaml"))}


def load_rules(
    names: Sequence[str | PathLike[str]] = (), subjects: Path | dict[str, list[str]] | None = None
) -> RuleSet:
    """Each name is a pack or a file. Where none of them derives labels, the default pack is added."""
    return merge_rules(named_rules(names), [DEFAULT_PACK], subjects)


def named_rules(names: Sequence[str | PathLike[str]]) -> RuleSet:
    """The files alone, not yet merged: enough to say how a dataset is read."""
    return RuleSet(_linear([file for name in names for file in _with_bases(_locate(str(name), Path()), ())]))


def merge_rules(named: RuleSet, usual: Sequence[str], subjects: Path | dict[str, list[str]] | None = None) -> RuleSet:
    """The `usual` packs are added where the named files need one."""
    added = [file for name in usual if named.needs_a_pack for file in _with_bases(packs()[name], ())]
    files = _linear([*named.files, *added])
    merged = RuleSet(files)
    for file in reversed(files):
        _merge(merged, file)
    if isinstance(subjects, Path):
        merged.paths.append(subjects)
        subjects = read_subject_map(subjects)
    merged.subjects |= subjects or {}
    other_names = [name for each in merged.rules.values() for name in each.rule.reported_as.values()]
    for file in files:
        _check_names(file, [*merged.rules, *other_names, *BUILT_IN])
    return merged


def _locate(name: str, folder: Path) -> Path:
    shipped = packs()
    if name in shipped and not (folder / name).is_file():
        return shipped[name]
    if not is_readable_path(folder / name):
        hint = did_you_mean(name, shipped) or f"; the packs are {', '.join(shipped)}"
        raise AuditError(f"no rule file or pack '{name}'{hint}")
    return folder / name


def _with_bases(path: Path, trail: tuple[Path, ...]) -> list[LoadedFile]:
    document = read_yaml(path)
    version = document.value.get("version") if isinstance(document.value, dict) else None
    if isinstance(version, int) and version > RULES_VERSION:
        raise document.error(("version",), f"rule format {version} needs a newer version of auditor")
    name = path.stem if path in packs().values() else str(path)
    files = [LoadedFile(path, name, document, parse_config(document, RuleFile))]
    trail = (*trail, path.resolve())
    for position, base in enumerate(files[0].content.extends):
        try:
            found = _locate(base, path.parent)
        except AuditError as error:
            raise document.error(("extends", position), str(error)) from None
        if found.resolve() in trail:
            raise document.error(("extends", position), f"'{base}' extends this file in turn")
        files = _linear(files + _with_bases(found, trail))
    return files


def _linear(files: list[LoadedFile]) -> list[LoadedFile]:
    """Each file once, at its last place, so that a shared base follows all that extend it."""
    last = {file.path.resolve(): position for position, file in enumerate(files)}
    return [files[position] for position in sorted(last.values())]


def _merge(merged: RuleSet, file: LoadedFile) -> None:
    """Lay a file over those it extends."""
    content, folder = file.content, file.path.parent
    own = {name: LoadedRule(name, rule, file) for name, rule in content.rules.items()}
    merged.rules = own | {name: rule for name, rule in merged.rules.items() if name not in own}
    merged.options |= content.options
    merged.severity |= content.severity
    merged.repos |= {name: folder / path for name, path in content.repos.items()}
    merged.paths.append(file.path)
    if isinstance(content.subjects, str):
        if not is_readable_path(folder / content.subjects):
            raise file.document.error(("subjects",), f"the subject map {folder / content.subjects} does not exist")
        merged.subjects |= read_subject_map(folder / content.subjects)
        merged.paths.append(folder / content.subjects)
    else:
        merged.subjects |= content.subjects or {}
    for position, waiver in enumerate(content.waivers):
        merged.waivers.append(LoadedWaiver(waiver, f"{file.name}:{file.document.line(('waivers', position))}"))


def _check_names(file: LoadedFile, known: Sequence[str]) -> None:
    content, document = file.content, file.document
    named: Mapping[tuple[str | int, ...], str | None] = {
        **{("severity", name): name for name in content.severity},
        **{("waivers", position, "rule"): waiver.rule for position, waiver in enumerate(content.waivers)},
    }
    for location, name in named.items():
        if name is not None and name not in known:
            raise document.error(location, f"no rule '{name}'{did_you_mean(name, known)}")
    for name, rule in content.rules.items():
        if name in BUILT_IN:
            raise document.error(("rules", name), f"'{name}' is the name of a built-in finding; choose another")
        for column in rule.select if rule.truth else ():
            if fold(column) in HIDDEN_FROM_CHECKS:
                message = f"a rule that derives the label cannot select on '{column}', which gives the label away"
                raise document.error(("rules", name, "select", column), message)
