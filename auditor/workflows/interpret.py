"""Ask a model what each claim that the rules leave open means, and write its proposals to a readings file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.core.errors import AuditError, counted
from auditor.core.rows import Claim, Kind
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions, fold
from auditor.files.atomic import refuse_to_overwrite
from auditor.interpreting.prompt import messages, offered_relations, reply_schema
from auditor.interpreting.proposals import Proposal, read_proposal, stated_checks
from auditor.interpreting.storing import add_entries, held_entries
from auditor.models.options import EndpointOptions
from auditor.results.calls import TrialStatus
from auditor.results.interpret import InterpretOutput, ProposalStatus, ProposedReading
from auditor.rules.readings import Entry, reading_key
from auditor.runs.folder import JournalLine, RunFolder
from auditor.runs.plan import Job, Trial
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.workflows.subject import SubjectOptions, Workspace

_KIND = "readings"
_ARM = "claim-only"


def interpret(
    dataset: TableSource,
    endpoint: EndpointOptions,
    out: Path,
    subject: SubjectOptions | None = None,
    reading: ReadOptions | None = None,
    *,
    journal: Path | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> InterpretOutput:
    """A claim that `out` already reads is left as it is. The calls are kept in `journal`, by default beside `out`."""
    if len(endpoint.models) != 1:
        raise AuditError("name exactly one model with --model")
    if out.is_dir():
        raise AuditError(f"cannot write {out}: it is a folder")
    with Workspace(dataset, subject or SubjectOptions(), reading) as workspace:
        refuse_to_overwrite(out, workspace.inputs)
        unselected, name, count = (
            _unselected(workspace),
            workspace.opened.dataset.name,
            len(workspace.opened.dataset.rows),
        )
    held = {entry.key for entry in held_entries(out)}
    claims = [claim for claim in unselected if reading_key(claim.id, claim.text) not in held]
    model, relations = endpoint.models[0], offered_relations()
    output = InterpretOutput(
        path=name,
        out=str(out),
        model=model,
        count=count,
        unselected=len(unselected),
        kept=len(unselected) - len(claims),
    )
    prompts = [messages(claim.text, claim.subject, relations) for claim in claims]
    keys = list(map(fingerprint, prompts))
    trials = {key: Trial(key, model, _ARM, prompt) for key, prompt in zip(keys, prompts, strict=True)}
    job = Job(_KIND, list(trials.values()), endpoint, {}, _is_readable, reply_schema(relations))
    journal = journal or out.with_name(f"{out.stem}.journal")
    if dry_run:
        output.estimate = estimate_calls(job, journal)
        output.warnings = list(output.estimate.warnings or ())
        return output
    entries: list[Entry] = []
    if claims:
        output.run = run = make_calls(job, journal, progress, warn)
        answers = {row["id"]: row for row in RunFolder.open(journal).trials() if row["model"] == model}
        entries = _propose(output, claims, [answers.get(key) for key in keys], relations)
        output.complete, output.warnings = run.complete, list(run.warnings)
        if cut := sum(answers[key]["status"] == TrialStatus.TRUNCATED for key in keys if key in answers):
            output.warnings.append(f"{counted(cut, 'claim')} not read: the prompt or reply was cut off")
    add_entries(out, entries)
    return output


def _unselected(workspace: Workspace) -> list[Claim]:
    """With nothing but the words, and the subject unless that gives the label away."""
    facts = workspace.opened.dataset.rows
    if workspace.opened.kind is not Kind.FACTS or any(fact.key for fact in facts):
        raise AuditError(
            f"{workspace.opened.dataset.name}: holds no claims about code, so there is nothing to interpret"
        )
    hides_subject = "subject" in map(fold, workspace.opened.rules.answer_fields_of(workspace.opened.dataset))
    planned = zip(facts, workspace.planned.plans, strict=True)
    claims = (fact.claim for fact, plan in planned if plan.rule is None or not all(each.check for each in plan.clauses))
    return [Claim(claim.id, claim.text, subject=None if hides_subject else claim.subject) for claim in claims]


def _is_readable(_: Trial, reply: str) -> dict[str, object] | None:
    return None if stated_checks(reply) is None else {}


def _propose(
    output: InterpretOutput,
    claims: Sequence[Claim],
    answers: Sequence[JournalLine | None],
    relations: Mapping[str, str],
) -> list[Entry]:
    """The entries for the file. `output` gets a line for every claim."""
    entries = []
    for claim, row in zip(claims, answers, strict=True):
        if row and row["status"] in (TrialStatus.OK, TrialStatus.UNPARSABLE):
            proposal = read_proposal(row["reply"] or "", claim.text, claim.subject, relations)
        else:
            proposal = Proposal(
                ProposalStatus.UNANSWERED, note=f"no answer: {row['status']}" if row else "not asked yet"
            )
        entry = Entry(
            id=claim.id, claim=claim.text, checks=list(proposal.checks), note=proposal.note, model=output.model
        )
        output.readings.append(ProposedReading(claim.id, claim.text, proposal.status, entry.text))
        if proposal.status is not ProposalStatus.UNANSWERED:
            entries.append(entry)
    counts = Counter(each.status for each in output.readings)
    output.summary = {status: counts[status] for status in ProposalStatus}
    return entries
