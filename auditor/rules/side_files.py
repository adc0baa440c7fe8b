"""The files beside a dataset that its rules may read. A rule file can name none outside the dataset's folder."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Unknowable
from auditor.datasets.formats.yaml_file import YamlTable
from auditor.datasets.reader import read_table
from auditor.datasets.table import Table
from auditor.files.strict_json import parse_json
from auditor.files.strict_yaml import read_yaml
from auditor.files.text import read_text
from auditor.rules.loader import LoadedFile, RuleSet


class SideFiles:
    """A subject for the functions that open a file of their own, such as a database."""

    def __init__(
        self, rules: RuleSet, table: Table, given: Mapping[str, Path], held: Mapping[str, Any] | None = None
    ) -> None:
        """`given` are the user's own paths, which win. `held` stands in for the files in an inline case."""
        self._declared = {name: file for file in reversed(rules.files) for name in file.content.data}
        self._given, self._held = given, dict(held or {})
        first = next(iter(table.paths), None)
        self.folder = first if first is None or first.is_dir() else first.parent
        # The files that have been found, which no output may replace.
        self.paths: list[Path] = list(given.values())
        joined = [name for file in rules.files if file.content.layout for name in file.content.layout.join]
        for name, path in given.items():
            if name not in (known := [*self._declared, *joined]):
                hint = did_you_mean(name, known) or (f"; they name {', '.join(known)}" if known else "")
                raise AuditError(f"--data {name}: the rules for {table.name} name no such side file{hint}")
            if not path.exists():
                raise AuditError(f"--data {name}: {path} does not exist")

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._declared, *self._held]))

    def path(self, name: str) -> Path:
        """Raises Unknowable where a pack's file is not there."""
        file = self._declared[name]
        return self.locate(name, file.content.data[name], self.folder, file, ("data", name))

    def locate(self, name: str, written: str, folder: Path | None, file: LoadedFile, steps: tuple[str, ...]) -> Path:
        if name in self._given:
            return self._given[name]
        is_hidden = any(part.startswith(".") for part in PurePath(written).parts)
        real = folder and Path(os.path.realpath(folder / written))
        if (
            is_hidden
            or PurePath(written).is_absolute()
            or (folder and real and not real.is_relative_to(folder.resolve()))
        ):
            if not file.is_pack:
                where = "is hidden, or outside the dataset's folder, so a rule file cannot read it"
                raise file.document.error(steps, f"'{written}' {where}; name it with --data {name}=PATH")
        elif folder and real and real.exists():
            self.paths.append(folder / written)
            return folder / written
        problem = f"there is no {written} beside the dataset; name it with --data {name}=PATH"
        raise Unknowable("no-side-file", problem) if file.is_pack else file.document.error(steps, problem)

    def value(self, name: str) -> Any:
        """A JSON or YAML document as it is, the text of a text file, and the records of any other table."""
        if name not in self._held:
            path = self.path(name)
            if path.suffix.lower() == ".json":
                self._held[name] = parse_json(read_text(path).text, str(path))
            elif path.suffix.lower() in YamlTable.suffixes:
                self._held[name] = read_yaml(path).value
            elif path.suffix.lower() in (".txt", ".md", ".sql"):
                self._held[name] = read_text(path).text
            else:
                self._held[name] = read_table(path).records
        return self._held[name]
