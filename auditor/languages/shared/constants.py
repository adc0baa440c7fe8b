"""The values of literals, which these languages spell nearly alike."""

import ast
import re

from auditor.languages.declarations import Constant

_WORDS = {"true": Constant(True, True), "false": Constant(False, True)} | dict.fromkeys(
    ("null", "nil", "None"), Constant(None)
)
_MOST_DIGITS = 1000
_INTEGER = re.compile(r"(-?(?:0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|\d+))(?:[lLn]|[iu](?:8|16|32|64|128|size))?")
_FLOAT = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:[fFdD]|f32|f64)?")
_RAW_STRING = re.compile(r'r(#*)"(.*)"\1|`((?:[^`$\\]|\$(?!\{))*)`', re.DOTALL)
# Only the escapes that mean the same in all of them, and in Python.
_STRING = re.compile(r"""(["'])(?:(?!\1)[^\\\n]|\\[nrt\\"']|\\u[\da-fA-F]{4}|\\x[0-7][\da-fA-F]|\\0[0-7]{2})*\1""")


def constant_of(text: str) -> Constant | None:
    text = text.strip()
    if text in _WORDS:
        return _WORDS[text]
    if raw := _RAW_STRING.fullmatch(text):
        return Constant(raw[2] if raw[3] is None else raw[3])
    if _STRING.fullmatch(text) and "\0" not in text:
        return Constant(ast.literal_eval(text))
    digits = text.replace("_", "") if text.lstrip("-.")[:1].isdigit() else ""
    if whole := _INTEGER.fullmatch(digits):
        # A leading zero is octal in Go and Java, and nothing in Rust.
        return None if re.match(r"-?0\d", digits) or len(digits) > _MOST_DIGITS else Constant(int(whole[1], 0))
    fraction = _FLOAT.fullmatch(digits)
    return Constant(float(fraction[1])) if fraction else None
