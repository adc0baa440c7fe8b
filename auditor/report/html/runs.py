"""Sections for `audit run`, on facts or scenarios, and for run folders."""

from collections.abc import Iterator, Sequence

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.grades import estimate_text
from auditor.report.html import blocks as html
from auditor.report.html.blocks import Block, Section
from auditor.report.html.facts import fact_entry
from auditor.report.html.grades import call_notices, comparison, grading, override_notices
from auditor.report.html.scores import rescoring
from auditor.report.rates import rate_text

_MOST_PROMPTS = 200


def run(document: Document) -> Section:
    gate, calls = document["gate"], document.get("run")
    if not gate["passed"]:
        problems = [*gate["problems"], *gate["refusals"]]
        section = Section("Run", "The gate is closed, so no model was called.", "bad", problems)
    elif "estimate" in document:
        section = _dry_run(document)
    else:
        section = _results(document)
    section.blocks += html.titled("Labels not confirmed", html.entries(map(fact_entry, gate["unconfirmed"])))
    if calls:
        section.notices += call_notices(calls)
        section.identity["Calls"] = _calls(calls)
    return _with_design(section, document, calls["path"] if calls else document["dataset"]["path"])


def run_folder(document: Document) -> Section:
    section = _results(document)
    section.notices += document["notices"]
    return _with_design(section, document, document["path"])


def _results(document: Document) -> Section:
    if document.get("scores"):
        section = rescoring(document["scores"])
    elif document.get("grading"):
        section = grading(document["grading"])
    elif document.get("comparison"):
        section = comparison(document["comparison"])
    else:
        section = Section("Run", "No trial was answered, so there is no score.", "warn")
    section.title = "Run"
    if flips := document.get("flips"):
        section.points += (entry["message"] for entry in flips)
        section.blocks.append(html.Folded("Flips by provider", [_flips(flips)]))
    return section


def _with_design(section: Section, document: Document, subject: str) -> Section:
    # Scores and grades repeat the gate's sentences, and one notice of each is enough.
    unsaid = [text for text in document["gate"]["overrides"] if not any(text in told for told in section.notices)]
    section.notices += override_notices(unsaid)
    section.subject = subject
    dataset = document["dataset"]
    rescored = section.identity.get("Fingerprint", dataset["fingerprint"]) != dataset["fingerprint"]
    section.identity = {
        **html.dataset_identity(dataset, "Asked" if rescored else "Dataset"),
        "Commit": document.get("commit"),
        "Prompt hash": document.get("prompt_hash"),
        **section.identity,
    }
    return section


def _dry_run(document: Document) -> Section:
    prompts, estimate = document["prompts"], document["estimate"]
    points = (
        [f"Grading takes up to {counted(most, 'call')} more."] if (most := document.get("most_judge_calls")) else []
    )
    blocks = html.titled("Prompts", *_prompts(prompts[:_MOST_PROMPTS]))
    if len(prompts) > _MOST_PROMPTS:
        blocks.append(html.Paragraph(f"These are the first {_MOST_PROMPTS} of {len(prompts)}; the JSON holds all."))
    return Section("Dry run", estimate_text(estimate), points=points, blocks=blocks)


def _prompts(prompts: Sequence[Document]) -> Iterator[Block]:
    for prompt in prompts:
        messages: list[Block] = [html.Verbatim(each["role"], _message(each)) for each in prompt["messages"]]
        yield html.Folded(f"{prompt['id']}, {prompt.get('arm') or prompt['condition']}", messages)


def _message(message: Document) -> str:
    calls = (f"(calls {call['function']['name']})" for call in message.get("tool_calls", ()))
    return "\n".join(filter(None, (message["content"], *calls)))


def _calls(calls: Document) -> str:
    cost = "" if calls["cost"] is None else f", cost {calls['cost']:.4f}"
    return f"{calls['calls']} made in {calls['seconds']:.1f} s, {calls['reused']} reused{cost}"


def _flips(flips: Sequence[Document]) -> Block:
    rows = (
        [entry["model"], each["provider"] or "not named", rate_text(each["flipped"])]
        for entry in flips
        for each in entry["providers"]
    )
    return html.table(["model", "provider", "questions that flipped"], rows, text_columns=2)
