"""Shortcuts that need no server. A model that does not beat them has shown nothing."""

import json
import re
from collections.abc import Callable, Collection, Sequence

from auditor.core.errors import AuditError, did_you_mean
from auditor.models.verdict import Verdict
from auditor.scoring.cells import BASELINE_PREFIX

# From the claim's value and the evidence.
Baseline = Callable[[str | None, str], Verdict]


def _constant(value: str | None, evidence: str) -> Verdict:
    return Verdict.TRUE


def _token_presence(value: str | None, evidence: str) -> Verdict:
    if not value:
        return Verdict.UNKNOWN
    return Verdict.of(value in evidence and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", evidence)))


BASELINES: dict[str, Baseline] = {
    f"{BASELINE_PREFIX}constant": _constant,
    f"{BASELINE_PREFIX}token-presence": _token_presence,
}


def check_models(models: Sequence[str], baselines: Collection[str]) -> None:
    if not models:
        raise AuditError(f"name at least one --model; {' and '.join(baselines)} need no server")
    for model in models:
        if model.startswith(BASELINE_PREFIX) and model not in baselines:
            raise AuditError(
                f"unknown baseline '{model}'{did_you_mean(model, baselines)}; use {' or '.join(baselines)}"
            )


def canned_reply(model: str, value: str | None, evidence: str) -> str | None:
    """A baseline's reply; None for a real model."""
    return json.dumps({"verdict": BASELINES[model](value, evidence)}) if model in BASELINES else None
