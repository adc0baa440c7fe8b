"""The .gitignore files of a plain folder, which has no git to ask."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core import limits
from auditor.files.text import split_bom

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._specs: dict[str, GitIgnoreSpec | None] = {}

    def cover(self, path: str, is_folder: bool) -> bool:
        """For an entry of a folder that is not itself ignored. The nearest file with a matching line decides."""
        folder = path
        while folder:
            folder = folder.rpartition("/")[0]
            if folder not in self._specs:
                self._specs[folder] = _read(self._root / folder / ".gitignore")
            if spec := self._specs[folder]:
                inside = path[len(folder) :].lstrip("/") + "/" * is_folder
                if (is_ignored := spec.check_file(inside).include) is not None:
                    return is_ignored
        return False


def _read(file: Path) -> "GitIgnoreSpec | None":
    if file.is_symlink() or not file.is_file() or file.stat().st_size > limits.SOURCE_FILE_BYTES:
        return None
    from pathspec import GitIgnoreSpec

    data, patterns = file.read_bytes(), []
    bom, announced = split_bom(data)
    for line in data[len(bom) :].decode(announced or "utf-8", "backslashreplace").splitlines():
        with suppress(ValueError, re.error):  # Git passes over a line that is no pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
