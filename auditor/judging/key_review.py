"""What a reviewer is asked about an item's key, and how its reply is read. It is shown no other model's answer."""

import json
import re
from typing import Any

from auditor.answers.base import is_right, show_answer
from auditor.answers.choice import letter
from auditor.core.rows import Answer, Row
from auditor.judging.graders.material import DATA_RULE, marked_as_data
from auditor.judging.graders.text import find_token, plain
from auditor.models.item_answer import stated_answer
from auditor.models.options import Message
from auditor.models.reasoning import without_reasoning
from auditor.models.statements import json_objects
from auditor.results.suspects import Fault, Review

_INSTRUCTIONS = f"""\
You check one item of a test. Work out its answer yourself, then compare that with its KEY. Most keys are right.
{DATA_RULE}

Reply with one JSON object that has these four strings:
"reason": your working, in a few sentences.
"proposed": your own answer, as a letter if there are choices, or "" if there is none.
"fault": "none" if the key is right, "wrong-key" if another answer is right and the key is not, "ambiguous" if \
several answers can be defended, or "unanswerable" if the item lacks what is needed to answer it.
"quote": a few words copied exactly from the item, on which your verdict rests. If something is missing, copy the \
words that ask for it. A fault without a quote is ignored."""

_TEXT = {"type": "string"}
# A server that enforces it keeps this order, so the working comes before the verdict.
_PROPERTIES = {"reason": _TEXT, "proposed": _TEXT, "fault": {**_TEXT, "enum": list(map(str, Fault))}, "quote": _TEXT}
REPLY_SCHEMA = {"type": "object", "properties": _PROPERTIES, "required": [*_PROPERTIES], "additionalProperties": False}
_AROUND_A_QUOTE = " \t\r\n\"'`.…"


def messages(fact: Row) -> list[Message]:
    item = "\n\n".join(marked_as_data(_parts(fact)))
    return [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": item}]


def read_review(reply: str) -> Review | None:
    """None unless the reply, past its reasoning, names exactly one of the faults."""
    stated = [found for found in json_objects(without_reasoning(reply)) if "fault" in found]
    faults = {re.sub(r"[\s_]+", "-", _text(found["fault"]).lower()) for found in stated}
    if len(faults) != 1 or not faults <= set(Fault):
        return None
    return Review(Fault(faults.pop()), *(_text(stated[-1].get(name)) for name in ("quote", "proposed", "reason")))


def quotes(fact: Row, quote: str) -> bool:
    """Whether these are whole words of the item, whatever their case, spacing and kind of quotation mark."""
    words = plain(quote).strip(_AROUND_A_QUOTE)
    if not any(map(str.isalnum, words)):
        return bool(words) and words in fact.claim.choices
    return find_token(words, "\n".join(filter(None, _parts(fact).values()))) is not None


def rival_of(fact: Row, review: Review) -> Answer | None:
    """What the reviewer proposes, if that can be read as an answer and is not the key."""
    claim = fact.claim
    answer = stated_answer(review.proposed, fact.answer_type, claim.choices, claim.text) if review.proposed else None
    return None if answer is None or is_right(fact, answer) else answer


def _parts(fact: Row) -> dict[str, str | None]:
    return {
        "PASSAGE": fact.claim.context or None,
        "QUESTION" if fact.key else "CLAIM": fact.claim.text,
        "CHOICES": "\n".join(f"{letter(at)}. {text}" for at, text in enumerate(fact.claim.choices)) or None,
        "KEY": " or ".join(map(show_answer, fact.accepted)),
    }


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
