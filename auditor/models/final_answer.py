"""The one reader of replies. The final answer wins; a draft or a quotation never does; a doubt is no answer.

Its words are in answers/words.toml.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

from auditor.answers.words import any_of, finder, lowered, words
from auditor.models.reasoning import without_reasoning
from auditor.models.standing import MARKS, Standing, ends_reply, is_apart, is_final, standing, words_of
from auditor.models.statements import MOST_STATEMENTS, Form, Statement, find_statements

T = TypeVar("T")

NAMES = ("verdict", "answer")
_LONGEST_BARE, _LONG_LINE = 500, 80
_SPECIAL_TOKEN = re.compile(
    r"<(?:[|｜](?!(?:begin|end)_of_box)[\w▁]+[|｜]|/s|eos|end_of_turn|/?(?:output|response))>", re.IGNORECASE
)
# A model without a stop sequence goes on to ask itself the next question.
_NEXT_QUESTION = re.compile(r"\n\n(?:Q|Question|Problem|Claim):")
_WRAPPED = re.compile(
    r"\\(?:text\w*|math\w+)\{(.*)\}|\\\((.*)\\\)|\\\[(.*)\\\]|\$+([^$]*)\$+|\(([^()]*)\)|\[+([^][]*)\]+"
    r"|<(?:b|strong|code|p)>([^<]*)</\w+>|<([^<>]*)>|(?i:result|conclusion|assistant|a)[*_]*:(.*)"
)
# After a digit or a bracket, "!" is a factorial. After a letter, "#" is a sharp.
_CLOSING_MARKS = re.compile(r"(?:[\s\u200b✅❌*_`\"'“”‘’«».。।]|(?<![\d)])!|(?<![^\s#])#)+\Z")
_SENTENCE_END = re.compile(r"[.!][*_\"]*\s|。")
_SENTENCE = re.compile(r"(?:[^.!?\n。]|[.!?](?=[^\s*]))+[.!?。]?")
_OPENER_END = re.compile(r"[.:!][*_]*\s|\s[-–]\s|—|\s\(")
_LINE = re.compile(r".+")
_FENCE_OPENING = re.compile(r"^```(?:json|text)\b")
_WORD = re.compile(r"[^\W\d]{4,}")
_WORKING = re.compile(r"=|\d ?(?:[+×^]|\*(?!\*)|- |\\times|\\cdot) ?\(?\d")
_INLINE_MATHS = re.compile(r"\$[^$]*[^$\s]\$|\\\(.*?\\\)")
_DIGIT = re.compile(r"\d")
_FORMULA = re.compile(r"[=<>\d]|\\(?!text|math)[a-zA-Z]")


class _Cues(NamedTuple):
    clause_end: re.Pattern[str]
    retraction: re.Pattern[str]
    assertion: re.Pattern[str]
    denial: re.Pattern[str]
    scale: re.Pattern[str]


@cache
def _cues() -> _Cues:
    return _Cues(
        re.compile(rf"[,;:][*_]*\s|，|\s[-–—(]|[–—]|--|\s{any_of('reason')}\s"),
        re.compile(
            rf"(?:^|[.!?;…,]\s|[—。])[ \t*_(]{{0,20}}(?:(?:but|oh|no|or),? )?(?:{any_of('retracting')}|no(?=[,.!;]))"
            rf"|{any_of('withdrawing')}",
            re.MULTILINE,
        ),
        re.compile(
            rf".*{any_of('asserting')}[,:]? ?(?:\w+ly )?(.+)"
            rf"|(?:.*\w\w[,:] )?(?:{any_of('concluding')} )?(?:only )?(.+?) {any_of('approving')}(?! if| only)"
            # "Sorry, B."
            r"|(?P<aside>\W*\w\w+(?: \w+)?[,—] ?)(\S+)\Z"
        ),
        re.compile(r"\b(?:answer|verdict|claim|it|that) (?:is not|isn't) (\S+)"),
        re.compile(
            rf"(?:[ \xa0~$*_{{]|\\[,;!: )\]]|\\(?:text|math)\w*)*+({any_of('changing')})(?!-)\}}?"
            r"|\$?(?:\\text\{)?(k|bn| bn)\b\}?"
        ),
    )


class _Said(NamedTuple, Generic[T]):
    at: Statement
    value: T | None
    standing: Standing


def final_answer(
    reply: str,
    read: Callable[[str], T | None],
    names: Sequence[str] = NAMES,
    alone: bool = True,
    *,
    closed: bool = True,
) -> T | None:
    """What the reply finally answers, or None."""
    return ReadReply(reply, read, [name.lower() for name in names], alone, closed=closed).answer()


class ReadReply(Generic[T]):
    def __init__(
        self,
        reply: str,
        read: Callable[[str], T | None],
        names: Sequence[str] = NAMES,
        alone: bool = True,
        subjects: Sequence[str] = (),
        closed: bool = True,
        lettered: bool = False,
    ) -> None:
        """`read` turns one stated value into an answer, or None.

        `names` are the keys and labels that state it, and `alone` lets a value stand without one. `closed` says that
        the answers are a few words, so that another of them in the prose casts doubt. `lettered` says that they are
        choices, so that a boxed formula is only working.
        """
        self._read, self._alone, self._closed, self._lettered = read, alone, closed, lettered
        self.text = _SPECIAL_TOKEN.sub("", without_reasoning(reply)).strip()
        found = find_statements(self.text, names, subjects)
        if found and (run_on := _NEXT_QUESTION.search(self.text, found[0].end)):
            self.text = self.text[: run_on.start()].rstrip()
            found = [each for each in found if each.end <= run_on.start()]
        self._found = found if len(found) <= MOST_STATEMENTS else [Statement(0, len(self.text), Form.OBJECT, None)]
        self._last = self._weigh(self._found[-1]) if found else None

    @property
    def mentioned(self) -> set[T]:
        """Every answer that it puts forward, finally or not."""
        return {each.value for each in self._said if each.value is not None}

    def answer(self) -> T | None:
        # Most replies end with their answer, and then nothing before it needs reading.
        if (last := self._last) and last.standing is Standing.STATED:
            only = len(self._found) == 1 and not (self._closed and last.at.form is Form.PHRASE)
            wins = only or last.at.form in (Form.LABEL, Form.MARKUP)
            if wins and not words_of(self.text[last.at.end :]).strip(MARKS + "."):
                return last.value
        stated = [each for each in self._said if each.standing is Standing.STATED]
        if not stated or (last := stated[-1]).value is None:
            return None
        others = [each.at for each in stated if each.value not in (None, last.value)]
        return self._upheld(last) if not others or self._overrules(last.at, others) else None

    def opens_with_answer(self) -> bool:
        """Only then does an answer count in a reply that was cut short."""
        return bool(self._said) and not words_of(self.text[: self._said[0].at.start]).strip()

    def closing_sentence(self) -> str:
        """Where an answer with no mark would be. An object's is its answer."""
        if self._found and self._found[-1].form is Form.OBJECT:
            return self._found[-1].text or ""
        before, _, line = words_of(self.text[-_LONGEST_BARE:]).rpartition("\n")
        if finder("farewell").search(lowered(line)) and not re.search(r"\d", line):
            line = words_of(before).rpartition("\n")[2]
        return "" if line.startswith(">") else next(reversed(_SENTENCE.findall(line.rstrip("*"))), "")

    def asserted(self) -> T | None:
        """The one answer that it gives in words such as "B is correct", and does not take back."""
        found = list(self._assertions(self.text, asides=False))
        agreed = found and all(value == found[0][1] for _, value in found)
        return found[0][1] if agreed and not _cues().retraction.search(lowered(self.text), found[-1][0]) else None

    @cached_property
    def _said(self) -> list[_Said[T]]:
        said = [*map(self._weigh, self._found[:-1]), self._last, *(self._bare() if self._alone else ())]
        return sorted(filter(None, said), key=lambda each: each.at.start)

    def _overrules(self, last: Statement, others: list[Statement]) -> bool:
        text = self.text
        if not self._closed and last.form not in (Form.PHRASE, Form.BARE):
            return True
        if is_final(text, last) or _cues().retraction.search(lowered(text[others[-1].end : last.start])):
            return True
        if not ends_reply(text, last, self._closed):
            return False
        if not self._closed:
            return last.form is Form.PHRASE or all(each.form in (Form.PHRASE, Form.BARE) for each in others)
        if any(is_final(text, each) for each in others):
            return False
        firm = any(is_apart(text, each) or not each.start for each in others)
        return last.form is Form.MARKUP or (is_apart(text, last) and (last.form is Form.LABEL or not firm))

    def _upheld(self, last: _Said[T]) -> T | None:
        """The last answer, unless what follows takes it back."""
        later = [each for each in self._said if each.at.start > last.at.start]
        if any(each.standing is Standing.PASSING and each.value not in (None, last.value) for each in later):
            return None
        tail = self.text[last.at.end :]
        for each in later:
            tail = tail.replace(self.text[each.at.start : each.at.end], "")
        if not words_of(tail).strip(MARKS + "."):
            return last.value
        # Any words would pass for a text, so there only a number speaks against a number.
        strict, numeric = self._alone or self._closed, str(last.value)[:1].isdigit()
        asserted = [
            each for each in self._assertions(tail, asides=True) if strict or (numeric and str(each[1])[0].isdigit())
        ]
        if retractions := list(_cues().retraction.finditer(lowered(tail))):
            corrected = {value for end, value in asserted if end > retractions[-1].end()}
            return corrected.pop() if len(corrected) == 1 and not self._closed else None
        denied = any(self._read_plain(word) == last.value for word in _cues().denial.findall(tail))
        other = self._read_plain(tail.strip()[3:]) if re.match(r"\s*or\s", tail) else None
        if denied or other not in (None, last.value) or any(value != last.value for _, value in asserted):
            return None
        if is_apart(self.text, last.at) and last.at.form is not Form.BARE:
            return last.value
        if (
            last.at.form is Form.BARE
            and not is_apart(self.text, last.at)
            and finder("contrasting").search(lowered(tail))
        ):
            return None
        return None if self._closed and self._names_another(tail, last.value) else last.value

    def _assertions(self, text: str, asides: bool) -> Iterator[tuple[int, T]]:
        """Each value that a sentence plainly gives, after where that sentence ends."""
        for sentence in _SENTENCE.finditer(text[: 20 * _LONGEST_BARE]):
            low = lowered(sentence[0]) if len(sentence[0]) < _LONGEST_BARE else ""
            found = (len(low) < 30 or finder("asserting", "approving").search(low)) and _cues().assertion.match(low)
            if found and (asides or not found["aside"]) and not low.endswith("?") and not finder("hedging").search(low):
                start, end = found.span(found.lastindex or 0)
                value, _ = self._value(sentence[0][start:end], _cues().clause_end)
                if value is not None and not finder("negating").search(low[:start].rpartition(",")[2]):
                    yield sentence.end(), value

    def _names_another(self, text: str, value: T | None) -> bool:
        return any(self._read(word) not in (None, value) for word in set(_WORD.findall(text)))

    def _weigh(self, at: Statement) -> _Said[T] | None:
        text = at.text or ""
        if at.form is Form.PHRASE:
            text = re.sub(r"!(?=[*_]*(?:\s|$))", ".", text) if "!" in text else text
        # In "\boxed{12} million" the word is part of the answer.
        is_numeric = at.form is Form.MARKUP and _DIGIT.search(text)
        if is_numeric and (scale := _cues().scale.match(lowered(self.text[at.end : at.end + _LONG_LINE]))):
            text, at = text + (scale[2] or f" {scale[1]}"), at._replace(end=at.end + scale.end())
        value, length = self._value(text, _SENTENCE_END, _cues().clause_end)
        if at.form in (Form.LABEL, Form.PHRASE):
            at = at if length == len(text) else at._replace(end=at.end - len(text) + length)
        if value is None and at.form is Form.PHRASE and not text[:1].isdigit():
            return None  # "The answer is in line 3."
        if value is None and at.form is Form.MARKUP and self._lettered and _FORMULA.search(text):
            return None
        return _Said(at, value, standing(self.text, at, self._closed))

    def _value(self, text: str, *endings: re.Pattern[str]) -> tuple[T | None, int]:
        """The answer that the text starts with, and how much of the text states it."""
        if (value := self._read_plain(text)) is not None:
            return value, len(text)
        for ending in endings:
            end = ending.search(lowered(text), formula.end() if (formula := _INLINE_MATHS.match(text)) else 0)
            if end and (value := self._read_plain(text[: end.start()])) is not None:
                return (None, len(text)) if self._goes_on(text[end.end() :], value, end[0]) else (value, end.start())
        return None, len(text)

    def _goes_on(self, rest: str, value: T, parting: str) -> bool:
        """Whether the words after a value belong to it, as an alternative or the rest of a sum does."""
        low = lowered(rest).lstrip(MARKS)
        if finder("or").match(low) and low[1] != " ":
            return True
        if self._closed and self._names_another(rest, value):
            return True
        head = re.split(r"[,.;)](?!\d)| or | and ", rest, maxsplit=1)[0]
        other = self._read_plain(head) if self._alone or self._closed else None
        if _SENTENCE_END.match(parting) or other is not None:
            return other not in (None, value)
        if parting.strip() in words("reason") or finder("reason").match(low):
            return False
        said = head.split()
        if self._alone and 1 < len(said) < 5 and not finder("negating").search(lowered(head)):
            other = self._read_plain(said[-1].lstrip("("))  # "42, but really 43"
        changed = finder("changing", "hedging").search(lowered(" ".join(said[:2])))
        return other not in (None, value) or bool(changed) or len(head.strip()) < 2

    def _read_plain(self, text: str) -> T | None:
        """Reads a value from under its markup, one layer at a time."""
        for _ in range(4):
            if len(text := text.lstrip(MARKS).rstrip()) > _LONGEST_BARE:
                return None
            if not (text := text if text[-1:].isalnum() else _CLOSING_MARKS.sub("", text)):
                return None
            if (value := self._read(text)) is not None or not (wrapped := _WRAPPED.fullmatch(text)):
                return value
            text = wrapped[wrapped.lastindex or 0]
        return None

    def _is_working(self, line: str) -> bool:
        """A long line may be a choice's text, but not beside a marked answer."""
        if len(line) > _LONG_LINE and (not self._lettered or (self._last and self._last.standing is Standing.STATED)):
            return True
        return not self._lettered and bool(_WORKING.search(line))

    def _bare(self) -> Iterator[_Said[T]]:
        """A value with no label counts on the first line and on the last."""
        lines = [line for line in _LINE.finditer(self.text) if words_of(line[0]).strip()]
        for line in {each.start(): each for each in lines[:1] + lines[-1:]}.values():
            text = _FENCE_OPENING.sub("", line[0], 1) if line[0][0] == "`" else line[0]
            opens = line is lines[0] and self._closed
            taken = any(each.start < line.end() and line.start() < each.end for each in self._found)
            if not opens and (taken or (len(lines) > 1 and self._is_working(text))):
                continue
            value, length = self._value(text, *[_OPENER_END] * opens, *[_SENTENCE_END] * self._lettered)
            end = line.end() - len(text) + length
            # Amid prose, a "1" or a "y" is hardly a verdict.
            slight = self._closed and len(text[:length].strip(MARKS + ".")) < 2 and len(self.text) > length + 12
            if value is None or slight or any(each.start < end and line.start() < each.end for each in self._found):
                continue
            if self._lettered and {self._value(each[0], _SENTENCE_END)[0] for each in lines[:MOST_STATEMENTS]} - {
                None,
                value,
            }:
                return  # It goes through the choices one by one.
            at = Statement(line.start(), end, Form.BARE, text)
            yield _Said(at, value, standing(self.text, at, self._closed))
