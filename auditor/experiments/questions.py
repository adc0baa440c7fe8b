"""From claims to prompts, and from prompts to trials. No label comes near this module."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.core.rows import Claim
from auditor.experiments.baselines import canned_reply
from auditor.experiments.evidence.anchor import Anchor
from auditor.experiments.evidence.arms import build_evidence
from auditor.experiments.evidence.codebase import Codebase
from auditor.experiments.evidence.supplied import SuppliedEvidence
from auditor.experiments.prompt import Prompt
from auditor.models.options import Message
from auditor.runs.plan import Trial


class Question(NamedTuple):
    """One claim on one arm."""

    claim: Claim
    arm: str
    value: str
    evidence: str
    messages: list[Message]


def ask(
    claim: Claim,
    anchor: Anchor,
    code: Codebase | None,
    arms: Sequence[str],
    supplied: Mapping[str, SuppliedEvidence],
    prompt: Prompt,
) -> Iterator[Question]:
    """Without `code`, the claim's repository is missing, and so is all evidence but the user's."""
    for arm in arms:
        if arm in supplied:
            evidence = supplied[arm].texts[claim.id]
        else:
            evidence = build_evidence(arm, code, anchor) if code else ""
        yield Question(claim, arm, anchor.value, evidence, prompt.messages(claim, evidence))


def make_trials(questions: Sequence[Question], models: Sequence[str], repeats: int) -> list[Trial]:
    """A model at a time, since a local server holds one; all arms of a claim together, so a short run has pairs."""
    return [
        Trial(
            question.claim.id,
            model,
            question.arm,
            question.messages,
            repeat,
            {"claim": question.claim.text, "tense": question.claim.tense},
            canned_reply=canned_reply(model, question.value, question.evidence),
        )
        for model in models
        for repeat in range(repeats)
        for question in questions
    ]
