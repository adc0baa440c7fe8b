"""The files beside a dataset that its rules may read. A rule file can name none outside the dataset's folder."""

import json
import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Unknowable
from auditor.core.rows import Record
from auditor.datasets.formats.yaml_file import YamlTable
from auditor.datasets.joined import filled_in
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
        self._given, self._held, self._standing_in = given, dict(held or {}), set(held or ())
        self._own = {part.path for part in table.parts.values()}
        self._records: dict[tuple[str, str], list[Record]] = {}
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
        return self._given.get(name) or self._find(name, file.content.data[name], self.folder, file, ("data", name))

    def beside(self) -> dict[str, Path]:
        """Those that are in the dataset's folder, without the user having named them."""
        found = {}
        for name in sorted(self._declared.keys() - self._given.keys()):
            with suppress(Unknowable):
                path = self.path(name)
                if self.folder and ".." not in path.relative_to(self.folder).parts:
                    found[name] = path
        return found

    def joined_to(self, part: Table, name: str, template: str, file: LoadedFile) -> Path:
        """What the user names goes with their dataset alone. For a folder of files it may be a folder."""
        own = part.path or Path()
        written = filled_in(template, own)
        if (given := self._given.get(name)) and part.path in self._own:
            if not (given.is_dir() and written != template):
                return given
            return self._find(name, PurePath(written).name, given, file, ("layout", "join", name))
        return self._find(name, written, part.path and own.parent, file, ("layout", "join", name))

    def _find(self, name: str, written: str, folder: Path | None, file: LoadedFile, steps: tuple[str, ...]) -> Path:
        # Only a pack may look in the folder above.
        above, found = file.is_pack and written.startswith("../"), written
        parts = PurePath(written).parts[above:]
        is_allowed = not (PurePath(written).is_absolute() or any(part.startswith(".") for part in parts))
        if folder and is_allowed and "*" in written:
            found = next((each.relative_to(folder).as_posix() for each in sorted(folder.glob(written))), written)
        if not is_allowed or (folder and not _lies_in(folder / found, folder / ".." if above else folder)):
            if not file.is_pack:
                where = "is hidden, or outside the dataset's folder, so a rule file cannot read it"
                raise file.document.error(steps, f"'{written}' {where}; name it with --data {name}=PATH")
        elif folder and (folder / found).exists():
            self.paths += [folder / found] * (folder / found not in self.paths)
            return folder / found
        problem = f"there is no {written} beside the dataset; name it with --data {name}=PATH"
        raise Unknowable("no-side-file", problem) if file.is_pack else file.document.error(steps, problem)

    def records(self, name: str, file: str = "") -> Any:
        """Those of a side file, or of one file in a side folder."""
        if name in self._standing_in:
            return self._held[name].get(file, []) if file else self._held[name]
        if (name, file) not in self._records:
            path = self.path(name)
            if file and path.is_dir():
                path = self._find(name, file, path, self._declared[name], ("data", name))
            self._records[name, file] = read_table(path).records
        return self._records[name, file]

    def value(self, name: str) -> Any:
        """A JSON, YAML or TOML document as it is, the text of a text file, and the records of any other table."""
        if name not in self._held:
            path = self.path(name)
            if path.suffix.lower() == ".json":
                self._held[name] = parse_json(read_text(path).text, str(path))
            elif path.suffix.lower() in YamlTable.suffixes:
                self._held[name] = read_yaml(path).value
            elif path.suffix.lower() == ".toml":
                self._held[name] = _toml(path)
            elif path.suffix.lower() in (".txt", ".md", ".sql"):
                self._held[name] = read_text(path).text
            else:
                self._held[name] = read_table(path).records
        return self._held[name]


def _lies_in(path: Path, folder: Path) -> bool:
    """Hugging Face's cache keeps each file of `snapshots/COMMIT` as a link into `blobs`."""
    real, home = Path(os.path.realpath(path)), folder.resolve()
    blobs = [each.parent / "blobs" for each in home.parents if each.name == "snapshots"]
    return real.is_relative_to(home) or real.parent in blobs


def _toml(path: Path) -> Any:
    try:
        return json.loads(json.dumps(tomllib.loads(read_text(path).text), default=str))
    except tomllib.TOMLDecodeError as error:
        raise AuditError(f"{path}: not valid TOML: {error}") from None
