"""Ids are compared as they were typed, with one exception."""

import re
from collections.abc import Collection

_WHOLE_AS_DECIMAL = re.compile(r"(-?\d+)\.0")


def respelt_ids(ids: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The known id for each that differs from it as `1.0` does from `1`, unless either side holds both.

    pandas writes whole numbers so once their column has a gap.
    """
    pairs = {key: whole[1] for key in ids if key not in known and (whole := _WHOLE_AS_DECIMAL.fullmatch(key))}
    pairs |= {key: f"{key}.0" for key in ids if key not in known and key.lstrip("-").isdecimal()}
    return {key: other for key, other in pairs.items() if other in known and other not in ids}


def respelling_note(respelt: dict[str, str]) -> str:
    key, other = min(respelt.items())
    return f"ids such as {key} were joined to {other}: one file writes whole numbers as decimals"
