"""Which of a dataset's items a trial asked, and in what order it showed the choices. Keys play no part in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import CHOICE, is_letter, letter, position_of
from auditor.core.facts import Claim
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.item_choices import choices_in
from auditor.runs.importers.claim_search import ClaimFinder, plain

A = TypeVar("A")

_LABEL = re.compile(r"\s*(?:[^\W\d][\w ]{0,20}:)?\s*")
_QUESTION_ENDS = tuple(".?!:？。")
_NAMED_CHARACTERS = 30


class Asked(NamedTuple):
    """What a log says of a question."""

    # The dataset's id, where the log kept one.
    id: str | None
    # What the harness calls it, such as its position. It names a question only when nothing better does.
    number: str | None = None
    # The question as the dataset row has it.
    text: str | None = None
    # The choices in that row, and those that the harness says it showed.
    choices: Sequence[str] = ()
    shown: Sequence[str] = ()
    context: str | None = None
    messages: Sequence[str] = ()
    # The one of them that is the question without the harness's template, where the log tells.
    input: str | None = None
    # The rest of the dataset row, and the key that the log stored. They tell copies of a question apart.
    row: object = None
    key: object = None


@dataclass(frozen=True, eq=False)
class Form:
    """What many questions have in common. Equal forms are one object."""

    type: str
    # For a multiple-choice item: the dataset's letter for each letter shown.
    letters: Mapping[str, str]
    shuffled: bool
    # False when neither the dataset nor the log gives the choices an order. Only their words can name one then.
    lettered: bool


@cache
def form_of(answer_type: str, order: tuple[int, ...] = (), lettered: bool = True) -> Form:
    """`order` is the dataset's position of each choice shown."""
    letters = {letter(shown): letter(own) for shown, own in enumerate(order)}
    return Form(answer_type, letters, not lettered or list(order) != sorted(order), lettered)


@dataclass(slots=True, eq=False)
class Question:
    id: str
    form: Form = form_of(BOOLEAN.name)  # noqa: RUF009
    # As the model saw them.
    shown: tuple[str, ...] = ()
    # Where the dataset holds this question more than once and nothing tells the copies apart: all of them.
    twins: tuple["Question", ...] = ()
    # False when only an id led here.
    compared: bool = True
    # What the log asked under this id, when that is something else.
    mismatch: str | None = None

    @property
    def type(self) -> str:
        return self.form.type

    @property
    def letters(self) -> Mapping[str, str]:
        return self.form.letters

    def in_own_order(self, answer: A) -> A | str:
        """A letter as shown becomes the dataset's. Any other answer stays."""
        return self.letters.get(answer, answer) if isinstance(answer, str) else answer


class ItemIndex:
    def __init__(self, usual_type: str, numbered: bool, index_base: int | None, choice_columns: Sequence[str]) -> None:
        self._usual_type = usual_type
        # Whether ids are mere positions, which any other copy of the dataset may count differently.
        self._numbered = numbered
        # How the dataset writes things. A log that copies its rows does the same.
        self.index_base, self.choice_columns = index_base, choice_columns
        self._items: dict[str, tuple[Claim, str]] = {}
        # What a bare id stands for, where that is not the item that has it now.
        self.aliases: dict[str, Question] = {}
        # The items whose choices the dataset gives no order.
        self.unordered: set[str] = set()

    def add(self, claim: Claim, answer_type: str) -> None:
        self._items[claim.id] = claim, answer_type
        for stale in ("_by_text", "_finder"):
            self.__dict__.pop(stale, None)

    def text_of(self, key: str) -> str:
        """The question of the item with this id, if there is one."""
        return self._items[key][0].text if key in self._items else ""

    def find(self, asked: Asked, file: str = "") -> Question:
        """A question that the dataset lacks gets an id of its own. `file` is the stem of the log's name."""
        question = self._find(asked, file)
        if question.id in self.unordered and question.shown and not _shown_order(asked, question.shown):
            for each in question.twins or (question,):
                each.form = form_of(each.type, tuple(map(position_of, each.letters.values())), lettered=False)
        return question

    def _find(self, asked: Asked, file: str) -> Question:
        stated = asked.id or asked.number or ""
        # A spreadsheet writes the id 1 as 1.0.
        spellings = (stated, f"{file}/{stated}", stated.removesuffix(".0"))
        key = next((key for key in spellings if key in self._items or key in self.aliases), stated)
        named = self._items[key][0] if key in self._items else None
        if not asked.text and not any(asked.messages):
            return self._by_id(key, named, asked)
        trusted = named if asked.id and not self._numbered else None
        if trusted and asked.text == trusted.text and _adds_nothing(asked, trusted):
            return as_written(key, *self._items[key])
        found = self._matching(asked, trusted)
        if not found:
            return self._unmatched(asked, trusted)
        if len(found) > 1:
            found = [claim for claim in found if claim is trusted] or self._likeliest(found, asked, file)
        questions = tuple(self._as_shown(claim, asked) for claim in found)
        questions[0].twins = questions if len(questions) > 1 else ()
        return questions[0]

    def _by_id(self, key: str, named: Claim | None, asked: Asked) -> Question:
        if alias := self.aliases.get(key):
            if not _shown_order(asked, alias.shown):
                return Question(alias.id, alias.form, alias.shown, compared=False)
            named = self._items[alias.id][0]
        if named is None:
            return self._foreign(key, asked)
        question = self._as_shown(named, asked)
        question.compared = False
        return question

    def _unmatched(self, asked: Asked, trusted: Claim | None) -> Question:
        text = asked.text or asked.input or asked.messages[-1]
        choices = asked.shown or asked.choices
        if trusted:
            question = self._as_shown(trusted, asked)
            question.mismatch = " | ".join([text, *choices])
            return question
        if asked.id and not self._numbered:
            return self._foreign(asked.id, asked)
        wording = plain(text)
        start = wording[:_NAMED_CHARACTERS] if asked.text or asked.input else wording[-_NAMED_CHARACTERS:]
        return self._foreign(f"{start}…{fingerprint([wording, sorted(map(plain, choices))])[:6]}", asked)

    def _foreign(self, key: str, asked: Asked) -> Question:
        shown = tuple(asked.shown or asked.choices or choices_in(asked.text or "".join(asked.messages[-1:]))[1].texts)
        if not shown and self._usual_type == CHOICE.name:
            shown = ("",) * 26
        if not shown:
            return Question(key, form_of(self._usual_type))
        order = sorted(range(len(shown)), key=lambda at: plain(shown[at]))
        # Logs may shuffle it differently, and no dataset gives it an order.
        return Question(key, form_of(CHOICE.name, tuple(map(order.index, range(len(shown))))), shown)

    def _matching(self, asked: Asked, trusted: Claim | None) -> list[Claim]:
        if asked.text:
            if found := self._fitting(self._by_text.get(plain(asked.text), ()), asked, ()):
                return found
            stem, inline = choices_in(asked.text)
            if inline.texts and (found := self._fitting(self._by_text.get(plain(stem), ()), asked, inline.texts)):
                return found
        # A row's question must be whole, so there only worked examples and a label may stand around it.
        texts = [asked.text] if asked.text else [text for text in reversed(asked.messages) if text]
        for text in texts:
            stem, inline = choices_in(text)
            for quoted in self._quoted(stem, text, trusted):
                asking = [c for c in quoted if any(_is_asked(c.text, t, bool(asked.text)) for t in {text, stem})]
                if found := self._fitting(asking, asked, inline.texts):
                    longest = max(len(claim.text) for claim in found)
                    return [claim for claim in found if len(claim.text) == longest]
        return []

    def _quoted(self, stem: str, text: str, trusted: Claim | None) -> Iterator[list[Claim]]:
        if trusted:
            yield [trusted]
        yield [claim for wording in self._finder.quoted([stem, text]) for claim in self._by_text[wording]]

    @cached_property
    def _by_text(self) -> dict[str, list[Claim]]:
        claims: dict[str, list[Claim]] = {}
        for claim, _ in self._items.values():
            claims.setdefault(plain(claim.text), []).append(claim)
        return claims

    @cached_property
    def _finder(self) -> ClaimFinder:
        return ClaimFinder({claim.id: claim.text for claim, _ in self._items.values()})

    def _fitting(self, claims: Sequence[Claim], asked: Asked, inline: Sequence[str]) -> list[Claim]:
        """Those whose choices and passage are the log's, as far as it holds any."""
        listed = [own for own in (asked.choices, asked.shown, inline) if own]

        def fits(claim: Claim) -> bool:
            if asked.context and claim.context and plain(asked.context) != plain(claim.context):
                return False
            if not claim.choices or any(_order(own, claim.choices) for own in listed):
                return True
            if asked.choices or asked.shown:
                return False
            return not inline or _inline_order(inline, claim.choices) is not None

        fitting = list(filter(fits, claims))
        # An item with no choices fits any, so it comes second.
        return [claim for claim in fitting if claim.choices and listed] or fitting

    def _likeliest(self, claims: list[Claim], asked: Asked, file: str) -> list[Claim]:
        """Of copies: those whose passage was shown, from the file that the log is named for, in the log's order."""
        prompt, choices = plain(" ".join(asked.messages)), list(map(plain, asked.choices or asked.shown))
        tests = (
            [bool(claim.context and plain(claim.context) in prompt) for claim in claims],
            [bool(claim.choices) and all(plain(choice) in prompt for choice in claim.choices) for claim in claims],
            ["/" in claim.id and _alike(claim.id.rpartition("/")[0], file) for claim in claims],
            [list(map(plain, claim.choices)) == choices for claim in claims],
        )
        scores = list(zip(*tests, strict=True))
        return [claim for claim, score in zip(claims, scores, strict=True) if score == max(scores)]

    def _as_shown(self, claim: Claim, asked: Asked) -> Question:
        answer_type = self._items[claim.id][1]
        if not claim.choices and answer_type == CHOICE.name:
            return self._foreign(claim.id, asked)
        if not claim.choices:
            return Question(claim.id, form_of(answer_type), tuple(asked.shown))
        order = _shown_order(asked, claim.choices) or tuple(range(len(claim.choices)))
        return Question(claim.id, form_of(answer_type, order), tuple(claim.choices[at] for at in order))


def _adds_nothing(asked: Asked, claim: Claim) -> bool:
    same_choices = all(not listed or tuple(listed) == claim.choices for listed in (asked.choices, asked.shown))
    return same_choices and not asked.messages and asked.context in (None, claim.context)


def _shown_order(asked: Asked, choices: Sequence[str]) -> tuple[int, ...] | None:
    """The best evidence first: a harness may shuffle the prompt and keep the row as it was."""
    prompted = (_inline_order(choices_in(text)[1].texts, choices) for text in reversed(asked.messages))
    return (
        _order(asked.shown, choices)
        or next(filter(None, prompted), None)
        or _order(asked.choices, choices)
        or _inline_order(choices_in(asked.text or "")[1].texts, choices)
    )


def _order(shown: Sequence[str], choices: Sequence[str]) -> tuple[int, ...] | None:
    """The dataset's position of each choice shown. None when they are other choices."""
    if len(shown) != len(choices):
        return None
    if tuple(shown) == choices:
        return tuple(range(len(choices)))
    left: list[str | None] = [plain(choice) for choice in choices]
    order = []
    for text in map(plain, shown):
        if text not in left:
            return None
        order.append(left.index(text))
        left[order[-1]] = None
    return tuple(order)


def _inline_order(inline: Sequence[str], choices: Sequence[str]) -> tuple[int, ...] | None:
    """Of a last choice that runs over several lines, only the first is cut out of a prompt."""
    if (order := _order(inline, choices)) or not (inline and inline[-1].strip()):
        return order or None
    whole = (choice for choice in choices if plain(choice).startswith(plain(inline[-1])))
    return next(filter(None, (_order([*inline[:-1], last], choices) for last in whole)), None)


def as_written(key: str, claim: Claim, answer_type: str) -> Question:
    return Question(key, form_of(answer_type, tuple(range(len(claim.choices)))), claim.choices)


def _is_asked(question: str, prompt: str, whole_lines: bool) -> bool:
    """Whether the prompt ends with this question, and does not only hold it as a worked example or a part."""
    words = question.split()
    start = prompt.rfind(question)
    end = start + len(question)
    if start < 0:
        spans = [found.span() for found in re.finditer(r"\s+".join(map(re.escape, words)), prompt)]
        if not spans:
            return False
        start, end = spans[-1]
    label, rest = prompt[:start].rpartition("\n")[2], prompt[end:]
    ends_line = not rest.partition("\n")[0].strip()
    if whole_lines and not (ends_line and _LABEL.fullmatch(label)):
        return False
    example = bool(label.strip()) and f"\n{label}" in rest
    return bool(words) and not example and (ends_line or question.rstrip().endswith(_QUESTION_ENDS))


def _alike(stem: str, file: str) -> bool:
    return bool(file) and (stem in file or file in stem)


def are_letters(texts: Sequence[str]) -> bool:
    """Whether these only name the choices: A, B, C."""
    return all(is_letter(text) and letter(at) in text.upper() for at, text in enumerate(texts))
