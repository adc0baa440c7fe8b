"""Evidence that the user's own retriever made, given as `--arm NAME=FILE`."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from auditor.core.errors import AuditError, abridge, counted
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.ids import respelt_ids
from auditor.datasets.reader import read_table
from auditor.datasets.table import fold
from auditor.experiments.evidence.arms import ARMS, check_arms

_NAME = re.compile(r"\w[\w.+@-]*")
_COLUMNS = ("id", "evidence")


class SuppliedEvidence(NamedTuple):
    path: Path
    # By the id of each fact.
    texts: Mapping[str, str]

    @property
    def fingerprint(self) -> str:
        return fingerprint(sorted(self.texts.items()))


def read_arms(
    arms: Sequence[str], ids: Sequence[str], warn: Callable[[str], None]
) -> tuple[list[str], dict[str, SuppliedEvidence]]:
    """The name of every arm, and the evidence of those that come with a file."""
    names, supplied = list[str](), dict[str, SuppliedEvidence]()
    for arm in arms:
        name, equals, written = map(str.strip, arm.partition("="))
        names.append(name)
        if not equals:
            check_arms([name])
        elif not (written and _NAME.fullmatch(name)):
            raise AuditError(f"--arm '{arm}': expected NAME=FILE, where the name is one word, as in bm25=bm25.jsonl")
        elif name in ARMS or name in supplied:
            raise AuditError(f"--arm '{arm}': there is already an arm '{name}'; choose another name")
        else:
            path = Path(written).expanduser()
            supplied[name] = SuppliedEvidence(path, _read(path, ids, warn))
    if not names:
        check_arms(names)
    return list(dict.fromkeys(names)), supplied


def _read(path: Path, ids: Sequence[str], warn: Callable[[str], None]) -> dict[str, str]:
    records = read_table(path).records
    columns = {fold(column): column for record in records for column in record}
    for wanted in _COLUMNS:
        if wanted not in columns:
            found = abridge(list(columns.values()))
            raise AuditError(f"{path}: no column '{wanted}'; an arm needs 'id' and 'evidence', and this has {found}")
    texts: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        key = cell_text(record.get(columns["id"]))
        if key is None:
            raise AuditError(f"{path}: record {number} has no id")
        if key in texts:
            raise AuditError(f"{path}: the id {key} has several rows; join its passages in one cell, or list them")
        texts[key] = _text(record.get(columns["evidence"]))
    known = set(ids)
    respelt = respelt_ids(texts.keys(), known)
    texts = {respelt.get(key, key): text for key, text in texts.items()}
    if missing := [key for key in ids if key not in texts]:
        raise AuditError(
            f"{path}: no row for {counted(len(missing), 'fact')}: {abridge(missing)}. "
            "Where nothing was retrieved, give a row with empty evidence"
        )
    if spare := [key for key in texts if key not in known]:
        warn(f"{path}: the dataset lacks the ids of {counted(len(spare), 'row')}, left out: {abridge(spare)}")
    return {key: texts[key] for key in ids}


def _text(cell: Any) -> str:
    """Code keeps its indentation. A list is the passages that were retrieved, in order."""
    if isinstance(cell, list):
        return "\n\n".join(filter(None, map(_text, cell)))
    return cell if isinstance(cell, str) and cell.strip() else cell_text(cell) or ""
