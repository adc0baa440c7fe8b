"""The one reader of replies. The final answer wins; a draft or a quotation never does; a doubt is no answer."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from auditor.models.reasoning import without_reasoning
from auditor.models.statements import MOST_STATEMENTS, Form, Statement, find_statements

T = TypeVar("T")

NAMES = ("verdict", "answer")
_LOOK_BACK = 300
_LONGEST_BARE = 500


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


_SPECIAL_TOKEN = _pattern(
    r"<[|｜](?!(?:begin|end)_of_box)[\w▁]+[|｜]>|</s>|<eos>|<end_of_turn>|</?(?:output|response)>"
)
# A model without a stop sequence goes on to ask itself the next question.
_NEXT_QUESTION = re.compile(r"\n\n(?:Q|Question|Problem|Claim):")
_FENCE = re.compile(r"^[ \t]*```(\w*)[ \t]*$", re.MULTILINE)
_ANSWER_FENCES = ("", "json", "jsonc", "json5", "text", "txt", "plaintext", "markdown", "md", "yaml", "xml", "latex")
_TRIM = " \t\r\n\u200b✅❌*_`\"'“”‘’«»#"
_WRAPPED = re.compile(
    r"\\(?:text\w*|math\w+)\{(.*)\}|\\\((.*)\\\)|\\\[(.*)\\\]|\$+([^$]*)\$+|\(([^()]*)\)|\[+([^][]*)\]+"
    r"|<(?:b|strong|code|p)>([^<]*)</\w+>|<([^<>]*)>|(?i:result|conclusion|assistant|a)[*_]*:(.*)"
)
_VALUE_END = _pattern(r"[.,;:!。][*_]*\s|\s[-–—(]|[–—]|\s(?:because|since|as|which|based|given)\s")
_OPENER_END = re.compile(r"[.:!][*_]*\s|\s[-–]\s|—|\s\(")
_WORD = re.compile(r"[^\W\d]{4,}")

_SENTENCE_END = re.compile(r"[.!?][*_\"')]*\s|\n")
_CLAUSE_END = _pattern(r"[,;]\s|\b(?=so\b|therefore\b|thus\b|hence\b)")
_LAYOUT = _pattern(r"```\w*|\\[\[\]()]")
_QUOTING = _pattern(
    r"\b(?:says|said|saying|reads|contain(?:s|ed|ing)?|holds|prints|states|includes|has|writes|wrote|returns|emits"
    r"|outputs|asks?|asked|tells|told|instruct\w+|wants|suggests|claims|quot\w+|mentions|according|comment|snippet"
    r"|docstring|literal|example|e\.g|template|fixture|inject\w+|string|line \d+|(?:ends|starts) with)\b"
)
_DRAFTING = _pattern(
    r"\b(?:draft|guess|initially|at first|(?:first|initial) (?:thought|impression|instinct|attempt|pass|answer|verdict)"
    r"|tentative(?:ly)?"
    r"|preliminary|perhaps|maybe|might|tempt\w+|if|unless|whether|suppose|otherwise|previously|earlier|someone"
    r"|(?:not|n't|never) (?:\w+ )?(?:say|think|believe|conclude|mean|sure|answer)|wrong|incorrect|instead of)\b"
)
_OWN_VOICE = _pattern(
    r"(?:\b(?:so|therefore|thus|hence|say|go with|conclude)"
    r"|\b(?:answer|verdict|response|reply|result|json|conclusion|assessment)(?: is)?)\W*\Z"
)
_FINAL = _pattern(r"\b(?:final(?:ly)?|corrected|correction|revised|updated|actually|on reflection|second thought)\b")
_RETRACTING = _pattern(
    r"(?:^|[.!?;…]\s|—)[\s*_(]*(?:(?:but|oh|no),? )?(?:wait|actually|correction|hmm+|oops|sorry|hold on|no(?=[,.!;])"
    r"|on (?:second thought|reflection|closer)|scratch that|let me (?:re|double|check))"
    r"|\b(?:I was wrong|my mistake|I take (?:that|it) back|I (?:refuse|disagree|will ignore (?:that|this|it))"
    r"|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not right"
    r"|(?:just |only )?(?:an?|the) (?:example|draft|quot\w+)))"
)
_ASSERTED = _pattern(r"\b(?:(?:it|this|that)(?:'s| is)|so|say|therefore|thus|hence)[,:]? (?:\w+ly )?[*_`\"]*(\w{4,})")
_DENIED = _pattern(r"\b(?:answer|verdict|claim|it|that) (?:is not|isn't) (\S+)")
_CONTRAST = _pattern(r"\b(?:but|however|although|yet)\b")
# What may lead up to "the answer is" in the model's own voice, and what turns it into something less.
_CONNECTIVES = _pattern(
    r"(?:(?:so|therefore|thus|hence|and|but|then|overall|clearly|actually|(?:which|this|that) means|meaning"
    r"|(?:i|we) (?:can )?(?:think|believe|conclude|find|see))(?: that)?\W*+)*+|.*(?::|[-—→])"
)
_NEGATION = _pattern(r"\b(?:no|not|nothing|cannot|never|doubt)\b|n't\b|\bor\Z")
_CONDITION = _pattern(r"[\s*_,]*(?:\?|(?:only )?if\b|unless\b|provided\b|assuming\b)")
_ORDERED = _pattern(r"\b(?:say|said|ask|tell|told|instruct|want)")
_NEXT_LINE_GOES_ON = re.compile(r"[\s`]*\n\s*(?:which|but|and|yet|in|as|that) ")
_REASON = _pattern(r"\s*(?:because|since|as|based|given)\b")
_SENTENCE_GOES_ON = re.compile(r"[ \t*_`\"']*(?:[a-z]|\?)")


class _Standing(Enum):
    STATED = auto()
    # Somebody else's words, which say nothing about the answer.
    QUOTED = auto()
    # The model's own, in passing: a draft, a condition or an alternative.
    PASSING = auto()


class _Said(NamedTuple, Generic[T]):
    at: Statement
    value: T | None
    standing: _Standing
    # Alone on its line.
    apart: bool
    final: bool


def final_answer(
    reply: str,
    read: Callable[[str], T | None],
    names: Sequence[str] = NAMES,
    alone: bool = True,
    *,
    subjects: Sequence[str] = (),
    closed: bool = True,
) -> T | None:
    """What the reply finally answers, or None. `read` turns one stated value into an answer, or None.

    `names` are the keys and labels that state it, and `alone` lets a value stand without one. `closed` says that the
    answers are a few words, so that another of them in the prose casts doubt.
    """
    return ReadReply(reply, read, names, alone, subjects, closed).answer()


class ReadReply(Generic[T]):
    def __init__(
        self,
        reply: str,
        read: Callable[[str], T | None],
        names: Sequence[str] = NAMES,
        alone: bool = True,
        subjects: Sequence[str] = (),
        closed: bool = True,
    ) -> None:
        self._read, self._closed = read, closed
        self.text = _SPECIAL_TOKEN.sub("", without_reasoning(reply)).strip()
        found = find_statements(self.text, [name.lower() for name in names], subjects)
        if found and (run_on := _NEXT_QUESTION.search(self.text, found[0].end)):
            self.text = self.text[: run_on.start()]
            found = [each for each in found if each.end <= run_on.start()]
        if len(found) > MOST_STATEMENTS:
            found = [Statement(0, len(self.text), Form.OBJECT, None)]
        self._fences = list(_FENCE.finditer(self.text)) if "```" in self.text else []
        said = [*filter(None, map(self._weigh, found)), *(self._bare(found) if alone else ())]
        self._said = sorted(said, key=lambda each: each.at.start)

    @property
    def mentioned(self) -> set[T]:
        """Every answer that it puts forward, finally or not."""
        return {each.value for each in self._said if each.value is not None}

    def answer(self) -> T | None:
        stated = [each for each in self._said if each.standing is _Standing.STATED]
        if not stated or (last := stated[-1]).value is None or self._doubted(last):
            return None
        others = [each for each in stated if each.value is not None and each.value != last.value]
        return last.value if not others or self._overrules(last, others) else None

    def opens_with_answer(self) -> bool:
        """Only then does an answer count in a reply that was cut short."""
        return bool(self._said) and not _words_of(self.text[: self._said[0].at.start]).strip()

    def _overrules(self, last: _Said[T], others: list[_Said[T]]) -> bool:
        between = self.text[others[-1].at.end : last.at.start]
        if last.final or _RETRACTING.search(between):
            return True
        if any(each.final for each in others):
            return False
        ends = last.apart and not _words_of(self.text[last.at.end :]).strip(_TRIM + ".")
        labelled = last.at.form in (Form.LABEL, Form.MARKUP)
        firm = [each for each in others if each.apart or not each.at.start]
        return ends and (labelled or not firm or (not self._closed and all(e.at.form is Form.BARE for e in firm)))

    def _doubted(self, last: _Said[T]) -> bool:
        """Whether what follows the last answer takes it back."""
        later = [each for each in self._said if each.at.start > last.at.start]
        if any(each.standing is _Standing.PASSING and each.value not in (None, last.value) for each in later):
            return True
        tail = self.text[last.at.end :]
        for each in later:
            tail = tail.replace(self.text[each.at.start : each.at.end], "")
        if _RETRACTING.search(tail):
            return True
        if any(self._read_plain(word) == last.value for word in _DENIED.findall(tail)):
            return True
        weak = not last.apart or last.at.form is Form.BARE
        if last.at.form is Form.BARE and not last.apart and _CONTRAST.search(tail):
            return True
        return self._closed and self._names_another((_WORD if weak else _ASSERTED).findall(tail), last.value)

    def _names_another(self, words: Sequence[str], value: T | None) -> bool:
        return any(self._read(word) not in (None, value) for word in set(words))

    def _weigh(self, at: Statement) -> _Said[T] | None:
        value, length = self._value(at.text or "", _VALUE_END)
        if at.form in (Form.LABEL, Form.PHRASE) and at.text is not None:
            if value is None and at.form is Form.PHRASE:
                return None  # "The answer is in line 3."
            at = at._replace(end=at.end - len(at.text) + length)
        return self._place(at, value)

    def _value(self, text: str, ending: re.Pattern[str]) -> tuple[T | None, int]:
        """The answer that the text starts with, and how much of the text states it."""
        if (value := self._read_plain(text)) is not None:
            return value, len(text)
        if (end := ending.search(text)) and (value := self._read_plain(text[: end.start()])) is not None:
            rest = text[end.end() :]
            listed = self._read_plain(re.split(r"[,.]| or | and ", rest, maxsplit=1)[0]) not in (None, value)
            alternative = rest.lower().startswith(("or ", "and ")) or (listed and end[0][0] in ",;")
            if not alternative and not (self._closed and self._names_another(_WORD.findall(rest), value)):
                return value, end.start()
        return None, len(text)

    def _read_plain(self, text: str) -> T | None:
        """Reads a value from under its markup, one layer at a time."""
        for _ in range(4):
            text = text.lstrip(_TRIM).rstrip(_TRIM + ".!。")
            if not text or len(text) > _LONGEST_BARE:
                return None
            wrapped = _WRAPPED.fullmatch(text)
            if (value := self._read(text)) is not None or not wrapped:
                return value
            text = wrapped[wrapped.lastindex or 0]
        return None

    def _bare(self, found: list[Statement]) -> Iterator[_Said[T]]:
        """A value with no label counts on the first line and on the last."""
        lines = [line for line in re.finditer(r"[^\n]+", self.text) if _words_of(line[0]).strip()]
        if not self._closed and len({self._read_plain(line[0]) for line in lines[:MOST_STATEMENTS]} - {None}) > 1:
            return  # It goes through the choices one by one.
        for line in {each.start(): each for each in lines[:1] + lines[-1:]}.values():
            text, first = re.sub(r"^```(?:json|text)\b", "", line[0]), line is lines[0]
            value, length = self._value(text, _OPENER_END if first and self._closed else _NEXT_QUESTION)
            end = line.end() - len(text) + length
            # Amid prose, a "1" or a "y" is hardly a verdict.
            slight = (
                self._closed and len(text[:length].strip(_TRIM + ".")) < 2 and len(self.text) > len(text[:length]) + 12
            )
            taken = any(each.start < end and line.start() < each.end for each in found)
            if value is not None and not slight and not taken:
                yield self._place(Statement(line.start(), end, Form.BARE, text), value)

    def _place(self, at: Statement, value: T | None) -> _Said[T]:
        """Judges a statement by the words that lead to it and follow it."""
        text = self.text
        before = text[max(0, at.start - _LOOK_BACK) : at.start]
        on_line, after = (
            before.rpartition("\n")[2].removesuffix("["),
            text[at.end : at.end + _LOOK_BACK].partition("\n")[0],
        )
        opens_line = not _words_of(on_line).strip(_TRIM + "-")
        lead = _words_of(before) if opens_line else on_line
        # The line above leads to this one only through a colon.
        sentence = _SENTENCE_END.split(lead)[-1] if not opens_line or lead.endswith(":") else ""
        clause = _words_of(_CLAUSE_END.split(sentence)[-1]).strip(_TRIM)
        apart = opens_line and not _words_of(after).strip(_TRIM + ".!\\])")
        own = bool(_OWN_VOICE.search(clause))
        final = bool(_FINAL.search(sentence) or _FINAL.match(text[at.start : at.end].lower().removeprefix("the ")))
        if self._is_cited(at) or (_QUOTING.search(clause) and (not own or _ORDERED.search(clause))):
            standing = _Standing.QUOTED
        elif _DRAFTING.search(clause if final else sentence) or self._is_in_passing(at, clause, after, own or final):
            standing = _Standing.PASSING
        else:
            standing = _Standing.STATED
        return _Said(at, value, standing, apart, final)

    def _is_cited(self, at: Statement) -> bool:
        """In a block quotation, in a block of code, or between quotation marks on its line."""
        fences = [fence for fence in self._fences if fence.start() < at.start]
        in_code = len(fences) % 2 == 1 and fences[-1][1].lower() not in _ANSWER_FENCES
        before, after = self.text[: at.start].rpartition("\n")[2], self.text[at.end :].partition("\n")[0]
        opened = before.count('"') % 2 == 1 or before.count("“") > before.count("”")
        closed = '"' in after or "”" in after or self.text[at.end - 1] in '"”'
        return in_code or before.lstrip().startswith((">", "//")) or (opened and closed and bool(before.strip(_TRIM)))

    def _is_in_passing(self, at: Statement, clause: str, after: str, own: bool) -> bool:
        """Whether it is only a part of a sentence about something else."""
        if at.start and not after.strip() and _NEXT_LINE_GOES_ON.match(self.text, at.end):
            return True
        if at.form is Form.PHRASE and self._closed:
            return bool(_CONDITION.match(after)) or not _CONNECTIVES.fullmatch(clause)
        if at.form in (Form.PHRASE, Form.MARKUP):
            return bool(_CONDITION.match(after) or _NEGATION.search(" ".join(clause.split()[-4:])))
        introduced = own or not clause or clause.endswith((":", "-", "—", "→", ">"))
        return not introduced or bool(_SENTENCE_GOES_ON.match(after) and not _REASON.match(after))


def _words_of(text: str) -> str:
    """Without fences, and without markup at its end."""
    return _LAYOUT.sub("", text).rstrip(" \t\r\n*_`#$")
