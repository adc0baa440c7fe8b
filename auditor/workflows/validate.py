"""`audit validate`: every label against its subject, then the dataset as a whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from auditor.core.facts import Fact
from auditor.core.findings import Finding, Severity
from auditor.core.observations import CONFIRMED, FALSE, LABEL_OF, OUTCOMES, TRUE, Observation, Reason, Status, status_of
from auditor.engine.advice import advice
from auditor.engine.engine import Progress
from auditor.engine.view import NOT_THERE
from auditor.quality import dataset_checks
from auditor.quality.row_rules import compile_check
from auditor.quality.rule_findings import assertion_findings, invariant_findings, unused_rules
from auditor.quality.waivers import Waivers
from auditor.relations import defines, uses
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import FindingReport, Location, witness_lines
from auditor.results.validate import Category, FactReport, RulesIdentity, Summary, ValidateOutput
from auditor.rules.builtin import finding
from auditor.rules.plan import ANY, Check, ever
from auditor.workflows.drift import staleness
from auditor.workflows.subject import Workspace

_FEWEST_TO_DOUBT_THE_REPO = 5


class Assessment(NamedTuple):
    """A label beside its observation."""

    fact: Fact
    rule: str | None
    seen: Observation
    status: Status
    # The reason that a waiver gives.
    waived: str | None


def validate_dataset(
    workspace: Workspace, progress: Progress | None = None, expect_fingerprint: str | None = None
) -> ValidateOutput:
    facts = workspace.dataset.facts if workspace.rules.labelled else []
    wait = workspace.engine.start([workspace.own_task(fact) for fact in facts])
    # Workers read the subject meanwhile.
    identity = workspace.dataset.identify()
    findings = [*_identity_findings(identity, expect_fingerprint), *_dataset_findings(workspace, progress)]
    if workspace.workers.count > 1:
        workspace.dataset.table.place(0)  # Finding each row's line is a pass over the file, best made before the wait.
    waivers = Waivers(workspace.rules.waivers)
    assessments = judge_labels(workspace, wait(progress), waivers)
    findings += _subject_findings(workspace, assessments)
    examined = workspace.kind.examine(workspace, progress) if workspace.kind else None
    findings = _settle(workspace, [*findings, *(examined.findings if examined else ())], waivers)
    counts = Counter(each.status for each in assessments)
    failing = sum(each.status != CONFIRMED and each.waived is None for each in assessments)
    output = ValidateOutput(
        ok=not failing and all(each.severity != Severity.ERROR for each in findings),
        commit=workspace.commit,
        worktree=workspace.options.worktree,
        dataset=identity,
        rules=RulesIdentity([file.name for file in workspace.rules.files], workspace.rules.hash),
        summary=Summary(
            **{str(status): counts[status] for status in Status}, waived=len(assessments) - counts[CONFIRMED] - failing
        ),
        categories=_categories(assessments),
        findings=_finding_reports(workspace, findings),
        facts=[fact_report(workspace, each) for each in assessments],
    )
    if examined:
        examined.add_to(output)
    return output


def judge_labels(workspace: Workspace, observations: Sequence[Observation], waivers: Waivers) -> list[Assessment]:
    """The one place where labels meet observations."""
    assessments = []
    for fact, seen in zip(workspace.dataset.facts, observations, strict=False):
        rule, status = workspace.plans[fact.row].rule, status_of(fact.label, seen.outcome)
        waived = None if status == CONFIRMED else waivers.reason_for_fact(fact.id, rule)
        assessments.append(Assessment(fact, rule, seen, status, waived))
    return assessments


def fact_report(workspace: Workspace, assessment: Assessment) -> FactReport:
    fact, rule, seen, status, waived = assessment
    claim, witnesses = fact.claim, witness_lines(seen.witnesses)
    report = FactReport(claim.id, claim.text, fact.kind, fact.label, seen.outcome, status, seen.reason, rule, witnesses)
    if seen.detail:
        report.detail = seen.detail
    if seen.history:
        report.history = seen.history
    if claim.repo or claim.rev:
        report.repo, report.commit = claim.repo, workspace.own_task(fact)[0].commit
    if status != CONFIRMED:
        subjects = dict.fromkeys(leaf.subject for leaf in workspace.plans[fact.row].check.leaves())
        report.subjects, report.waived = list(filter(None, subjects)), waived
        report.location = _location(workspace, fact)
        if stale := staleness(workspace, fact, seen):
            report.stale, report.stale_since = stale.phrase, stale.since or msgspec.UNSET
        report.advice = advice(seen, stale.phrase if stale else None)
    return report


def _identity_findings(identity: DatasetIdentity, expected: str | None) -> Iterator[Finding]:
    prints = [identity.fingerprint, identity.label_fingerprint, identity.claim_fingerprint]
    if expected is not None and expected.strip().lower() not in prints:
        yield finding("fingerprint-mismatch", f"expected the fingerprint {expected}, but the dataset's is {prints[0]}")


def _dataset_findings(workspace: Workspace, progress: Progress | None) -> Iterator[Finding]:
    dataset, rules = workspace.dataset, workspace.rules
    yield from dataset_checks.duplicate_ids(dataset.facts)
    yield from dataset_checks.meta_counts(dataset.meta, dataset.facts, rules.labelled)
    for loaded in rules.active():
        if loaded.rule.require:
            yield from invariant_findings(loaded, dataset.facts)
        elif loaded.rule.check:
            yield from compile_check(loaded)(workspace, progress)
    if rules.labelled:
        yield from dataset_checks.repeated_claims(dataset.facts)
    if rules.labelled and rules.severity.get("label-leak") != "off":
        from auditor.quality.leaks import label_leaks

        yield from label_leaks(dataset.facts, workspace.answer_fields)


def _subject_findings(workspace: Workspace, assessments: Sequence[Assessment]) -> Iterator[Finding]:
    facts = workspace.dataset.facts
    asserted = list(workspace.planner.assertions(facts, workspace.plans))
    answers = workspace.engine.observe_all([workspace.task(fact.claim, check) for _, fact, check in asserted])
    yield from assertion_findings((rule, fact, seen) for (rule, fact, _), seen in zip(asserted, answers, strict=True))
    yield from unused_rules(workspace.rules.active(), workspace.planner.used, facts, workspace.dataset.columns)
    if assessments:
        right = [LABEL_OF.get(each.seen.outcome, each.fact.label) for each in assessments]
        yield from dataset_checks.thin_categories(facts, right)
        yield from _values_that_are_not_code(workspace, assessments)
    if len(assessments) >= _FEWEST_TO_DOUBT_THE_REPO and all(
        assessment.seen.reason in NOT_THERE for assessment in assessments
    ):
        yield finding(
            "no-subject-found", f"none of the facts' subjects is in {workspace.repo}; check --repo and --subjects"
        )
    on_disk = assessments and workspace.commit is None and not any(fact.claim.repo or fact.claim.rev for fact in facts)
    if on_disk and workspace.pinned and not workspace.options.worktree:
        cause = f"the dataset pins {workspace.pinned}, but {workspace.repo} is a plain folder"
        yield finding("pin-ignored", f"{cause}, so its files were read as they are")


def _values_that_are_not_code(workspace: Workspace, assessments: Sequence[Assessment]) -> Iterator[Finding]:
    """A fact can be confirmed by an anchor, such as its file existing, while its sentence names something else."""
    suspects = []
    for assessment in assessments:
        claim, plan = assessment.fact.claim, workspace.plans[assessment.fact.row]
        if assessment.seen.outcome != TRUE or plan.check.resolves_names or not (claim.value and claim.subject):
            continue
        if not any(leaf.resolves_names or leaf.value == claim.value for leaf in plan.check.leaves()):
            as_code = Check(
                ANY,
                parts=tuple(
                    Check(op, claim.value, claim.subject) for op in (uses.RELATION.name, defines.RELATION.name)
                ),
            )
            suspects.append((claim, ever(as_code) if plan.tense == "past" else as_code))
    for (claim, _), seen in zip(
        suspects, workspace.engine.observe_all([workspace.task(*each) for each in suspects]), strict=True
    ):
        if seen.outcome == FALSE or seen.reason == Reason.NOT_A_NAME:
            message = f"{claim.id} is true by its anchor, but its value '{claim.value}' is not code in {claim.subject}"
            yield finding("value-not-code", message, (claim.id,), field="value", witnesses=seen.witnesses)


def _settle(workspace: Workspace, findings: Sequence[Finding], waivers: Waivers) -> list[Finding]:
    """Apply the rule files' severities and waivers, and put the gravest first."""
    kept = [waivers.apply(each) for each in filter(None, map(workspace.rules.graded, findings))]
    kept += filter(None, map(workspace.rules.graded, waivers.stale()))
    return sorted(kept, key=lambda each: list(Severity).index(each.severity))


def _finding_reports(workspace: Workspace, findings: Sequence[Finding]) -> list[FindingReport]:
    named = {each.ids[0] for each in findings if each.ids}
    rows = {fact.claim.id: fact for fact in workspace.dataset.facts if fact.claim.id in named}
    return [
        FindingReport.of(each, _location(workspace, rows.get(each.ids[0]) if each.ids else None)) for each in findings
    ]


def _location(workspace: Workspace, fact: Fact | None) -> Location:
    return Location(workspace.dataset.name) if fact is None else Location(*workspace.dataset.table.place(fact.row))


def _categories(assessments: Sequence[Assessment]) -> list[Category]:
    counts = Counter((each.fact.kind, each.fact.label, each.seen.outcome) for each in assessments)
    return [
        Category(kind, label, {outcome: counts[kind, label, outcome] for outcome in OUTCOMES})
        for kind in dict.fromkeys(kind for kind, _, _ in counts)
        for label in (True, False, None)
        if any(counts[kind, label, outcome] for outcome in OUTCOMES)
    ]
