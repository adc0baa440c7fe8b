"""One spelling for the many ways in which maths is typed."""

import re
import unicodedata
from functools import cache, lru_cache

from auditor.answers.base import FULL_WIDTH
from auditor.answers.words import any_of, finder, lowered

LONGEST = 500
_SIGNS = str.maketrans(
    {"−": "-", "×": r"\times ", "·": r"\cdot ", "÷": "/", "π": r"\pi ", "∞": r"\infty ", "±": r"\pm ", "∪": r"\cup "}
    | {"≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "∈": r"\in ", "√": "sqrt", "º": "°", "⁄": "/"}
)
_DRESS = re.compile(r"[^ -~]|[\\${~*/]|  ")
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_PARENTHESES = r"\(((?:[^()]|\([^()]*\))*)\)"
# In order: each works on what the earlier ones leave.
_RESPELLINGS = (
    # JSON reads the start of \frac, \boxed, \text and \right as an escape.
    *((f"{control}(?=[a-z]{{2}})", rf"\\{name}") for control, name in (("\f", "f"), ("\b", "b"), ("\r", "r"))),
    (r"\t(?=ext|imes|heta|frac|an\b)", r"\\t"),
    (r"\\\\(?=[a-zA-Z]{2}|[()])", r"\\"),
    (r"\\\$", "＄"),
    (r"\$([^$]+)\$", r"\1"),
    ("＄", "$"),
    (r"(?<!\\)\\[][()]|\\(?:left|right|[bB]igg?[lr]?|displaystyle|rm|bf)(?![a-zA-Z])\.?|,?\\! *(?=\d{3})|\\!", ""),
    (r"(?<!\\)\\[,;: ]|\\q?quad|~", " "),
    (r"\{,\}", ","),
    (r"^–(?=\d)", "-"),
    (r"\\%", "%"),
    (r"\^ ?(?:\\circ|\{\\circ\})|\\degree", "°"),
    (r"\\(?:text(?:rm|normal)?|mbox|mathrm) ?\{([^{}]*)\}", r" \1 "),
    (r"\\(?:text\w\w|math(?:bf|it|sf)|boldsymbol|boxed|fbox) ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", r"\1"),
    (r"\\[dtc]frac", r"\\frac"),
    (r"\\frac ?(\d)", r"\\frac{\1}"),
    (r"(\\frac\{\w+\}) ?(\d)", r"\1{\2}"),
    (r"(?<![\w.^/])(\d+) (\d+)/(\d+)(?![\w.])", r"\1\\frac{\2}{\3}"),
    (r"(?<=\d) +(?=\\frac)", ""),
    (r"(?<=[\w)])\*\*(?=[\w(-])", "^"),
    (r"\s+", " "),
)
_AS_LATEX = (
    (r"(?<![\\a-z])sqrt ?(\d+|[a-z]\b)", r"\\sqrt{\1}"),
    *[(rf"\\?sqrt ?{_PARENTHESES}", r"\\sqrt{\1}")] * 2,
    (rf"\^{_PARENTHESES}", r"^{\1}"),
    (r"\^(-?\d+(?:\.\d+)?)", r"^{\1}"),
    (r"(?<![\\a-z])(?:infinity|inf)\b", r"\\infty"),
    (r"(?<=[])]) ?U ?(?=[\[(])", r"\\cup"),
    ("<=", r"\\le "),
    (">=", r"\\ge "),
    (r"\+/-", r"\\pm "),
    ("°", ""),
)
# Dates, times, scores, spans of years and versions. By value, 1990-1995 would be 1980-1985.
_DIGIT_GROUPS = re.compile(r"\d+(?: ?[-–:] ?\d+)+|\d+(?:[./]\d+){2,}|0\d+")
_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+")
# A word, or a name such as H2O. Read as products, "east" and "seat" are equal.
_NOT_MATHS = re.compile(
    r"[^\W\d_]{4}|(?<![^\s(])(?:[^\W\d_]{2,3} \w|[^\W\d_]{3}$)|[^\W\d_](?:\d|: )|[^ -~]|[\"'#?@`]|[-+*/^=]$"
)
# In "42 (3 × 14)" the brackets explain the number, and do not multiply it.
_EXPLAINED = re.compile(r"[-\d.,]+ \(.*\)")
_MATHS_SIGN = re.compile(r"[\d\\^=<>+*/]| - |^-?inf")


@lru_cache(maxsize=4096)
def undressed(text: str) -> str:
    """Without what only changes how it looks: delimiters, sizes, fonts and spacing."""
    if len(text) > LONGEST or not _DRESS.search(text):
        return text.strip().removesuffix(".").strip()
    if not text.isascii():
        text = _SUPERSCRIPT.sub(lambda found: f"^{{{unicodedata.normalize('NFKC', found[0])}}}", text)
        text = _VULGAR_FRACTION.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
        text = re.sub(r"\d", lambda found: str(int(found[0])), text.translate(FULL_WIDTH).translate(_SIGNS))
    for pattern, new in _RESPELLINGS:
        text = re.sub(pattern, new, text)
    return text.strip().removesuffix(".").strip()


@lru_cache(maxsize=4096)
def as_latex(text: str) -> str | None:
    """An undressed text as a LaTeX formula, or None if it is no maths."""
    if (
        len(text) > LONGEST
        or not _MATHS_SIGN.search(text)
        or _DIGIT_GROUPS.fullmatch(text)
        or _EXPLAINED.fullmatch(text)
    ):
        return None
    for pattern, new in _AS_LATEX:
        text = re.sub(pattern, new, text)
    text = re.sub(r",? (?:and|or) ", ", ", _function().sub(r"\\\g<0> ", text))
    bare = _COMMAND.sub(" ", text)
    return None if _NOT_MATHS.search(bare) or finder("negating").search(lowered(bare)) else text


@cache
def _function() -> re.Pattern[str]:
    return re.compile(rf"(?<!\\){any_of('function')}")
