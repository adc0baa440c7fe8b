"""A folder's copy: the files that changed, and every other file as it is."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from auditor.datasets import lineage
from auditor.datasets.card import Card
from auditor.datasets.table import Table, unwrapped

# What a tool keeps about the original itself. In a copy it would pass the copy off as that.
_NOT_CARRIED = (".git", ".cache", lineage.SUFFIX)


def copied_files(folder: Path, changed: Mapping[str, bytes | Path]) -> dict[str, bytes | Path]:
    stale = {place for name in changed for place in lineage.sidecar_places(folder / name)}
    carried = {
        file.relative_to(folder).as_posix(): _source(file, folder) for file in _files(folder) if file not in stale
    }
    return {**carried, **changed}


def recounted(folder: Path, original: Table, copy: Table) -> dict[str, bytes]:
    """The card, where it counts rows that are gone."""
    before, after = (
        {
            part.path.relative_to(folder).as_posix(): len(part.records)
            for part in unwrapped(table).parts.values()
            if part.path
        }
        for table in (original, copy)
    )
    return Card(folder).recounted(
        {file: rows - after[file] for file, rows in before.items() if rows > after.get(file, rows)}
    )


def _files(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name in _NOT_CARRIED or entry.name.startswith(".audit-staging-"):
            continue
        if entry.is_dir() and not entry.is_symlink() and any(entry.iterdir()):
            yield from _files(entry)
        elif entry.is_symlink() or entry.is_file() or entry.is_dir():
            yield entry


def _source(file: Path, folder: Path) -> Path:
    """A link that leads out of the dataset stays a link, so that nothing else on the disk is copied into it.

    Hugging Face's cache keeps each file of `snapshots/COMMIT` as a link into `blobs`.
    """
    real, home = Path(os.path.realpath(file)), folder.resolve()
    blobs = [each.parent / "blobs" for each in home.parents if each.name == "snapshots"]
    return real if real.is_file() and (real.is_relative_to(home) or real.parent in blobs) else file
