"""Project defaults: `[tool.audit]` in the nearest pyproject.toml. A flag on the command line always wins."""

import os
import tomllib
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from auditor.core.errors import AuditError, did_you_mean
from auditor.files.text import read_text

_TYPES: dict[str, type] = {
    **dict.fromkeys(("dataset", "repo", "subjects", "rev", "expect-fingerprint"), str),
    **dict.fromkeys(("records", "encoding", "delimiter", "sheet"), str),
    **dict.fromkeys(("header-row", "jobs"), int),
    **dict.fromkeys(("worktree", "cache"), bool),
    "rules": list,
    "fields": dict,
}
_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list of strings",
    dict: "a table",
}
_PATHS = ("dataset", "repo", "subjects")
# The commands that read the project's dataset or its repository.
COMMANDS_WITH_DEFAULTS = ("validate", "correct", "drift", "fingerprint", "generate", "interpret")


def project_defaults() -> dict[str, dict[str, Any]]:
    """A click default map, with paths made relative to the current folder."""
    file, table = _nearest_table()
    defaults = {}
    for written, given in table.items():
        key = written.replace("_", "-")
        value: Any = [given] if key == "rules" and isinstance(given, str) else given
        if key not in _TYPES:
            raise AuditError(f"{file}: [tool.audit] has no key '{written}'{did_you_mean(key, _TYPES)}")
        if type(value) not in (_TYPES[key],) or (key == "rules" and not all(isinstance(name, str) for name in value)):
            raise AuditError(f"{file}: [tool.audit] {written} must be {_TYPE_NAMES[_TYPES[key]]}")
        if key in _PATHS:
            value = os.path.normpath(file.parent / value)
        elif key == "rules":
            value = [str(file.parent / name) if (file.parent / name).is_file() else name for name in value]
        elif key == "fields":
            value = [f"{column}={field}" for column, field in value.items()]
        defaults[key.replace("-", "_")] = value
    shared = {key: defaults[key] for key in ("repo", "jobs", "cache") if key in defaults}
    return {**dict.fromkeys(COMMANDS_WITH_DEFAULTS, defaults), "generate": {"temporal": shared, "traps": shared}}


def defaults_for(dataset: Path) -> dict[str, Any]:
    """The project's defaults if this is its dataset. Another may be scenarios, which its rules would misread."""
    defaults = project_defaults()["validate"]
    return defaults if "dataset" in defaults and Path(defaults["dataset"]).resolve() == dataset.resolve() else {}


def is_project_default(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.DEFAULT_MAP


def is_other_dataset() -> bool:
    """Whether the command line names another dataset than the project's, whose pins then do not apply."""
    ctx = click.get_current_context()
    usual = (ctx.default_map or {}).get("dataset")
    return usual is not None and Path(usual).resolve() != Path(ctx.params["dataset"]).resolve()


def _nearest_table() -> tuple[Path, dict[str, Any]]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        file = Path(os.path.relpath(folder / "pyproject.toml"))
        text = read_text(file).text if file.is_file() else ""
        if "audit" in text:  # Another tool's mistake in the file is no concern of ours.
            try:
                table = tomllib.loads(text).get("tool", {}).get("audit")
            except (tomllib.TOMLDecodeError, AttributeError) as error:
                raise AuditError(f"{file}: invalid TOML: {error}") from None
            if isinstance(table, dict):
                return file, table
        if (folder / ".git").exists():
            break
    return Path(), {}
