"""Replies that are right, and were or would be marked wrong for their form."""

from collections.abc import Iterator, Sequence

import numpy as np

from auditor.answers.base import is_right
from auditor.core.rows import Row
from auditor.models.item_answer import read_answer
from auditor.results.suspects import Misgraded, Misgrading
from auditor.runs.importers.log import UNGRADED, NoAnswer
from auditor.scoring.cells import Cell
from auditor.scoring.codes import LEFT_OUT, UNKNOWN

_GIVEN_CHARACTERS = 100
# A final answer stands this near the end of its reply.
_ENDING = 200


def misgraded(cell: Cell, facts: Sequence[Row]) -> Iterator[Misgraded]:
    index, sheet = cell.index, cell.sheet
    keys = index.labels[cell.facts]
    right = index.codes.right(cell.answers, keys)
    # An answer that was marked by another key was not marked for its form.
    by_this_key = keys != LEFT_OUT if cell.stored_codes is None else cell.stored_codes[cell.facts] == keys
    reasons = dict.fromkeys(np.flatnonzero(right & by_this_key & (cell.grades == 0)).tolist(), Misgrading.MARKED_WRONG)
    for trial in np.flatnonzero(right & (cell.grades == UNGRADED)).tolist() if sheet.spellings else ():
        spelling = sheet.spellings.get((sheet.ids[trial], sheet.repeats[trial]))
        if spelling and (key := facts[cell.facts[trial]].key) and spelling not in (*key.written, *key.accepted):
            reasons[trial] = Misgrading.SPELLING
    wrong = (
        ~right & ((cell.answers > UNKNOWN) | (cell.answers == index.codes[NoAnswer.UNPARSABLE])) & ~(cell.grades > 0)
    )
    shuffled = set().union(*(log.shuffled for log in cell.logs))
    trials = np.flatnonzero(wrong & by_this_key & (keys != LEFT_OUT))
    for trial, position in zip(trials.tolist(), cell.facts[trials].tolist(), strict=True):
        reply = sheet.exchanges[trial].reply
        if reply and len(reply) > 1 and _ends_right(reply, facts[position]) and sheet.ids[trial] not in shuffled:
            reasons[trial] = Misgrading.MISREAD
    for trial, reason in sorted(reasons.items()):
        fact, reply = facts[cell.facts[trial]], sheet.exchanges[trial].reply
        given = sheet.spellings.get((fact.id, sheet.repeats[trial])) if reason is not Misgrading.MISREAD else None
        assert fact.answer is not None
        yield Misgraded(fact.id, cell.model, cell.arm, reason, fact.answer, given or (reply and _end_of(reply)))


def _ends_right(reply: str, fact: Row) -> bool:
    key = fact.answer
    # Reading a reply costs far more than looking for the key in it. Only the end of a long reply is kept.
    if reply.startswith("…") or (isinstance(key, str) and key[:2].lower() not in reply[-_ENDING:].lower()):
        return False
    answer = read_answer(reply, fact.answer_type, fact.claim.choices, fact.claim.text)
    return answer is not None and is_right(fact, answer)


def _end_of(reply: str) -> str:
    text = reply.strip()
    return text if len(text) <= _GIVEN_CHARACTERS else f"…{text[-_GIVEN_CHARACTERS:]}"
