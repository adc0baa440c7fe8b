"""From a model's reply to a reading, which may name only what the claim names."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from auditor.core.errors import abridge
from auditor.datasets.fields import cell_text
from auditor.models.reasoning import without_reasoning
from auditor.models.statements import json_objects
from auditor.results.interpret import ProposalStatus
from auditor.rules.readings import MOST_CHECKS, Statement

_DOTTED = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)+")
_QUOTED = re.compile(r"`([^`\n]+)`")
_WORD = re.compile(r"\w+")
# English writes these in lower case, and some languages do not.
_CONSTANTS = ("true", "false", "none", "null")
_DECORATION = "`'\" "


class Proposal(NamedTuple):
    status: ProposalStatus
    checks: Sequence[Statement] = ()
    note: str = ""


def stated_checks(reply: str) -> list[Any] | None:
    """None unless the reply, past its reasoning, holds exactly one list of checks."""
    lists = [found["checks"] for found in json_objects(without_reasoning(reply)) if "checks" in found]
    distinct = {json.dumps(each, sort_keys=True) for each in lists}
    return lists[0] if len(distinct) == 1 and isinstance(lists[0], list) else None


def read_proposal(reply: str, claim: str, subject: str | None, relations: Collection[str]) -> Proposal:
    """One bad check drops them all: the rest would say less than the claim does."""
    stated = stated_checks(reply)
    if stated is None or len(stated) > MOST_CHECKS:
        return Proposal(ProposalStatus.UNREADABLE, note="the model's reply could not be read")
    if not stated:
        return Proposal(ProposalStatus.CANNOT_CHECK, note="the model says that it cannot be checked")
    read = [_statement(each, relations) for each in stated]
    checks = list(dict.fromkeys(filter(None, read)))
    if None in read:
        return Proposal(ProposalStatus.DROPPED, note="dropped: the model proposed something that is no check")
    named = f"{claim}\n{subject or ''}"
    names = [name for check in checks for name in (check.subject, check.value) if name]
    if strangers := list(dict.fromkeys(part for name in names for part in _strangers(name, named))):
        shown = abridge([f"`{part:.60}`" for part in strangers], 3)
        return Proposal(ProposalStatus.DROPPED, note=f"dropped: the model named {shown}, and the claim does not")
    used = set(_WORD.findall(" ".join(names)))
    omitted = [f"`{name}`" for name in dict.fromkeys(_QUOTED.findall(claim)) if not used >= set(_WORD.findall(name))]
    return Proposal(ProposalStatus.READ, checks, f"leaves out {abridge(omitted, 3)}" if omitted else "")


def _statement(stated: Any, relations: Collection[str]) -> Statement | None:
    """A key that the format lacks may change the meaning, so it is not passed over."""
    if not isinstance(stated, dict) or cell_text(stated.get("relation")) not in relations:
        return None
    names = {key: (cell_text(stated.get(key)) or "").strip("`") for key in ("subject", "value")}
    try:
        return Statement.model_validate(
            {**stated, **names, "subject": "" if names["subject"] == "." else names["subject"]}
        )
    except ValidationError:
        return None


def _strangers(name: str, text: str) -> Iterator[str]:
    """The parts of a subject or value that the text lacks. `Cart.total` may come from "`total` of `Cart`"."""
    if _occurs(name, text):
        return
    for part in re.split(r"::|=", name):
        part = part.strip(_DECORATION).removesuffix("()")
        pieces = part.split(".") if _DOTTED.fullmatch(part) else [part]
        if part and not _occurs(part, text) and not all(_occurs(piece, text) for piece in pieces):
            yield part


def _occurs(name: str, text: str) -> bool:
    """As a whole: `3` is not in `3.5`, `-3` or `30`, nor `cart` in `cart-items`."""
    before, after = (r"(?<![\w-])(?<!\d[.,])" if name[0].isalnum() or name[0] == "_" else ""), r"(?![\w]|-\w)"
    after += r"(?![.,]\d)" if name[-1].isdigit() else ""
    flags = re.IGNORECASE if name.lower() in _CONSTANTS else 0
    return re.search(before + re.escape(name) + (after if _WORD.match(name[-1]) else ""), text, flags) is not None
