"""The .gitignore files of a plain folder, which has no git to ask."""

import re
from contextlib import suppress
from pathlib import Path

from auditor.core import limits
from auditor.files.text import split_bom

# What a line matches, and whether it ignores that or takes it back.
_Rule = tuple[re.Pattern[str], bool]

_LAST_PART_IS_STARS = re.compile(r"(^!?|/)(\*\*?)(/?) *$")
_SPELT_OUT = {"*": "?*", "**": "**/?*"}


class IgnoreFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._rules: dict[str, list[_Rule]] = {}

    def cover(self, path: str, is_folder: bool) -> bool:
        """For an entry of a folder that is not itself ignored. The last matching line of the nearest file decides."""
        folder = path
        while folder:
            folder = folder.rpartition("/")[0]
            if folder not in self._rules:
                self._rules[folder] = _read(self._root / folder / ".gitignore")
            inside = path[len(folder) :].lstrip("/") + "/" * is_folder
            for pattern, ignores in reversed(self._rules[folder]):
                # pathspec's own matching takes in all that lies below, so `!build/` would bring back `build/.env`.
                if pattern.fullmatch(inside):
                    return ignores
        return False


def _read(file: Path) -> list[_Rule]:
    if file.is_symlink() or not file.is_file() or file.stat().st_size > limits.SOURCE_FILE_BYTES:
        return []
    from pathspec import GitIgnoreSpec

    data, rules = file.read_bytes(), list[_Rule]()
    bom, announced = split_bom(data)
    for line in data[len(bom) :].decode(announced or "utf-8", "backslashreplace").splitlines():
        # For bare stars, pathspec gives an expression that matches only part of a path.
        spelt = _LAST_PART_IS_STARS.sub(lambda end: end[1] + _SPELT_OUT[end[2]] + end[3], line)
        with suppress(ValueError, re.error):  # Git passes over a line that is no pattern.
            patterns = GitIgnoreSpec.from_lines([spelt]).patterns
            rules += [(each.regex, bool(each.include)) for each in patterns if each.regex]
    return rules
