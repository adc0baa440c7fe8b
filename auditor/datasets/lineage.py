"""Where a corrected dataset came from: in `_meta`, or in a sidecar for formats with no room for it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.table import Table
from auditor.files.strict_json import parse_json
from auditor.files.text import read_text

LINEAGE_VERSION = 1


def sidecar_path(dataset: Path) -> Path:
    return dataset.parent / f"{dataset.name or dataset.resolve().name}.lineage.json"


def read_meta(table: Table) -> dict[str, Any]:
    """The dataset's `_meta`, with its sidecar's keys on top."""
    meta, name = dict(table.meta), table.name
    if table.path and (sidecar := sidecar_path(table.path)).is_file():
        name = str(sidecar)
        stored = parse_json(read_text(sidecar).text, name)
        if not isinstance(stored, dict):
            raise AuditError(f"{sidecar}: expected a JSON object")
        meta |= stored
    for step in steps(meta):
        version, left_out = step.get("format_version"), step.get("left_out")
        if "corrected_from" in step and isinstance(version, int) and version > LINEAGE_VERSION:
            raise AuditError(f"{name}: lineage format {version} needs a newer version of auditor")
        if not isinstance(left_out, list | None):
            raise AuditError(f"{name}: in the lineage, 'left_out' must be a list")
    return meta


def steps(meta: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each correction that led to this dataset, oldest first."""
    lineage = meta.get("lineage")
    return [step for step in lineage if isinstance(step, dict)] if isinstance(lineage, list) else []


def ancestors(meta: Mapping[str, Any]) -> list[str]:
    """Fingerprints of the datasets that this one was corrected from, oldest first."""
    sources = [step.get(key) for step in steps(meta) for key in ("earlier_ancestor", "corrected_from")]
    return list(dict.fromkeys(str(source) for source in [*sources, meta.get("corrected_from")] if source))


def extend(meta: Mapping[str, Any], step: Mapping[str, Any]) -> dict[str, Any]:
    """The keys to store after one more correction."""
    entry = {"format_version": LINEAGE_VERSION, **step}
    if not steps(meta) and meta.get("corrected_from"):
        entry["earlier_ancestor"] = meta["corrected_from"]  # Recorded by another tool, and about to be replaced.
    earlier = meta.get("lineage") or []  # Another tool may keep a note of its own under this key.
    history = [*(earlier if isinstance(earlier, list) else [earlier]), entry]
    return {"corrected_from": step["corrected_from"], "commit": step["commit"], "lineage": history}
