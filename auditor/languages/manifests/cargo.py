"""`Cargo.toml`."""

import tomllib

from auditor.languages.manifests.manifest import Dependency, Manifest, Need, line_of, listed_as, stated, table

_NEEDS = {"dependencies": Need.REQUIRED, "dev-dependencies": Need.DEVELOPMENT, "build-dependencies": Need.DEVELOPMENT}
_FIELDS = {"name": "name", "version": "version", "license": "license", "edition": "edition", "rust-version": "rust"}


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
            wanted = Need.OPTIONAL if details.get("optional") else need
            version = spec if isinstance(spec, str) else str(details.get("version", ""))
            aliases, version = (str(details.get("package", name)),), "^" * version[:1].isdigit() + version
            dependencies.append(Dependency(name, line_of(text, name, section), wanted, aliases, version, section))
    own = {key: value for key, value in table(crate, "package").items() if isinstance(value, str)}
    fields = stated(text, {**table(crate, "workspace", "package"), **own}, "package", _FIELDS)
    fields = [each._replace(value=f">={each.value}") if each.key == "rust" else each for each in fields]
    # An optional dependency is a feature too.
    optional = [each.name for each in dependencies if each.need is Need.OPTIONAL and f'"dep:{each.name}"' not in text]
    fields += listed_as("feature", text, [*table(crate, "features"), *optional], "features")
    return Manifest(dependencies, fields=fields, closed=("feature",) if "workspace" not in crate else ())
