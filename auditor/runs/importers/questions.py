"""Which of a dataset's items a trial asked, and in what order it showed the choices."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import CHOICE, answer_texts, is_letter, letter, position_of
from auditor.answers.text import TEXT
from auditor.core.facts import Claim, Fact
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.item_choices import choices_in
from auditor.datasets.items import ItemSet
from auditor.runs.importers.claim_search import ClaimFinder, asks, plain
from auditor.runs.importers.versions import Numbering, Version, dropped_questions, earlier_versions

A = TypeVar("A")

_LABEL = re.compile(r"\s*(?:[^\W\d][\w ]{0,20}:)?\s*")
_QUESTION_ENDS = tuple(".?!:？。")
_NAMED_CHARACTERS = 30
_FILE_NAME = re.compile(r"\S{1,300}\.[A-Za-z]\w{1,3}")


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


@dataclass
class Sightings:
    """How one reading of a log places its trials, and what it saw of their ids. See placing.py."""

    numbering: Numbering | None = None
    by_key: bool = False
    file: str = ""
    # Each id that came with a question, and the items that have that question.
    worded: dict[tuple[str, tuple[str, ...]], None] = field(default_factory=dict)
    # Each id that came with none, and the item that it was taken for.
    bare: dict[str, str | None] = field(default_factory=dict)
    # The key stored under each id, where it is spelt as one of the dataset's.
    keys: dict[str, str] = field(default_factory=dict)
    # Groups of items that took their trials in turn.
    copies: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def is_crowded(self) -> bool:
        """Whether two of its ids lead to one item."""
        found = [ids for _, ids in self.worded if ids]
        return len(set(found)) < len(found)


class ItemIndex:
    def __init__(self, dataset: Dataset, items: Mapping[str, Fact], by_position: bool) -> None:
        types = Counter(item.answer_type for item in items.values())
        self._usual_type = max(types, key=types.__getitem__, default=TEXT.name)
        # Whether ids are mere positions, which any other copy of the dataset may count differently.
        self._numbered = by_position
        # How the dataset writes things. A log that copies its rows does the same.
        form = dataset.index_form if isinstance(dataset, ItemSet) else None
        self.index_base = form.base if form else None
        self.choice_columns = dataset.files[0].columns.spread if isinstance(dataset, ItemSet) and dataset.files else ()
        self._kind_column = dataset.columns.get("kind")
        self._items = dict(items)
        self.today = Version({key: key for key in items}, by_position, dataset)
        self.baseline: Version | None = None
        self.versions, self.ancestors = [self.today, *earlier_versions(dataset, by_position)], dataset.ancestors
        # The ids under which trials go whose rows a correction took out, and the questions of those.
        self.dropped = {key for version in self.versions[1:] for key in version.rows if key not in items}
        self._dropped_questions = set(map(plain, dropped_questions(dataset)))
        self._earlier: Mapping[str, Fact] = {}
        self._as_in_baseline: Mapping[str, Question] = {}
        # The items whose choices the dataset gives no order.
        self.unordered: set[str] = set()
        self.seen = Sightings()

    def add_baseline(self, version: Version, items: Mapping[str, Fact], questions: Mapping[str, Question]) -> None:
        """Its items, and each as it showed its choices, under today's ids. Logs now find those that are gone too."""
        for key, item in items.items():
            now = self._items.get(key)
            if now is None or (item.claim.choices and not now.claim.choices and not now.accepted):
                self._items[key] = item._replace(claim=item.claim._replace(id=key))
        self.baseline, self._earlier, self._as_in_baseline = version, items, questions
        self.versions = [
            version,
            self.today,
            *(each for each in self.versions[1:] if each.ancestor != version.fingerprint),
        ]
        for stale in ("_by_text", "_finder", "_known_keys", "telling_columns"):
            self.__dict__.pop(stale, None)

    def holds(self, key: str) -> bool:
        return key in self._items

    def text_of(self, key: str) -> str:
        """The question of the item with this id, if there is one."""
        return self._items[key].claim.text if key in self._items else ""

    def has_key(self, key: str, stored: object) -> bool:
        """Whether the item has or had the key that a log stored."""
        text = _key_text(stored)
        items = (self._items[key], self._earlier.get(key))
        return any(text in _key_texts(item) | {*map(_key_text, answer_texts(item))} for item in items if item)

    def is_a_key(self, text: str) -> bool:
        return _key_text(text) in self._known_keys

    def are_interchangeable(self, ids: Sequence[str]) -> bool:
        """Whether any answer scores the same on each, today and in the baseline."""
        versions = ([items.get(key) for key in ids] for items in (self._items, self._earlier))
        marked = ({item and (item.accepted, item.claim.choices) for item in items} for items in versions)
        return all(len(distinct) == 1 for distinct in marked)

    def numbered(self, numbering: Numbering, name: str, candidates: Iterable[str], file: str) -> str | None:
        """The item with this number, in the file of one of the candidates if there is such."""
        files = (*(key.rpartition("/")[0] for key in candidates), file)
        items = list(filter(None, (numbering.item(name, each) for each in files)))
        return next((item for item in items if item in candidates), next(iter(items), None))

    @cached_property
    def telling_columns(self) -> list[str]:
        """The other columns of items that share their question, such as an image's."""
        shared = (c for text, c in self._by_text.items() if len(c) > 1 or text in self._dropped_questions)
        return list(dict.fromkeys(name for claims in shared for claim in claims for name in self._cells(claim)))

    def find(self, asked: Asked, file: str = "") -> Question:
        """A question that the dataset lacks gets an id of its own. `file` is the stem of the log's name."""
        question = self._find(asked, file)
        if question.id in self.unordered and question.shown and not _shown_order(asked, question.shown):
            for each in question.twins or (question,):
                each.form = form_of(each.type, tuple(map(position_of, each.letters.values())), lettered=False)
        return question

    def _find(self, asked: Asked, file: str) -> Question:
        name, seen = asked.id or asked.number or "", self.seen
        seen.file = file
        if name and asked.key is not None and (stored := _key_text(asked.key)) in self._known_keys:
            seen.keys[name] = stored
        if not asked.text and not any(asked.messages):
            return self._by_id(name, asked, file)
        key = next((key for key in (name, f"{file}/{name}", name.removesuffix(".0")) if key in self._items), name)
        trusted = self._items[key].claim if asked.id and not self._numbered and key in self._items else None
        if trusted and asked.text == trusted.text and _adds_nothing(asked, trusted):
            seen.worded[name, (key,)] = None
            return as_written(key, trusted, self._items[key].answer_type)
        found = self._matching(asked, trusted)
        if len(found) > 1:
            found = [claim for claim in found if claim is trusted] or self._likeliest(found, asked, file)
        if found and found[0] is not trusted and self._is_a_dropped_copy(found[0], asked):
            found = []
        ids = tuple(claim.id for claim in found)
        if name:
            seen.worded[name, ids] = None
        if name and seen.numbering:
            item = self.numbered(seen.numbering, name, ids, file)
            if item not in ids and (found or item in self.dropped):
                return self._foreign(item or name, asked)
            found = [claim for claim in found if claim.id == item]
        if not found:
            return self._unmatched(asked, trusted)
        if seen.by_key:
            found = [claim for claim in found if self.has_key(claim.id, asked.key)] or found
        questions = tuple(self._as_shown(claim, asked) for claim in found)
        if len(questions) > 1:
            questions[0].twins = questions
            seen.copies.add(tuple(claim.id for claim in found))
        return questions[0]

    def _by_id(self, name: str, asked: Asked, file: str) -> Question:
        numbering = self.seen.numbering or Numbering(self.versions[0])
        key = numbering.item(name, file)
        if key is None and not (self.seen.numbering or self._numbered):
            key = Numbering(self.today).item(name, file)
        self.seen.bare[name] = key
        if key not in self._items:
            return self._foreign(key or (f"{name} (no row)" if name in self._items else name), asked)
        was = self._as_in_baseline.get(key) if numbering.version is self.baseline else None
        if was and not _shown_order(asked, was.shown):
            return Question(key, was.form, was.shown, compared=False)
        question = self._as_shown(self._items[key].claim, asked)
        question.compared = False
        return question

    def _cells(self, claim: Claim) -> Mapping[str, object]:
        kind = {self._kind_column: self._items[claim.id].kind} if self._kind_column else {}
        return {**claim.extra, **kind}

    def _agreement(self, claim: Claim, asked: Asked) -> list[bool]:
        """For each other column that the log has too, whether it holds this item's cell."""
        pairs = ((cell_text(cell), follow(asked.row, name)) for name, cell in self._cells(claim).items())
        texts = ((own, cell_text(logged)) for own, logged in pairs if own and logged is not ABSENT)
        return [logged == own or logged.endswith(f"/{own}") for own, logged in texts if logged]

    def _is_a_dropped_copy(self, claim: Claim, asked: Asked) -> bool:
        return (
            bool(self._dropped_questions)
            and plain(claim.text) in self._dropped_questions
            and not all(self._agreement(claim, asked))
        )

    @cached_property
    def _known_keys(self) -> set[str]:
        return {text for item in self._items.values() for text in _key_texts(item)}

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
        for item in self._items.values():
            claims.setdefault(plain(item.claim.text), []).append(item.claim)
        return claims

    @cached_property
    def _finder(self) -> ClaimFinder:
        return ClaimFinder({key: item.claim.text for key, item in self._items.items()})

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
        """Of copies: those with the log's other cells, or whose passage or image was shown, or from its file."""
        prompt, choices = plain(" ".join(asked.messages)), list(map(plain, asked.choices or asked.shown))
        tests = (
            [sum(self._agreement(claim, asked)) for claim in claims],
            [any(_names_file(prompt, cell) for cell in claim.extra.values()) for claim in claims],
            [bool(claim.context and plain(claim.context) in prompt) for claim in claims],
            [bool(claim.choices) and all(plain(choice) in prompt for choice in claim.choices) for claim in claims],
            ["/" in claim.id and _alike(claim.id.rpartition("/")[0], file) for claim in claims],
            [list(map(plain, claim.choices)) == choices for claim in claims],
        )
        scores = list(zip(*tests, strict=True))
        return [claim for claim, score in zip(claims, scores, strict=True) if score == max(scores)]

    def _as_shown(self, claim: Claim, asked: Asked) -> Question:
        answer_type = self._items[claim.id].answer_type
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


def _names_file(prompt: str, cell: object) -> bool:
    return isinstance(cell, str) and bool(_FILE_NAME.fullmatch(cell)) and (f"/{cell}" in prompt or asks(prompt, cell))


def _key_text(stored: object) -> str:
    first = stored[0] if isinstance(stored, list | tuple) and stored else stored
    return "" if first is ABSENT else (cell_text(first) or "").rpartition("#### ")[2].casefold()


def _key_texts(item: Fact) -> set[str]:
    return set(map(_key_text, (*item.accepted, *(item.key.written if item.key else ())))) - {""}


def _alike(stem: str, file: str) -> bool:
    return bool(file) and (stem in file or file in stem)


def are_letters(texts: Sequence[str]) -> bool:
    """Whether these only name the choices: A, B, C."""
    return all(is_letter(text) and letter(at) in text.upper() for at, text in enumerate(texts))
