"""Where functions and packs come from. Ours are listed in the form in which a package lists its entry points."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from auditor.core.errors import AuditError
from auditor.files.bundled import bundled

# Each entry is a function, under the name that expressions call it by.
FUNCTIONS = "auditor.functions"
# Each entry is the path of a folder of rule files, or a package that holds some.
PACKS = "auditor.packs"

SHIPPED_PACKS = bundled("rules")


@cache
def entry_points(group: str) -> Mapping[str, str]:
    """No package can replace one of ours."""
    from importlib import metadata

    own = tomllib.loads(bundled("rules", "entry-points.toml").read_text(encoding="utf-8"))[group]
    return {**own, **{each.name: each.value for each in metadata.entry_points(group=group) if each.name not in own}}


@cache
def packs() -> Mapping[str, Path]:
    found: dict[str, Path] = {}
    for name, target in entry_points(PACKS).items():
        try:
            named = resolve_name(target)
            folder = Path(*named.__path__[:1] if hasattr(named, "__path__") else [named])
        except Exception as error:
            raise AuditError(f"cannot load the packs of '{name}': {error!r}") from error
        found |= {path.stem: path for path in sorted(folder.glob("*.yaml")) if path.stem not in found}
    return found


def pack_path(name: str) -> Path | None:
    """Looking through the installed packages takes a while, so ours are tried first."""
    own = SHIPPED_PACKS / f"{name}.yaml"
    return own if own.parent == SHIPPED_PACKS and own in SHIPPED_PACKS.iterdir() else packs().get(name)
