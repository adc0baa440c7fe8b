"""Finding a row's repository in a folder of clones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OWNER_AND_NAME = re.compile(r"(?:([\w.-]+)(?:/|__))?([\w.-]+?)(?:\.git)?/?\Z")


def is_repository(folder: Path) -> bool:
    """A work tree's top, or a bare repository."""
    with suppress(OSError, ValueError):
        return (folder / ".git").exists() or ((folder / "HEAD").is_file() and (folder / "objects").is_dir())
    return False


def find_clone(folder: Path, name: str) -> Path | None:
    """`name` is `owner/name` or an address that ends so. The folder may be that clone itself."""
    spellings = [each + ending for each in _spellings(name) for ending in ("", ".git")]
    inside = next((folder / each for each in spellings if is_repository(folder / each)), None)
    return inside or (folder if is_repository(folder) and folder.resolve().name in spellings else None)


def holds_clones(folder: Path) -> bool:
    with suppress(OSError):
        return not is_repository(folder) and any(map(is_repository, (*folder.glob("*/"), *folder.glob("*/*/"))))
    return False


def _spellings(name: str) -> Iterator[str]:
    found = _OWNER_AND_NAME.search(name[-300:])
    if found and not {found[1], found[2]} & {".", ".."}:
        yield from [f"{found[1]}/{found[2]}", f"{found[1]}__{found[2]}"] if found[1] else []
        yield found[2]
