"""The configs of a Hugging Face dataset that only repeat its others."""

from collections.abc import Mapping
from pathlib import Path

from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import Table


def repeating_configs(configs: Mapping[str, list[Path]], tables: Mapping[Path, Table]) -> dict[str, int]:
    """Each, with the number of its rows that no other has. The largest are tried first."""
    parts = {name: [tables[file] for file in files if file in tables] for name, files in configs.items()}
    shared = [set(part.columns) for own in parts.values() for part in own if part.records]
    columns = sorted(set.intersection(*shared)) if shared else []
    if len(configs) < 2 or 2 * len(columns) <= min(map(len, shared), default=0):
        return {}
    rows = {
        name: {fingerprint([record.get(column) for column in columns]) for part in own for record in part.records}
        for name, own in parts.items()
    }
    repeating: dict[str, int] = {}
    for name in sorted(rows, key=lambda name: len(rows[name]))[::-1]:
        common = [rows[name] & own for other, own in rows.items() if other not in (name, *repeating)]
        found = len(set().union(*common))
        # One that gathers several others stays a repeat when a few rows are corrected in those alone.
        gathers = found > max([0, *map(len, common)]) and found >= 0.8 * len(rows[name])
        if gathers or found == len(rows[name]):
            repeating[name] = len(rows[name]) - found
    return repeating
