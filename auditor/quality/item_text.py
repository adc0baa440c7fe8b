"""Items, as a finding quotes them."""

from auditor.answers.base import show_answer
from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import CHOICE, position_of
from auditor.core.rows import Row

_LONGEST = 100


def quoted(text: str, most: int = _LONGEST) -> str:
    """The text as a message shows it. A long one keeps both ends, since a question's point is often its last words."""
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= most else f"'{text[: most // 2]} … {text[-most // 2 :]}'"


def key_text(item: Row) -> str:
    if item.answer_type != CHOICE.name:
        return " or ".join(quoted(show_answer(answer), 40) for answer in item.accepted) or "null"
    choices = item.claim.choices
    return " or ".join(f"{each} {quoted(choices[position_of(str(each))], 40)}" for each in item.accepted) or "null"


def may_quote(item: Row) -> bool:
    """Whether its answer is of a kind that a passage could hold."""
    return bool(item.accepted) and not item.claim.choices and item.answer_type != BOOLEAN.name
