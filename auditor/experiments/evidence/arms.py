"""The forms of evidence. Each arm is a list of blocks, so two arms differ by whole blocks and nothing else."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Unknowable
from auditor.experiments.evidence.anchor import Anchor
from auditor.experiments.evidence.blocks import bare_strings, fragment, neighbours, structure
from auditor.experiments.evidence.codebase import Codebase
from auditor.experiments.evidence.past import names_ever, names_now, provenance

Block = Callable[[Codebase, Anchor], str]


class Arm(NamedTuple):
    blocks: tuple[Block, ...]
    # Whether it is meant for pairs of claims that differ in tense.
    tests_tense: bool = False


ARMS = {
    "none": Arm(()),
    "anchors": Arm((bare_strings,)),
    "file": Arm((neighbours, fragment)),
    "graph": Arm((neighbours, structure)),
    "file+graph": Arm((neighbours, fragment, structure)),
    "graph+git": Arm((neighbours, structure, provenance)),
    "head-only": Arm((neighbours, names_now), tests_tense=True),
    "duo": Arm((neighbours, names_now, names_ever), tests_tense=True),
}


def check_arms(names: Sequence[str]) -> None:
    listed = ", ".join(ARMS)
    if not names:
        raise AuditError(f"name at least one --arm: {listed}")
    for name in names:
        if name not in ARMS:
            raise AuditError(f"unknown arm '{name}'{did_you_mean(name, ARMS)}; the arms are {listed}, or NAME=FILE")


def build_evidence(arm: str, code: Codebase, anchor: Anchor) -> str:
    if not anchor.patterns and arm != "anchors":
        return ""
    try:
        anchor = anchor if arm in ("none", "anchors") else code.focused(anchor)
        return "\n\n".join(filter(None, (block(code, anchor) for block in ARMS[arm].blocks)))
    except Unknowable as problem:
        raise AuditError(f"cannot build the evidence of the arm '{arm}': {problem.detail}") from None
