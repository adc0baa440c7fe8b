"""What `audit generate` reports."""

from enum import StrEnum

from msgspec import UNSET, UnsetType

from auditor.results.base import Output, Part
from auditor.results.findings import FindingReport


class SetKind(StrEnum):
    TEMPORAL = "temporal"
    TRAPS = "traps"


class GeneratorSettings(Part, kw_only=True):
    """All that decides a generated set's bytes, besides the commit."""

    kind: SetKind
    count: int
    seed: int
    # Of a temporal set.
    mix: str | UnsetType = UNSET
    # Unless it is the kind's usual one.
    relation: str | UnsetType = UNSET
    include: list[str]
    exclude: list[str]
    template: str


class GeneratedDataset(Part, kw_only=True):
    path: str
    label_fingerprint: str
    claim_fingerprint: str
    # Of claims. A temporal fact is two.
    count: int


class GenerateOutput(Output, tag="generate", kw_only=True):
    commit: str
    generator: GeneratorSettings
    dataset: GeneratedDataset
    # The number of claims in each category.
    kinds: dict[str, int]
    # The number of proposals that were ambiguous or unverifiable, by reason.
    dropped: dict[str, int]
    # Label leaks that no draw was free of.
    findings: list[FindingReport]
    warnings: list[str] = []
