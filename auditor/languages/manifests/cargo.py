"""`Cargo.toml`."""

import tomllib

from auditor.languages.manifests.manifest import Dependency, Manifest, Need, line_of, table

_NEEDS = {"dependencies": Need.REQUIRED, "dev-dependencies": Need.DEVELOPMENT, "build-dependencies": Need.DEVELOPMENT}


def read_crate(text: str) -> Manifest:
    crate = tomllib.loads(text)
    owners = [crate, *table(crate, "target").values()]
    sections = [(section, table(owner, section), need) for owner in owners for section, need in _NEEDS.items()]
    # A manifest that is only a workspace stands for its members.
    shared = Need.PINNED if "package" in crate else Need.REQUIRED
    sections.append(("workspace.dependencies", table(crate, "workspace", "dependencies"), shared))
    dependencies = []
    for section, listed, need in sections:
        for name, spec in listed.items():
            details = spec if isinstance(spec, dict) else {}
            stated = Need.OPTIONAL if details.get("optional") else need
            dependencies.append(
                Dependency(name, line_of(text, name, section), stated, (str(details.get("package", name)),))
            )
    return Manifest(dependencies)
