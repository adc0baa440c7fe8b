"""Whether a statement is the model's answer, judged by where it stands and by the words around it."""

import re
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from auditor.answers.words import any_of, finder, lowered, words
from auditor.models.statements import Form, Statement

MARKS = " \t\r\n\u200b✅❌*_`\"'“”‘’«»#"
_NEAR = 300
_SHORT_FAREWELL = _SHORT_ENDING = 80
_FENCE = re.compile(r"^[ \t]*```(\w*)[ \t]*$", re.MULTILINE)
_ANSWER_FENCES = ("", "json", "jsonc", "json5", "text", "txt", "plaintext", "markdown", "md", "yaml", "xml", "latex")
_LAYOUT = re.compile(r"```\w*|\\[\[\]()]")
_SENTENCE_END = re.compile(r"[.!?][*_\"')]*\s|[\n。]")
_CONDITION = re.compile(r"[\s*_,$]*(?:\?|(?:only )?if\b|unless\b|provided\b|assuming\b)")
_NEXT_LINE_GOES_ON = re.compile(r"[\s`]*\n\s*(?:which|but|and|yet|in|as|that) ")
_SENTENCE_GOES_ON = re.compile(r"[ \t*_`\"']*(?:[a-z]|\?)")
_BOXED_LETTER = re.compile(r"[{>]\(?[A-Z](?:[).:]|[}<])")
# "!" is a factorial only inside a formula, and a dash before a word is punctuation.
_OPERATOR = re.compile(
    r"!\$|e[-+]?\d|(?:[ ~$]|\\[,;!: )])*+(?:\^\{? ?-?\d|[²³π√±]|\\(?:pi|sqrt|[dt]?frac|times|cdot|div|pm)(?![a-z])"
    r"|(?:[-−+×÷/·⋅x]|\*(?!\*)) ?\$?(?:\(?\d|\\(?!text|math)[a-z]))"
)
_INTRODUCING = (":", "-", "—", "→", ">")


class Standing(Enum):
    STATED = auto()
    # Somebody else's words, which say nothing about the answer.
    QUOTED = auto()
    # The model's own, in passing: a draft, a condition or an alternative.
    PASSING = auto()


class _Cues(NamedTuple):
    clause_end: re.Pattern[str]
    reported: re.Pattern[str]
    denied_value: re.Pattern[str]
    denied_phrase: re.Pattern[str]
    rejected: re.Pattern[str]


@cache
def _cues() -> _Cues:
    return _Cues(
        re.compile(rf"[,;]\s|{any_of('concluding')}"),
        re.compile(rf"{any_of('reporting')}(?: (?:that|for|to \w+))?\W*\Z"),
        re.compile(rf"{any_of('negating')}(?: be|是)?\Z"),
        re.compile(rf"{any_of('negating')}(?: \w+)?(?: that)?\Z|\bor\Z"),
        re.compile(rf"[\s$*\\)]*{any_of('rejecting')}"),
    )


def standing(text: str, at: Statement, closed: bool) -> Standing:
    """`closed` answers are verdicts. Their replies discuss files that may hold a verdict too, so more is doubted."""
    # Many replies end in the same words. What is above those counts only if it leads to them, or opens a fence.
    cut = text.rfind("\n", 0, at.start)
    if cut > 0 and len(text) - cut < _SHORT_ENDING and "```" not in text and not words_of(text[:cut]).endswith(":"):
        return _remembered(text[cut:], Statement(at.start - cut, at.end - cut, at.form, None), closed)
    return _standing(text, at, closed)


def _standing(text: str, at: Statement, closed: bool) -> Standing:
    if _is_cited(text, at):
        return Standing.QUOTED
    sentence, after = _lead(text, at), text[at.end : at.end + _NEAR].partition("\n")[0]
    if _CONDITION.match(after) and (closed or "?" in after[:3]):
        return Standing.PASSING
    if _cues().rejected.match(after) or (at.form is Form.MARKUP and _is_operand(text, at)):
        return Standing.PASSING
    if at.start and not after.strip() and closed and _NEXT_LINE_GOES_ON.match(text, at.end):
        return Standing.PASSING
    clause = _cues().clause_end.split(sentence)[-1].strip(MARKS) if sentence else ""
    fenced = text[at.end :].lstrip(MARKS.replace("`", "") + ".").startswith("```")
    if ends_reply(text, at, closed) and is_apart(text, at) and not fenced and at.form is not Form.BARE:
        return Standing.STATED
    if (closed or at.form is not Form.MARKUP) and clause and _cues().reported.search(clause):
        return Standing.QUOTED
    if clause and (_cues().denied_phrase if at.form is Form.PHRASE else _cues().denied_value).search(clause):
        return Standing.PASSING
    if (not closed or at.form is Form.MARKUP) and ends_reply(text, at, closed):
        return Standing.STATED
    said = re.findall(r"\w+", clause)
    own = not said or said[-1] in words("leading")
    if closed and not own and finder("reporting", "source").search(clause):
        return Standing.QUOTED
    if finder("hedging").search(clause if is_final(text, at) else sentence):
        return Standing.PASSING
    if not closed or at.form is Form.MARKUP:
        return Standing.STATED
    if at.form is Form.PHRASE:
        introduced = set(said) <= set(words("leading")) or clause.endswith(_INTRODUCING)
    else:
        goes_on = _SENTENCE_GOES_ON.match(after) and not finder("reason").match(after.lstrip())
        introduced = (own or clause.endswith(_INTRODUCING) or is_final(text, at)) and not goes_on
    return Standing.STATED if introduced else Standing.PASSING


_remembered = lru_cache(maxsize=1 << 14)(_standing)


def is_apart(text: str, at: Statement) -> bool:
    """Alone on its line."""
    before, after = text[text.rfind("\n", 0, at.start) + 1 : at.start], text[at.end : at.end + _NEAR]
    return not (words_of(before).strip(MARKS + "-[") or words_of(after.partition("\n")[0]).strip(MARKS + ".!\\])"))


def is_final(text: str, at: Statement) -> bool:
    opening = lowered(text[at.start : at.start + 20]).removeprefix("the ")
    return bool(finder("final").match(opening) or finder("final").search(_lead(text, at)))


def ends_reply(text: str, at: Statement, closed: bool) -> bool:
    """Whether its sentence is the last. After an open answer, a few words with no number may follow."""
    if len(text) - at.end > _NEAR:
        return False
    rest = words_of("".join(_SENTENCE_END.split(text[at.end :], maxsplit=1)[1:])).strip(MARKS + ".")
    return not rest or not (closed or len(rest) > _SHORT_FAREWELL or any(map(str.isdigit, rest)))


def words_of(text: str) -> str:
    """Without fences, and without markup at its end."""
    return (_LAYOUT.sub("", text) if "`" in text or "\\" in text else text).rstrip(" \t\r\n*_`#$")


def _lead(text: str, at: Statement) -> str:
    """Its sentence up to it, in lower case. The line above leads to it only through a colon."""
    before = text[max(0, at.start - _NEAR) : at.start]
    lead = words_of(before.rpartition("\n")[2].removesuffix("["))
    if not lead.strip(MARKS + "-"):
        lead = lead if (lead := words_of(before)).endswith(":") else ""
    return lowered(_SENTENCE_END.split(f"{lead} " if lead else "")[-1]).rstrip()


def _is_operand(text: str, at: Statement) -> bool:
    r"""As the box is in `-\boxed{4}`, `\boxed{4}^2` and `\boxed{4} \times 10^3`. A choice's letter never is."""
    is_letter = _BOXED_LETTER.search(text, at.start, at.end)
    return text[at.start - 1 : at.start + 1] == "-\\" or bool(not is_letter and _OPERATOR.match(text, at.end))


def _is_cited(text: str, at: Statement) -> bool:
    """In a block quotation, in a block of code, or between quotation marks on its line."""
    fences = _FENCE.findall(text, 0, at.start) if "```" in text else []
    if len(fences) % 2 and fences[-1].lower() not in _ANSWER_FENCES:
        return True
    before, after = text[text.rfind("\n", 0, at.start) + 1 : at.start], text[at.end :].partition("\n")[0]
    opened = before.count('"') % 2 == 1 or before.count("“") > before.count("”")
    closed = '"' in after or "”" in after or text[at.end - 1] in '"”'
    return before.lstrip().startswith((">", "//")) or (opened and closed and bool(before.strip(MARKS)))
