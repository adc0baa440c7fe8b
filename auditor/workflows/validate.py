"""`audit validate`: every label against its subject, then the dataset as a whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.core.documents import document
from auditor.core.facts import Document, Fact
from auditor.core.findings import Finding
from auditor.core.observations import CONFIRMED, FALSE, LABEL_OF, OUTCOMES, STATUSES, TRUE, Observation, status_of
from auditor.engine.advice import advice
from auditor.engine.engine import Progress
from auditor.engine.view import NOT_THERE
from auditor.quality import dataset_checks
from auditor.quality.rule_findings import assertion_findings, invariant_findings, unused_rules
from auditor.quality.waivers import Waivers
from auditor.rules.builtin import finding
from auditor.rules.plan import ANY, CODE_RELATIONS, Check, ever
from auditor.workflows.drift import staleness
from auditor.workflows.subject import Audit

_SEVERITIES = ("error", "warning", "info")
_FEWEST_TO_DOUBT_THE_REPO = 5


class Verdict(NamedTuple):
    fact: Fact
    rule: str | None
    seen: Observation
    status: str
    # The reason that a waiver gives.
    waived: str | None


def validate(audit: Audit, progress: Progress | None = None, expect_fingerprint: str | None = None) -> Document:
    """The document's `ok` is false when a fact is not confirmed or a finding is an error."""
    facts = audit.dataset.facts if audit.rules.labelled else []
    wait = audit.engine.start([audit.own_task(fact) for fact in facts])
    # Workers read the subject meanwhile.
    identity = audit.dataset.identity()
    findings = [*_identity_findings(identity, expect_fingerprint), *_dataset_findings(audit)]
    if audit.workers.count > 1:
        audit.dataset.table.place(0)  # Finding each row's line is a pass over the file, best made before the wait.
    waivers = Waivers(audit.rules.waivers)
    verdicts = judge_labels(audit, wait(progress), waivers)
    findings += _subject_findings(audit, verdicts)
    findings = _settle(audit, findings, waivers)
    counts = Counter(verdict.status for verdict in verdicts)
    failing = sum(verdict.status != CONFIRMED and verdict.waived is None for verdict in verdicts)
    return document(
        "validate",
        ok=not failing and all(each.severity != "error" for each in findings),
        commit=audit.commit,
        worktree=audit.options.worktree,
        dataset=identity,
        rules={"files": [file.name for file in audit.rules.files], "hash": audit.rules.hash},
        summary={status: counts[status] for status in STATUSES}
        | {"waived": len(verdicts) - counts[CONFIRMED] - failing},
        categories=_categories(verdicts),
        findings=_findings_json(audit, findings),
        facts=[fact_json(audit, verdict) for verdict in verdicts],
    )


def judge_labels(audit: Audit, observations: Sequence[Observation], waivers: Waivers) -> list[Verdict]:
    """The one place where labels meet observations."""
    verdicts = []
    for fact, seen in zip(audit.dataset.facts, observations, strict=False):
        rule, status = audit.plans[fact.row].rule, status_of(fact.label, seen.outcome)
        waived = None if status == CONFIRMED else waivers.reason_for_fact(fact.id, rule)
        verdicts.append(Verdict(fact, rule, seen, status, waived))
    return verdicts


def fact_json(audit: Audit, verdict: Verdict) -> Document:
    fact, rule, seen, status, waived = verdict
    claim = fact.claim
    entry: Document = {
        "id": claim.id,
        "claim": claim.text,
        "kind": fact.kind,
        "label": fact.label,
        "observed": seen.outcome,
        "status": status,
        "reason": seen.reason,
        "rule": rule,
        "witnesses": [witness.to_json() for witness in seen.witnesses],
    }
    if seen.detail:
        entry["detail"] = seen.detail
    if seen.history:
        entry["history"] = seen.history
    if claim.repo or claim.rev:
        entry |= {"repo": claim.repo, "commit": audit.own_task(fact)[0].commit}
    if status != CONFIRMED:
        subjects = dict.fromkeys(anchor.subject for anchor in audit.plans[fact.row].check.anchors())
        entry |= {"subjects": list(filter(None, subjects)), "location": _location(audit, fact), "waived": waived}
        entry |= staleness(audit, fact, seen)
        entry["advice"] = advice(seen, entry.get("stale"))
    return entry


def _identity_findings(identity: Document, expected: str | None) -> Iterator[Finding]:
    prints = [identity[key] for key in ("fingerprint", "label_fingerprint", "claim_fingerprint")]
    if expected is not None and expected.strip().lower() not in prints:
        yield finding("fingerprint-mismatch", f"expected the fingerprint {expected}, but the dataset's is {prints[0]}")


def _dataset_findings(audit: Audit) -> Iterator[Finding]:
    dataset, rules = audit.dataset, audit.rules
    yield from dataset_checks.duplicate_ids(dataset.facts)
    yield from dataset_checks.meta_counts(dataset.meta, dataset.facts, rules.labelled)
    for loaded in rules.active():
        if loaded.rule.require:
            yield from invariant_findings(loaded, dataset.facts)
    if rules.labelled:
        yield from dataset_checks.repeated_claims(dataset.facts)
    if rules.labelled and rules.severity.get("label-leak") != "off":
        from auditor.quality.leaks import label_leaks

        yield from label_leaks(dataset.facts, audit.answer_fields)


def _subject_findings(audit: Audit, verdicts: Sequence[Verdict]) -> Iterator[Finding]:
    facts = audit.dataset.facts
    asserted = list(audit.planner.assertions(facts, audit.plans))
    answers = audit.engine.observe_all([audit.task(fact.claim, check) for _, fact, check in asserted])
    yield from assertion_findings((rule, fact, seen) for (rule, fact, _), seen in zip(asserted, answers, strict=True))
    yield from unused_rules(audit.rules.active(), audit.planner.used, facts, audit.dataset.columns)
    if verdicts:
        right = [LABEL_OF.get(verdict.seen.outcome, verdict.fact.label) for verdict in verdicts]
        yield from dataset_checks.thin_categories(facts, right)
        yield from _values_that_are_not_code(audit, verdicts)
    if len(verdicts) >= _FEWEST_TO_DOUBT_THE_REPO and all(verdict.seen.reason in NOT_THERE for verdict in verdicts):
        yield finding(
            "no-subject-found", f"none of the facts' subjects is in {audit.repo}; check --repo and --subjects"
        )
    on_disk = verdicts and audit.commit is None and not any(fact.claim.repo or fact.claim.rev for fact in facts)
    if on_disk and audit.pinned and not audit.options.worktree:
        message = (
            f"the dataset pins {audit.pinned}, but {audit.repo} is a plain folder, so its files were read as they are"
        )
        yield finding("pin-ignored", message)


def _values_that_are_not_code(audit: Audit, verdicts: Sequence[Verdict]) -> Iterator[Finding]:
    """A fact can be confirmed by an anchor, such as its file existing, while its sentence names something else."""
    suspects = []
    for verdict in verdicts:
        claim, plan = verdict.fact.claim, audit.plans[verdict.fact.row]
        if verdict.seen.outcome != TRUE or plan.check.op in CODE_RELATIONS or not (claim.value and claim.subject):
            continue
        if not any(anchor.op in CODE_RELATIONS or anchor.value == claim.value for anchor in plan.check.anchors()):
            as_code = Check(ANY, parts=tuple(Check(op, claim.value, claim.subject) for op in ("uses", "defines")))
            suspects.append((claim, ever(as_code) if plan.tense == "past" else as_code))
    for (claim, _), seen in zip(
        suspects, audit.engine.observe_all([audit.task(*each) for each in suspects]), strict=True
    ):
        if seen.outcome == FALSE or seen.reason == "not-a-name":
            message = f"{claim.id} is true by its anchor, but its value '{claim.value}' is not code in {claim.subject}"
            witnesses = [witness.to_json() for witness in seen.witnesses]
            yield finding("value-not-code", message, (claim.id,), field="value", witnesses=witnesses)


def _settle(audit: Audit, findings: Sequence[Finding], waivers: Waivers) -> list[Finding]:
    """Apply the rule files' severities and waivers, and put the gravest first."""
    kept = [waivers.apply(each) for each in filter(None, map(audit.rules.graded, findings))]
    kept += filter(None, map(audit.rules.graded, waivers.stale()))
    return sorted(kept, key=lambda each: _SEVERITIES.index(each.severity))


def _findings_json(audit: Audit, findings: Sequence[Finding]) -> list[Document]:
    named = {each.ids[0] for each in findings if each.ids}
    rows = {fact.claim.id: fact for fact in audit.dataset.facts if fact.claim.id in named}
    return [
        {**each.to_json(), "location": _location(audit, rows.get(each.ids[0]) if each.ids else None)}
        for each in findings
    ]


def _location(audit: Audit, fact: Fact | None) -> Document:
    path, line = (audit.dataset.name, None) if fact is None else audit.dataset.table.place(fact.row)
    return {"path": path, "line": line}


def _categories(verdicts: Sequence[Verdict]) -> list[Document]:
    """Label against observation, for each category."""
    counts = Counter((verdict.fact.kind, verdict.fact.label, verdict.seen.outcome) for verdict in verdicts)
    return [
        {"kind": kind, "label": label, "observed": {outcome: counts[kind, label, outcome] for outcome in OUTCOMES}}
        for kind in dict.fromkeys(kind for kind, _, _ in counts)
        for label in (True, False, None)
        if any(counts[kind, label, outcome] for outcome in OUTCOMES)
    ]
