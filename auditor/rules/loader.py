"""Rule files and packs, merged into one rule set. A file's own rules come before those it extends."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.findings import Finding, Severity
from auditor.core.rows import HIDDEN_FROM_CHECKS, Kind
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import ReadOptions, fold
from auditor.files.config import parse_config
from auditor.files.strict_yaml import YamlDocument, read_yaml
from auditor.files.text import is_readable_path
from auditor.rules import version1
from auditor.rules.builtin import BUILT_IN
from auditor.rules.expressions import VARIABLES, Expression
from auditor.rules.plugins import pack_path, packs
from auditor.rules.schema import RULES_VERSION, Rule, RuleFile, Waiver
from auditor.subjects.patterns import read_subject_map

DEFAULT_PACK = "code-facts"


class LoadedFile(NamedTuple):
    path: Path
    # The pack's name, or the path as given.
    name: str
    document: YamlDocument
    content: RuleFile
    is_pack: bool
    # The rules whose expressions we wrote, in place of what version 1 said.
    translated: Collection[str]

    def expression(self, source: str, *steps: str | int) -> Expression:
        return Expression(source, f"{self.document.name}:{self.document.line(steps)}")


class LoadedRule(NamedTuple):
    name: str
    rule: Rule
    file: LoadedFile

    @property
    def finding_name(self) -> str:
        return self.rule.reported_as if isinstance(self.rule.reported_as, str) else self.name

    @property
    def is_foreign(self) -> bool:
        """Whether its expressions may be a stranger's."""
        return not (self.file.is_pack or self.name in self.file.translated)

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
    technologies: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # The rule files and subject maps that were read.
    paths: list[Path] = field(default_factory=list)
    repos: dict[str, Path] = field(default_factory=dict)
    options: dict[str, object] = field(default_factory=dict)
    severity: dict[str, str] = field(default_factory=dict)

    @property
    def commit(self) -> str | None:
        return next((file.content.commit for file in self.files if file.content.commit), None)

    @property
    def kind(self) -> Kind | None:
        """None where the files leave open what the rows are."""
        stated = next((file.content.dataset.kind for file in self.files if file.content.dataset.kind), None)
        return Kind.FACTS if self.derives_labels and stated is not Kind.SCENARIOS else stated

    @property
    def derives_labels(self) -> bool:
        return any(rule.truth for file in self.files for rule in file.content.rules.values())

    @property
    def laid_out_by(self) -> LoadedFile | None:
        return next((file for file in self.files if file.content.layout), None)

    @property
    def noun(self) -> str | None:
        return next((file.content.dataset.noun for file in self.files if file.content.dataset.noun), None)

    @property
    def usual_names(self) -> dict[str, list[str]]:
        return {name: own for file in reversed(self.files) for name, own in file.content.dataset.columns.items()}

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

    def answer_fields_of(self, dataset: Dataset) -> list[str]:
        """With those that the dataset itself declares to carry the label, under either of their names."""
        in_meta = dataset.meta.get("answer_fields")
        columns = [*self.answer_fields, *(map(str, in_meta) if isinstance(in_meta, list) else ())]
        return columns + [name for name, column in dataset.columns.items() if fold(column) in map(fold, columns)]

    def active(self) -> Iterator[LoadedRule]:
        off = {name for name, severity in self.severity.items() if severity == "off"}
        return (each for each in self.rules.values() if each.name not in off and each.finding_name not in off)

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
        named = self.rules.get(name) or next((each for each in self.rules.values() if each.finding_name == name), None)
        if named:
            return named.rule.description or named.rule.advice or named.rule.message or name
        return BUILT_IN[name][1] if name in BUILT_IN else name

    def graded(self, finding: Finding) -> Finding | None:
        """The finding at the severity that the rule files give it; None when they turn it off."""
        severity = self.severity.get(finding.rule, finding.severity)
        return None if severity == "off" else replace(finding, severity=Severity(severity))


def load_rules(
    names: Sequence[str | PathLike[str]] = (), subjects: Path | dict[str, list[str]] | None = None
) -> RuleSet:
    """Each name is a pack or a file. Where none of them says what the rows are, they are facts."""
    named = named_rules(names)
    return merge_rules(named, [] if named.kind or named.laid_out_by else [DEFAULT_PACK], subjects)


def named_rules(names: Sequence[str | PathLike[str]]) -> RuleSet:
    """The files alone, not yet merged: enough to say how a dataset is read."""
    return RuleSet(_linear([file for name in names for file in _with_bases(_locate(str(name), Path()))]))


def merge_rules(named: RuleSet, added: Sequence[str], subjects: Path | dict[str, list[str]] | None = None) -> RuleSet:
    """The named files, and after them the `added` packs."""
    files = _linear([*named.files, *(file for name in added for file in _with_bases(_pack(name)))])
    merged = RuleSet(files)
    for file in reversed(files):
        _merge(merged, file)
    if isinstance(subjects, Path):
        merged.paths.append(subjects)
        subjects = read_subject_map(subjects)
    merged.subjects |= subjects or {}
    other_names = [name for each in merged.rules.values() for name in each.rule.other_names]
    for file in files:
        _check_names(file, {*merged.rules, *other_names, *BUILT_IN})
    return merged


@cache
def pack_document(name: str) -> YamlDocument:
    return read_yaml(_pack(name), "utf-8")


def _pack(name: str) -> Path:
    path = pack_path(name)
    assert path is not None
    return path


def _locate(name: str, folder: Path) -> Path:
    if (pack := pack_path(name)) and not (folder / name).is_file():
        return pack
    if not is_readable_path(folder / name):
        hint = did_you_mean(name, packs()) or f"; the packs are {', '.join(packs())}"
        raise AuditError(f"no rule file or pack '{name}'{hint}")
    return folder / name


def _with_bases(path: Path, trail: tuple[Path, ...] = ()) -> list[LoadedFile]:
    is_pack = path == pack_path(path.stem)
    document = pack_document(path.stem) if is_pack else read_yaml(path)
    version = document.value.get("version") if isinstance(document.value, dict) else None
    if isinstance(version, int) and version > RULES_VERSION:
        raise document.error(("version",), f"rule format {version} needs a newer version of auditor")
    current, translated = (document, ()) if version == RULES_VERSION else version1.translate(document, pack_document)
    content = parse_config(current, RuleFile)
    files = [LoadedFile(path, path.stem if is_pack else str(path), document, content, is_pack, translated)]
    if version == RULES_VERSION:
        _refuse_outside_paths(files[0])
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


def _refuse_outside_paths(file: LoadedFile) -> None:
    """A rule file may be a stranger's, so it names only what came with it."""
    content, folder = file.content, file.path.parent.resolve()
    named: dict[tuple[str | int, ...], tuple[object, str]] = {
        **{("extends", position): (base, "--rules") for position, base in enumerate(content.extends)},
        **{("repos", name): (path, "--repo") for name, path in content.repos.items()},
        ("subjects",): (content.subjects, "--subjects"),
    }
    for location, (path, flag) in named.items():
        if isinstance(path, str) and not Path(os.path.realpath(folder / path)).is_relative_to(folder):
            raise file.document.error(location, f"'{path}' is outside this file's folder; name it with {flag} instead")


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
    merged.technologies |= {name: {str(key): it[key] for key in it} for name, it in content.technologies.items()}
    for position, waiver in enumerate(content.waivers):
        merged.waivers.append(LoadedWaiver(waiver, f"{file.name}:{file.document.line(('waivers', position))}"))


def _check_names(file: LoadedFile, known: Collection[str]) -> None:
    content, document = file.content, file.document
    named: Mapping[tuple[str | int, ...], str | None] = {
        **{("severity", name): name for name in content.severity},
        **{("waivers", position, "rule"): waiver.rule for position, waiver in enumerate(content.waivers)},
    }
    for location, name in named.items():
        # One file may serve several datasets, and each of those gets only the packs that suit it.
        if name is not None and name not in known and name not in (shipped := _rules_of_packs()):
            raise document.error(location, f"no rule '{name}'{did_you_mean(name, {*known, *shipped})}")
    for name in set(content.data) & set(VARIABLES):
        raise document.error(("data", name), f"'{name}' is a variable of every rule; choose another name")
    for name, rule in content.rules.items():
        if name in BUILT_IN:
            raise document.error(("rules", name), f"'{name}' is the name of a built-in finding; choose another")
        for column in rule.select if rule.truth else ():
            if fold(column) in HIDDEN_FROM_CHECKS:
                message = f"a rule that derives the label cannot select on '{column}', which gives the label away"
                raise document.error(("rules", name, "select", column), message)


def _rules_of_packs() -> set[str]:
    rules = [each for pack in packs() for each in (pack_document(pack).value.get("rules") or {}).items()]
    others = ((rule or {}).get("reported_as", {}) for _, rule in rules)
    return {*dict(rules), *(name for each in others for name in ([each] if isinstance(each, str) else each.values()))}
