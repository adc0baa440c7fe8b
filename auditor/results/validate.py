"""`audit validate`."""

from msgspec import UNSET, UnsetType

from auditor.core.findings import Severity
from auditor.core.observations import Outcome, Proof, Status, Story
from auditor.core.rows import Label
from auditor.results.base import Output, Part
from auditor.results.code import CodeReference, Coverage
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import FindingReport, Location, WitnessLine
from auditor.results.rows import NamedRow


class ReadingReport(Part):
    """A proposed interpretation of a claim."""

    text: str
    # By a person, in the file of readings.
    accepted: bool


class ClauseReport(Part):
    """A part of a claim's sentence."""

    words: str
    # None for a part that no check covers.
    observed: Outcome | None


class FactReport(Part, gc=False):
    """One label beside what its subject shows."""

    id: str
    claim: str
    kind: str | None
    label: Label
    observed: Outcome
    status: Status
    reason: str
    rule: str | None
    witnesses: list[WitnessLine]
    detail: str | UnsetType = UNSET
    # What a subject that is no whole path was taken to mean.
    meant: str | UnsetType = UNSET
    clauses: list[ClauseReport] | UnsetType = UNSET
    history: Story | UnsetType = UNSET
    reading: ReadingReport | UnsetType = UNSET
    # For a fact that names its own repository or revision.
    repo: str | UnsetType | None = UNSET
    commit: str | UnsetType | None = UNSET
    # Where it was checked. Left out of a confirmed fact with a witness in the file that its row names.
    subjects: list[str] | UnsetType = UNSET
    # For a fact that is not confirmed. Only with a proof may the label be rewritten.
    proof: Proof | UnsetType = UNSET
    location: Location | UnsetType = UNSET
    waived: str | UnsetType | None = UNSET
    stale: str | UnsetType = UNSET
    stale_since: str | UnsetType = UNSET
    advice: str | UnsetType = UNSET

    @property
    def is_problem(self) -> bool:
        return self.status != Status.CONFIRMED and not self.waived


class RulesIdentity(Part):
    files: list[str]
    hash: str


class Summary(Part):
    """Facts by status. A waived fact also counts under its own status."""

    confirmed: int = 0
    mislabeled: int = 0
    unsupported: int = 0
    ambiguous: int = 0
    unverifiable: int = 0
    waived: int = 0

    def count(self, status: Status) -> int:
        return int(getattr(self, status))


class Category(Part):
    """The facts of one kind and label, by what was observed."""

    kind: str | None
    label: Label
    observed: dict[Outcome, int]


class Cause(Part):
    """The facts that are not confirmed for one reason. Waived ones are left out."""

    status: Status
    reason: str
    ids: list[str]


class ValidateOutput(Output, tag="validate", kw_only=True):
    # False when a fact is neither confirmed nor waived, or a finding is an error.
    ok: bool
    # None for files on disk, and when the facts name several commits.
    commit: str | None
    # Whether uncommitted files were read: those on disk, or with `staged` those of the next commit.
    worktree: bool
    staged: bool | UnsetType = UNSET
    dataset: DatasetIdentity
    rules: RulesIdentity
    summary: Summary
    categories: list[Category]
    causes: list[Cause] = []
    findings: list[FindingReport]
    # Of each rule that has a finding.
    descriptions: dict[str, str] = {}
    facts: list[FactReport]
    # For rows that are not labelled claims: how they were read, and what one is called.
    layout: str | UnsetType = UNSET
    noun: str | UnsetType = UNSET
    # Sentences that say what was not checked.
    notes: list[str] | UnsetType = UNSET
    # For rows that point into a repository: how many each rule could check, and all that they cite.
    coverage: list[Coverage] | UnsetType = UNSET
    references: list[CodeReference] | UnsetType = UNSET
    # For a review: the rows that findings name, up to a limit.
    rows: list[NamedRow] | UnsetType = UNSET
    # The dataset and options with which `audit correct` reads the same rows. None where it cannot take them.
    correct_with: list[str] | UnsetType | None = UNSET

    def findings_of(self, severity: Severity) -> list[FindingReport]:
        return [each for each in self.findings if each.severity == severity]
