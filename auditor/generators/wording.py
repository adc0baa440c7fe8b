"""Claim templates: `{value}` and `{subject}`, and `{is|was}` for the words that change with the tense."""

import re

from auditor.core.errors import AuditError, did_you_mean

TEMPORAL_TEMPLATE = "`{value}` {is|was} defined in `{subject}`."
TRAP_TEMPLATE = "`{subject}` uses `{value}`."

_SLOT = re.compile(r"\{([^{}]*)\}")
_NAMES = ("value", "subject")
# The verbs that relations word their claims with, and the past of each.
_PAST = {"is": "was", "has": "had", "uses": "used", "imports": "imported", "inherits": "inherited"}
_PAST |= {"raises": "raised", "requires": "required"}


def check_template(template: str, tensed: bool) -> None:
    slots = _SLOT.findall(template)
    for slot in slots:
        if slot not in _NAMES and not (tensed and slot.count("|") == 1):
            hint = did_you_mean(slot, _NAMES) or "; it takes {value} and {subject}"
            raise AuditError(f"--template has no slot {{{slot}}}{hint}")
    if missing := [name for name in _NAMES if name not in slots]:
        raise AuditError(f"--template needs {{{missing[0]}}}, or different facts would read the same")
    if tensed and word_claim(template, "", "", "now") == word_claim(template, "", "", "past"):
        raise AuditError("--template needs a slot such as {is|was}, with the present and the past wording")


def in_both_tenses(wording: str) -> str:
    """From a wording whose verb follows the subject."""
    subject, verb, rest = wording.split(" ", 2)
    return f"{subject} {{{verb}|{_PAST[verb]}}} {rest}" if verb in _PAST else wording


def word_claim(template: str, subject: str, value: str, tense: str = "now") -> str:
    named = {"subject": subject, "value": value}
    return _SLOT.sub(lambda slot: named[slot[1]] if slot[1] in named else slot[1].split("|")[tense == "past"], template)
