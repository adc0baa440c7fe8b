"""One dataset in several files: a folder's, in name order, or those that were listed."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.formats import json_lines
from auditor.datasets.formats.markdown import MarkdownTable
from auditor.datasets.formats.packed import without_packing
from auditor.datasets.formats.qrels import is_named_qrels
from auditor.datasets.table import BrokenLines, Edits, Steps, Table, unwrapped

# A folder is read in the first of these that it has. The others may be the same rows again, or notes about them.
_FAMILIES = (
    json_lines.SUFFIXES,
    (".parquet", ".pq"),
    (".arrow",),
    (".csv", ".tsv", ".json", ".xlsx"),
    (".yaml", ".yml"),
    MarkdownTable.suffixes,
)
_NOT_DATA = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json", ".lineage.json")
_HIDDEN = (".", "~$", "__")


class ManyFiles(Table):
    def __init__(self, folder: Path | None, tables: Mapping[Path, Table]) -> None:
        home = folder or Path(os.path.commonpath([file.absolute().parent for file in tables]))
        self._files = list(tables)
        self._parts = {file.absolute().relative_to(home.absolute()).as_posix(): part for file, part in tables.items()}
        self._origins = [(name, row) for name, part in self._parts.items() for row in range(len(part.records))]
        records = [record for part in tables.values() for record in part.records]
        # The fingerprint covers a class as it is stored.
        stored = [record for part in tables.values() for record in unwrapped(part).records]
        meta = next((part.meta for part in tables.values() if part.meta), None)
        super().__init__(folder, records, {"_meta": meta, "facts": stored} if meta else stored)
        self.class_names = {column: names for part in tables.values() for column, names in part.class_names.items()}
        self.remarks = [remark for part in tables.values() for remark in part.remarks]
        self.code_page = ", ".join(sorted({part.code_page for part in tables.values() if part.code_page})) or None
        if broken := [part.broken for part in tables.values() if part.broken]:
            problems = {place: problem for each in broken for place, problem in each.problems.items()}
            self.broken = BrokenLines(problems, broken[0].refusal)

    @property
    def name(self) -> str:
        return str(self.path) if self.path else ", ".join(map(str, self._files))

    @property
    def paths(self) -> list[Path]:
        return [self.path] if self.path else self._files

    @property
    def parts(self) -> Mapping[str, Table]:
        stems = [without_packing(PurePath(name)).with_suffix("").as_posix() for name in self._parts]
        return dict(zip(stems, self._parts.values(), strict=True)) if len(set(stems)) == len(stems) else self._parts

    def place(self, row: int) -> tuple[str, int | None]:
        name, own_row = self._origins[row]
        return self._parts[name].place(own_row)

    def place_within(self, row: int, steps: Steps) -> tuple[str, int | None]:
        name, own_row = self._origins[row]
        return self._parts[name].place_within(own_row, steps)

    def rewrite(
        self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()
    ) -> dict[str, bytes]:
        """The files that change, by their names within the folder."""
        by_part: dict[str, dict[tuple[int, str], Any]] = {name: {} for name in self._parts}
        gone: dict[str, set[int]] = {name: set() for name in self._parts}
        for (row, column), value in edits.items():
            name, own_row = self._origins[row]
            by_part[name][own_row, column] = value
        for name, own_row in map(self._origins.__getitem__, dropped):
            gone[name].add(own_row)
        changed = (name for name in self._parts if by_part[name] or gone[name])
        copies = {name: self._parts[name].rewrite(by_part[name], None, gone[name]) for name in changed}
        return {name: copy for name, copy in copies.items() if isinstance(copy, bytes)}


def data_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, and the other tables. Folders within are searched only if it has no table of its own."""
    files = list(filter(_is_data, folder.iterdir()))
    if not any(map(_is_table, files)):
        files = files_within(folder)
    if not files:
        raise AuditError(f"{folder}: is a folder with no .jsonl file in it, nor any other table")
    first = min(map(_rank, files))
    others = (file for file in files if _rank(file) > first and _is_table(file))
    return sorted(file for file in files if _rank(file) == first), sorted(others)


def files_within(folder: Path) -> list[Path]:
    files: list[Path] = []
    for home, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        files += filter(_is_data, (Path(home, name) for name in names))
    return sorted(files)


def _is_table(file: Path) -> bool:
    return file.suffix.lower() not in MarkdownTable.suffixes


def _is_data(file: Path) -> bool:
    hidden = file.name.startswith(_HIDDEN[:2]) or file.name.endswith(_NOT_DATA) or file.match("cache-*.arrow")
    return not hidden and _rank(file)[0] < len(_FAMILIES)


def _rank(file: Path) -> tuple[int, bool]:
    """A packed file beside its own unpacked copy is the same rows again."""
    bare = file.with_name(without_packing(file).name)
    suffix = bare.suffix.lower()
    suffix = ".tsv" if suffix in (".txt", ".qrels", ".trec") and is_named_qrels(bare) else suffix
    family = next((rank for rank, suffixes in enumerate(_FAMILIES) if suffix in suffixes), len(_FAMILIES))
    return family, bare != file and bare.exists()
