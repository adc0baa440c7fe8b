"""A harness's target is a key in a form of its own: a letter in brackets, an index, a choice's words, a sentence."""

import re
from collections.abc import Sequence

from auditor.answers.base import answer_types
from auditor.answers.choice import CHOICE, letter
from auditor.answers.choice_set import CHOICE_SET, letters_in
from auditor.core.rows import Answer
from auditor.runs.importers.log import Marking


def place_of(words: str, text: str, flags: int = re.IGNORECASE) -> tuple[int, int] | None:
    """Where the words last stand whole in the text."""
    spans = [found.span() for found in re.finditer(rf"(?<![\w-]){re.escape(words)}(?!\w|[.,]\d)", text, flags)]
    return spans[-1] if spans and words else None


def as_target(marking: Marking, old: Answer | None, new: Answer, written: str) -> str | None:
    """The key `new`, written as the trial's target writes `old`. None when that target does not show how."""
    target = marking.targets[0] if marking.targets else ""
    if marking.question.type == CHOICE_SET.name:
        shown = (shown for shown, own in marking.question.letters.items() if own in str(new))
        return CHOICE_SET.spell("".join(shown) or str(new), [target])  # type: ignore[no-any-return]
    if marking.question.shown:
        forms = list(zip(_forms(marking, old), _forms(marking, new), strict=False))
        whole = [(was, now) for was, now in forms if was == target.strip()]
        places = ((place_of(was, target, 0), now) for was, now in whole or forms)
        letters = _forms(marking, new)[:1] if letters_in(target) else []
        return next((target[: at[0]] + now + target[at[1] :] for at, now in places if at), next(iter(letters), None))
    if isinstance(new, bool) or marking.question.type == CHOICE.name:
        return None
    start, end = place_of(str(old), target) or (len(target) - len(target.lstrip()), len(target))
    return target[:start] + written + target[end:]


def _forms(marking: Marking, key: Answer | None) -> Sequence[str]:
    """The ways to name the choice that is this key."""
    shown, kind = marking.question.shown, marking.question.type
    meanings, same = map(marking.meaning, range(len(shown))), answer_types()[kind].same
    at = next((at for at, own in enumerate(meanings) if type(own) is type(key) and same(own, key)), None)
    return [] if at is None else [letter(at), shown[at].strip(), letter(at).lower(), str(at)]
