"""Finds the database that a row names, and never outside the folder of databases."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from auditor.core.observations import Unknowable
from auditor.files.text import read_text
from auditor.rules.side_files import SideFiles

_SUFFIXES = (".sqlite", ".sqlite3", ".db", ".sql")


class Databases:
    """A subject."""

    def __init__(self, side_files: SideFiles) -> None:
        self._side_files = side_files
        self._found: dict[tuple[str, tuple[str, ...]], tuple[Path | None, str, str]] = {}
        self._listed: dict[tuple[str, ...], dict[str, str]] = {}

    def find(self, name: str, folders: tuple[str, ...]) -> tuple[Path | None, str, str]:
        """Its SQLite file, the text of its `.sql` file, and why there is no SQLite file."""
        if (name, folders) not in self._found:
            path, lack = self._path(name, self._paths(folders))
            is_script = path and path.suffix == ".sql"
            script = read_text(path).text if path and is_script else ""
            self._found[name, folders] = None if is_script else path, script, lack
        return self._found[name, folders]

    def _paths(self, names: Sequence[str]) -> list[Path]:
        found = []
        for name in filter(self._side_files.names.__contains__, names):
            with suppress(Unknowable):
                found.append(self._side_files.path(name))
        return found

    def _path(self, name: str, folders: Sequence[Path]) -> tuple[Path | None, str]:
        if not name:
            return None, "the row names no database"
        if not folders:
            return None, "there are no databases beside the dataset; name their folder with --data databases=FOLDER"
        if re.search(r"^\.|[/\\:\x00]", name):
            return None, f"{name!r:.80} is a path, and not the name of a database in {folders[0]}"
        files = (each for end in _SUFFIXES for each in (name + end, f"{name}/{name}{end}"))
        for folder, file in ((folder, file) for file in files for folder in folders):
            if os.path.isfile(folder / file):  # noqa: PTH113 (a name that is too long raises nothing here)
                if not (real := (folder / file).resolve()).is_relative_to(folder.resolve()):
                    return None, f"{folder / file} is a link that leads out of {folder}"
                return real, f"{folder} has only the schema of {name}"
        return None, f"{folders[0]} has no {name:.80}.sqlite"

    def listed(self, files: Sequence[str], by: str, tables: str, columns: str) -> dict[str, str]:
        key = (*files, by, tables, columns)
        if key not in self._listed:
            self._listed[key] = {}
            for name in (each for each in reversed(files) if self._paths([each])):
                for record in self._side_files.value(name):
                    with suppress(KeyError, TypeError, ValueError, AttributeError):
                        self._listed[key][record[by]] = _script(record[tables], record[columns])
        return self._listed[key]


def listed_schema(files: Sequence[str], by: str, name: str, tables: str, columns: str, *, databases: Databases) -> str:
    """CREATE statements for the record of these side files whose `by` is `name`. Empty where there is none.

    Its `tables` is a list of names, and its `columns` a list of a table's position and a name.
    """
    return databases.listed(files, by, tables, columns).get(name, "")


def _script(tables: Sequence[str], columns: Sequence[tuple[int, str]]) -> str:
    def quoted(name: str) -> str:
        return '"{}"'.format(name.lower().replace('"', '""'))

    own = ((table, dict.fromkeys(quoted(name) for at, name in columns if at == n)) for n, table in enumerate(tables))
    made = (f"CREATE TABLE {quoted(table)} ({', '.join(names)});" for table, names in own if names)
    return "".join(each for each in made if not each.startswith('CREATE TABLE "sqlite_'))
