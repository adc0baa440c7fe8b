"""`audit validate`: every label against its subject, then the dataset as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from auditor.core.errors import abridge, counted
from auditor.core.findings import Finding, Severity
from auditor.core.observations import (
    CONFIRMED,
    FALSE,
    LABEL_OF,
    OUTCOMES,
    STATUSES,
    TRUE,
    Reason,
    Status,
)
from auditor.core.rows import Kind
from auditor.datasets.formats.markdown import is_markdown
from auditor.datasets.items import ItemSet
from auditor.engine.engine import Progress
from auditor.engine.planned_facts import PlannedFacts
from auditor.quality import dataset_checks
from auditor.quality.item_checks import item_findings, item_notes, refuse_unmapped_facts
from auditor.quality.rule_findings import assertion_findings, unused_rules
from auditor.quality.waivers import Waivers
from auditor.relations import defines, uses
from auditor.results.code import CITED, CITING_FIELDS
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import FindingReport, Location
from auditor.results.validate import Category, Cause, FactReport, RulesIdentity, Summary, ValidateOutput
from auditor.rules.builtin import finding
from auditor.rules.plan import ANY, Check, ever
from auditor.rules.runner import RulesRun, run_rules
from auditor.workflows import doubts
from auditor.workflows.assessment import Assessment, awaits_acceptance, fact_report, judge_labels
from auditor.workflows.named_rows import correct_with, named_rows
from auditor.workflows.opening import Opened
from auditor.workflows.subject import Workspace

_CHOICES_WORTH_A_WORKER = 80_000


class Audited(NamedTuple):
    """All that `validate` finds, which `correct` starts from."""

    identity: DatasetIdentity
    assessments: list[Assessment]
    # With the rule files' severities and waivers, gravest first.
    findings: list[Finding]
    run: RulesRun


def validate_dataset(
    workspace: Workspace, progress: Progress | None = None, expect_fingerprint: str | None = None
) -> ValidateOutput:
    identity, assessments, found, run = audit_dataset(workspace, progress, expect_fingerprint)
    findings = finding_reports(workspace.opened, found)
    counts = Counter(each.status for each in assessments)
    failing = sum(each.is_problem for each in assessments)
    facts = [fact_report(workspace.planned, each) for each in assessments]
    output = ValidateOutput(
        ok=not failing and all(each.severity != Severity.ERROR for each in findings),
        commit=workspace.repositories.commit,
        worktree=workspace.options.is_uncommitted,
        staged=workspace.options.staged or msgspec.UNSET,
        dataset=identity,
        rules=RulesIdentity([file.name for file in workspace.opened.rules.files], workspace.opened.rules.hash),
        summary=Summary(
            **{str(status): counts[status] for status in Status}, waived=len(assessments) - counts[CONFIRMED] - failing
        ),
        categories=_categories(assessments),
        causes=_causes(facts),
        findings=findings,
        descriptions={
            rule: workspace.opened.rules.describe(rule) for rule in dict.fromkeys(each.rule for each in findings)
        },
        facts=facts,
    )
    _add_how_it_was_read(output, workspace.opened, run)
    dataset = workspace.opened.dataset
    # A document's references are mended in it, and not decided on.
    if (counts[CONFIRMED] < len(facts) or any(each.ids for each in findings)) and not is_markdown(dataset.table):
        gravest = sorted(findings, key=lambda each: not each.needs_decisions)
        output.rows = named_rows(dataset, (key for each in gravest for key in each.shown_ids))
        path = None if dataset.table.broken else dataset.table.path
        output.correct_with = correct_with(
            path, workspace.opened.reading, workspace.options.rules, workspace.options.data
        )
    return output


def _add_how_it_was_read(output: ValidateOutput, opened: Opened, run: RulesRun) -> None:
    """And what was left unchecked."""
    dataset, table = opened.dataset, opened.dataset.table
    notes, phrase, noun = list(run.remarks.notes), opened.description, opened.rules.noun
    if isinstance(dataset, ItemSet):
        notes[:0], noun = item_notes(dataset, run.called), noun or "item"
    if CITED in run.remarks.lists:
        output.references = [each.reference() for each in run.remarks.lists[CITED]]
        fields = abridge(run.remarks.lists[CITING_FIELDS])
        phrase, noun = ("Markdown", "file") if is_markdown(table) else (f"rows that cite code in {fields}", noun)
    notes += table.remarks
    if table.passed_over:
        notes.append(
            f"Passed over, as a repeat, of another format or holding no table: {abridge(table.passed_over, 5)}."
        )
    own = {each.name for each in opened.rules.active() if not each.file.is_pack}
    # Every set of items gets the same few rules, so their counts would say nothing.
    coverage = [each for each in run.coverage if opened.kind is Kind.ROWS or each.rule in own or each.not_checked]
    if coverage or opened.kind is Kind.ROWS:
        output.coverage = coverage
    if opened.kind is not Kind.FACTS:
        output.layout, output.noun = phrase, noun or "row"
    if notes or output.layout:
        output.notes = notes


def audit_dataset(workspace: Workspace, progress: Progress | None, expect_fingerprint: str | None = None) -> Audited:
    facts = workspace.opened.dataset.rows if workspace.opened.kind is Kind.FACTS else []
    wait = workspace.repositories.engine.start([workspace.planned.task(fact) for fact in facts])
    overlapping = _overlaps(workspace)
    # Workers read the subject, and look for copies, meanwhile.
    identity = workspace.opened.dataset.identify()
    run = run_rules(workspace.opened.rules.active(), workspace.subjects(), progress)
    by_rules = [*_identity_findings(identity, expect_fingerprint), *_table_findings(workspace.opened), *run.findings]
    findings = list(_label_findings(workspace))
    if workspace.workers.count > 1:
        workspace.opened.dataset.table.place(
            0
        )  # Finding each row's line is a pass over the file, best made before the wait.
    waivers = Waivers(workspace.opened.rules.waivers)
    assessments = judge_labels(workspace.planned, wait(progress), waivers)
    findings += _subject_findings(workspace.planned, assessments)
    findings += doubts.no_cited_path_found(run.remarks.lists.get(CITED, ()))
    return Audited(identity, assessments, _settle(workspace.opened, [*by_rules, *overlapping, *findings], waivers), run)


def _identity_findings(identity: DatasetIdentity, expected: str | None) -> Iterator[Finding]:
    prints = [identity.fingerprint, identity.label_fingerprint, identity.claim_fingerprint]
    if expected is not None and expected.strip().lower() not in prints:
        yield finding("fingerprint-mismatch", f"expected the fingerprint {expected}, but the dataset's is {prints[0]}")


def _table_findings(opened: Opened) -> Iterator[Finding]:
    dataset = opened.dataset
    yield from dataset_checks.duplicate_ids(dataset.rows)
    if opened.kind is Kind.ROWS and (broken := dataset.table.broken):
        for fact in dataset.rows:
            if problem := broken.problems.get(dataset.table.place(fact.position)):
                yield finding("bad-row", problem, (fact.id,), advice="Mend the row. Until then it cannot be checked.")
    yield from dataset_checks.meta_counts(dataset.meta, dataset.rows, opened.kind is Kind.FACTS)


def _overlaps(workspace: Workspace) -> Iterator[Finding]:
    if not workspace.options.against:
        return iter(())
    from auditor.quality.overlap import overlaps

    dataset, workers = workspace.opened.dataset, workspace.workers
    # A test split's keys are often withheld.
    others = (workspace.opened.load(source, needs_keys=False) for source in workspace.options.against)
    # A worker costs much memory, and gains time only while this process has many choices to test.
    is_shared = workers.count > 1 and sum(len(fact.claim.choices) for fact in dataset.rows) >= _CHOICES_WORTH_A_WORKER
    return overlaps(dataset, others, workers.map_slow if is_shared else map)


def _label_findings(workspace: Workspace) -> Iterator[Finding]:
    dataset, tests_leaks = workspace.opened.dataset, workspace.opened.rules.severity.get("label-leak") != "off"
    if isinstance(dataset, ItemSet):
        if workspace.options.repo:
            refuse_unmapped_facts(dataset)
        yield from item_findings(
            dataset, workspace.opened.rules.answer_fields_of(workspace.opened.dataset), tests_leaks
        )
    if workspace.opened.kind is Kind.FACTS:
        yield from dataset_checks.repeated_claims(dataset.rows)
    if workspace.opened.kind is Kind.FACTS and tests_leaks:
        from auditor.quality.leaks import label_leaks

        yield from label_leaks(dataset.rows, workspace.opened.rules.answer_fields_of(workspace.opened.dataset))


def _subject_findings(planned: PlannedFacts, assessments: Sequence[Assessment]) -> Iterator[Finding]:
    facts = planned.dataset.rows
    asserted = list(planned.planner.assertions(facts, planned.plans))
    answers = planned.engine.observe_all([planned.repositories.task(fact.claim, check) for _, fact, check in asserted])
    yield from assertion_findings((rule, fact, seen) for (rule, fact, _), seen in zip(asserted, answers, strict=True))
    yield from unused_rules(planned.rules.active(), planned.planner.used, planned.dataset.columns)
    if assessments:
        right = [LABEL_OF[each.seen.outcome] if each.proof else each.fact.label for each in assessments]
        yield from dataset_checks.thin_categories(facts, right)
        yield from _values_that_are_not_code(planned, assessments)
        if ids := tuple(each.fact.id for each in assessments if awaits_acceptance(planned, each)):
            message = f"{counted(len(ids), 'fact')} ({abridge(ids)}) settled by a reading that nobody has accepted"
            yield finding("unaccepted-reading", f"{message}; review {planned.readings_file}", ids)
        yield from doubts.mostly_mislabeled(assessments)
        yield from doubts.ignored_pin(planned.repositories, assessments)
    if len(assessments) >= doubts.FEWEST_TO_DOUBT:
        yield from filter(None, [doubts.no_subject_found(planned, assessments)])


def _values_that_are_not_code(planned: PlannedFacts, assessments: Sequence[Assessment]) -> Iterator[Finding]:
    """A fact can be confirmed by an anchor, such as its file existing, while its sentence names something else."""
    suspects = []
    for assessment in assessments:
        claim, plan = assessment.fact.claim, planned.plans[assessment.fact.position]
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
        suspects, planned.engine.observe_all([planned.repositories.task(*each) for each in suspects]), strict=True
    ):
        if seen.outcome == FALSE or seen.reason == Reason.NOT_A_NAME:
            message = f"{claim.id} is true by its anchor, but its value '{claim.value}' is not code in {claim.subject}"
            yield finding("value-not-code", message, (claim.id,), field="value", witnesses=seen.witnesses)


def _settle(opened: Opened, findings: Sequence[Finding], waivers: Waivers) -> list[Finding]:
    """Apply the rule files' severities and waivers, and put the gravest first."""
    kept = [waivers.apply(each) for each in filter(None, map(opened.rules.graded, findings))]
    kept += filter(None, map(opened.rules.graded, waivers.stale()))
    return sorted(kept, key=lambda each: list(Severity).index(each.severity))


def finding_reports(opened: Opened, findings: Sequence[Finding]) -> list[FindingReport]:
    named = {key for each in findings for key in each.ids}
    rows = {fact.claim.id: fact for fact in opened.dataset.rows if fact.claim.id in named}
    first = (rows.get(each.ids[0]) if each.ids else None for each in findings)
    places = (opened.dataset.table.place(row.position) if row else (opened.dataset.name, None) for row in first)
    reports = [FindingReport.of(each, Location(*place)) for each, place in zip(findings, places, strict=True)]
    for report in reports:
        kinds = (rows[key].kind for key in report.ids if key in rows)
        report.categories = list(dict.fromkeys(filter(None, kinds))) or msgspec.UNSET
    return reports


def _causes(facts: Sequence[FactReport]) -> list[Cause]:
    """Contradictions first, and then the commonest."""
    ids: dict[tuple[Status, str], list[str]] = defaultdict(list)
    for fact in facts:
        if fact.is_problem:
            ids[fact.status, fact.reason].append(fact.id)
    causes = (Cause(status, reason, own) for (status, reason), own in ids.items())
    return sorted(causes, key=lambda cause: (STATUSES.index(cause.status), -len(cause.ids)))


def _categories(assessments: Sequence[Assessment]) -> list[Category]:
    counts = Counter((each.fact.kind, each.fact.label, each.seen.outcome) for each in assessments)
    return [
        Category(kind, label, {outcome: counts[kind, label, outcome] for outcome in OUTCOMES})
        for kind in dict.fromkeys(kind for kind, _, _ in counts)
        for label in (True, False, None)
        if any(counts[kind, label, outcome] for outcome in OUTCOMES)
    ]
