"""Answers, stored keys and prompts, as other harnesses write them."""

import json
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from auditor.answers.boolean import BOOLEAN, LABEL_WORDS, label_word
from auditor.answers.choice import CHOICE, by_text, is_letter, letter, position_of
from auditor.answers.choice_set import CHOICE_SET, letters_in
from auditor.answers.maths.latex import as_latex, undressed
from auditor.answers.number import NUMBER, PLAINEST
from auditor.answers.text import TEXT, plain
from auditor.core import limits
from auditor.core.rows import Answer
from auditor.datasets.cells import ABSENT, cell_list
from auditor.datasets.fields import cell_text
from auditor.datasets.key_forms import whole_number
from auditor.files.patterns import search
from auditor.models.final_answer import ReadReply
from auditor.models.item_answer import LETTERED, plain_letter, read_reply, stated_answer, unmarked_answer
from auditor.models.reasoning import without_reasoning
from auditor.models.verdict import VERDICT_WORDS, read_verdicts
from auditor.runs.importers.log import BY_VERDICT, TRUNCATED, UNPARSABLE, Given
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.questions import Question

A = TypeVar("A")

_CUT_SHORT = ("length", "max_tokens", "max_output_tokens", "model_length")
# What lm-evaluation-harness's filters give when they find nothing.
_NOTHING_FOUND = ("[invalid]", "[invalidanswer]")
_WORKED_SOLUTION_END = "#### "
_SHORT_REPLY = 200
_NOT_TEXT = ("id", "role", "source", "type")


class Replies:
    """Reads the replies of one log."""

    def __init__(self, options: LogOptions) -> None:
        stated = {label_word(word): verdict for word, verdict in options.verdicts.items()}
        self.words = {word: BY_VERDICT[verdict] for word, verdict in {**VERDICT_WORDS, **stated}.items()}
        self._pattern = options.verdict_pattern
        self._items = options.items
        self._index_base = options.items.index_base if options.items else None
        # How often a column has named a choice by index, and by its text.
        self._by_index: Counter[bool] = Counter()
        self._read_short = lru_cache(maxsize=1 << 14)(self._read)

    def word(self, value: object) -> Given | None:
        if type(value) is str and value in self.words:
            return self.words[value]
        return self.words.get(label_word(value).removesuffix("."))

    def answer(self, question: Question, reply: object, extracted: object = None, stop_reason: object = None) -> Given:
        """`extracted` is what the harness's own filter found. It counts only where the reply needs one."""
        if type(reply) is list and len(reply) == 1 and isinstance(reply[0], str):
            reply = reply[0]
        text = reply if isinstance(reply, str) else "" if reply is None else json.dumps(reply, ensure_ascii=False)
        if (
            question.form.lettered
            and not self._pattern
            and (letter_given := question.letters.get(plain_letter(text) or ""))
        ):
            return letter_given
        if not self._pattern and (given := _as_it_stands(question, text)):
            return given
        cut = stop_reason in _CUT_SHORT
        hint = None if cut or extracted is ABSENT else cell_text(extracted)
        read = self._read_short if len(text) <= _SHORT_REPLY else self._read
        if question.form.lettered:
            found = read(text, hint, cut, question.type, question.shown) if question.shown else None
        else:
            found = _by_words(read(text, hint, cut, TEXT.name, None), question)
        answer = self._meaning(question, found)
        if answer is None and question.type not in LETTERED:
            # A bare value reads the same for every question, and so is read once.
            asked = self._items.text_of(question.id) if self._items and not text.isdecimal() else ""
            answer = read(text, hint, cut, question.type, None, "" if question.type == BOOLEAN.name else asked)
        return (TRUNCATED if cut else UNPARSABLE) if answer is None else answer

    def value(self, question: Question, cell: object) -> Given | None:
        """An answer that has been extracted already, or a key."""
        text = cell_text(cell)
        if text is None or text in _NOTHING_FOUND:
            return None
        if given := _as_it_stands(question, text):
            return given
        if not question.form.lettered:
            return self._meaning(question, _by_words(text, question))
        if question.type == CHOICE.name and (number := whole_number(text)) is not None:
            return self._numeral(question, text, number, isinstance(cell, int))
        found = self._stated(text, question.type, question.shown) if question.shown else None
        if question.type == CHOICE.name:
            self._by_index[False] += len(text) > 3 and found is not None
            return self._meaning(question, found)
        answer = self._meaning(question, found)
        if answer is not None or question.type in LETTERED:
            return answer
        return self._stated(text, question.type, None, self._items.text_of(question.id) if self._items else "")

    def picked(self, question: Question, position: int) -> Given:
        answer = self._meaning(question, letter(position))
        return UNPARSABLE if answer is None else answer

    def key(self, question: Question, value: Any) -> Any:
        """A stored key as an answer, or None for a null label. ABSENT for what is no key, such as a rubric."""
        return _as_it_stands(question, value) or next(iter(self._keys(question, value)), ABSENT)

    def keys(self, question: Question, value: Any) -> tuple[Answer, ...]:
        """Every answer that a stored key accepts."""
        if given := _as_it_stands(question, value[0] if type(value) is list and len(value) == 1 else value):
            return (given,)
        return tuple(dict.fromkeys(key for key in self._keys(question, value) if isinstance(key, bool | str)))

    def _keys(self, question: Question, value: Any) -> list[Any]:
        """A list may have been saved as text, but `[1, 2]` may also be one answer."""
        listed = cell_list(value)
        quoted = listed and all(isinstance(each, str) for each in listed)
        if not quoted and (whole := self._key(question, value)) is not ABSENT:
            return [whole]
        if not listed and question.type == CHOICE.name and isinstance(value, str):
            listed = letters_in(value)
        return [self._key(question, each) for each in listed or ()]

    def _key(self, question: Question, value: Any) -> Any:
        is_fact = question.type == BOOLEAN.name
        if value is ABSENT or isinstance(value, list | dict):
            return ABSENT
        if isinstance(value, str) and _WORKED_SOLUTION_END in value:
            value = value.rpartition(_WORKED_SOLUTION_END)[2]
        key = self.value(question, value)
        if key is None and isinstance(value, str) and is_fact:
            key = read_verdicts(value, self.words).answer()
        elif isinstance(value, str) and not question.shown and (key is None or "\\boxed" in value):
            key = None if question.type == TEXT.name else self.answer(question, value)  # A worked solution.
        return key if isinstance(key, bool | str) else None if is_fact and label_word(value) in LABEL_WORDS else ABSENT

    def _numeral(self, question: Question, text: str, number: int, is_integer: bool) -> Given | None:
        """An index, counted as the dataset counts, or a choice that is itself a number."""
        as_text, base = by_text(text, question.shown), self._index_base
        as_index = number - base if base is not None and 0 <= number - base < len(question.shown) else None
        if as_text is None or as_index is None:
            self._by_index[as_text is None] += as_text != as_index
            position = as_index if as_text is None else as_text
        else:
            position = as_index if is_integer or self._by_index[True] >= self._by_index[False] else as_text
        return None if position is None else question.letters[letter(position)]

    def _meaning(self, question: Question, shown_letter: Given | None) -> Given | None:
        if not isinstance(shown_letter, str):
            return None
        if question.type == CHOICE.name:
            return question.letters.get(shown_letter)
        if question.type == CHOICE_SET.name:
            return "".join(sorted(question.letters[each] for each in shown_letter))
        return self._stated(question.shown[position_of(shown_letter)], question.type)

    def _stated(
        self, text: str, answer_type: str, shown: tuple[str, ...] | None = None, asked: str = ""
    ) -> Given | None:
        kind = _kind(answer_type, shown)
        return (
            self.word(text) if kind == BOOLEAN.name else plainest(stated_answer(text, kind, shown or (), asked), kind)
        )

    def _read(
        self, text: str, hint: str | None, cut: bool, answer_type: str, shown: tuple[str, ...] | None, asked: str = ""
    ) -> Given | None:
        """With `shown`, letters of those. `asked` is the question."""
        kind = _kind(answer_type, shown)
        if kind == BOOLEAN.name and not self._pattern and (word := self.word(text)) is not None:
            return word
        found: ReadReply[Any] = (
            read_verdicts(text, self.words) if kind == BOOLEAN.name else read_reply(text, kind, shown or (), asked)
        )
        answer: Given | None = found.answer() if not cut or found.opens_with_answer() else None
        if self._pattern:
            matched = {self._stated(part, kind, shown, asked) for part in _matches(self._pattern, text)} - {None}
            if len(matched) == 1 and (answer is None or not found.mentioned & matched):
                return matched.pop()
        if answer is None and hint and hint not in _NOTHING_FOUND and not (kind == TEXT.name and "\n" in hint):
            answer = self._stated(hint, kind, shown, asked)
            if not _backs(found, hint, answer, kind):
                answer = None
        if answer is None and not cut:
            answer = unmarked_answer(found, kind, asked)
        return plainest(answer, kind)


def _as_it_stands(question: Question, cell: object) -> str | None:
    """A choice's letter, or a whole number in its plainest spelling. Most keys are one, and need no reading."""
    form = question.form
    if type(cell) is not str or not form.lettered:
        return None
    if form.type == CHOICE.name:
        return form.letters.get(cell) if len(cell) == 1 else None
    return cell if form.type == NUMBER.name and not question.shown and PLAINEST.fullmatch(cell) else None


def plainest(answer: A, answer_type: str) -> A | str:
    """Texts that differ only in case or spacing are one answer, when repeats or models vote. In maths, R is not r."""
    if not isinstance(answer, str) or answer_type != TEXT.name:
        return answer
    folded = plain(answer)
    return answer if folded != answer and ("\\" in answer or as_latex(undressed(answer))) else folded


def _kind(answer_type: str, shown: tuple[str, ...] | None) -> str:
    return CHOICE.name if shown and answer_type not in LETTERED else answer_type


def _by_words(answer: Given | None, question: Question) -> str | None:
    position = by_text(answer, question.shown) if isinstance(answer, str) and not is_letter(answer) else None
    return None if position is None else letter(position)


def _backs(found: ReadReply[Any], hint: str, answer: Given | None, answer_type: str) -> bool:
    """A harness's filter takes the first match, which may be in the reasoning, a draft or a quotation."""
    if not found.text:
        return False
    if answer_type != BOOLEAN.name:
        return not found.mentioned or answer in found.mentioned
    words = re.findall(r"(?:\b(not|n't) (?:\w+ )?)?\b(true|false)\b", found.text.lower().replace("n't", " not"))
    clear = len({word for _, word in words}) < 2 and not any(denied for denied, _ in words)
    return clear and not found.mentioned and (not words or LABEL_WORDS[words[0][1]] is answer)


def _matches(pattern: str, reply: str) -> list[str]:
    """The pattern's first group, wherever it matches outside the reasoning."""
    text = without_reasoning(reply)
    first = search(pattern, text)
    if first is None:
        return []
    try:
        found = list(first.re.finditer(text, timeout=limits.REGEX_SECONDS))
    except TimeoutError:
        return []
    return [(each[1] if each.re.groups else each[0]) or "" for each in found]


def message_texts(prompt: Any) -> list[str]:
    """The text of a prompt or reply: a string, chat messages, content parts, or any of these as JSON."""
    if isinstance(prompt, str):
        if prompt.lstrip().startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                return [prompt, *message_texts(json.loads(prompt))]
        return [prompt]
    if isinstance(prompt, dict):
        # A model that quotes a claim was not thereby asked it.
        spoken = prompt.get("role") == "assistant"
        values = [] if spoken else [value for key, value in prompt.items() if key not in _NOT_TEXT]
        return message_texts(values)
    return [text for part in prompt for text in message_texts(part)] if isinstance(prompt, list) else []
