"""Verdicts, stored labels and prompts, as other harnesses write them."""

import json
import re
from contextlib import suppress
from typing import Any

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import counted
from auditor.datasets.cells import ABSENT
from auditor.files.patterns import search
from auditor.models.verdict import parse_verdict, without_reasoning
from auditor.runs.importers.log import BY_VERDICT, TRUNCATED, UNPARSABLE, Given, Sheet
from auditor.runs.importers.options import LogOptions

_WORDS: dict[str, Given] = {word: label for word, label in LABEL_WORDS.items() if label is not None} | BY_VERDICT
_CUT_SHORT = ("length", "max_tokens", "model_length")
# How Inspect AI's solvers, and many prompts, ask a model to end its reasoning.
_ANSWER_LINE = re.compile(r"[\W_]*(?:final )?(?:answer|verdict)[\s*_]*:([^:]{1,80})", re.IGNORECASE)
_DECORATION = " \t*_`\"'."


class Replies:
    """Reads the replies of one log, and remembers those with no verdict."""

    def __init__(self, options: LogOptions) -> None:
        self.words = _WORDS | {label_word(word): BY_VERDICT[verdict] for word, verdict in options.verdicts.items()}
        self._pattern = options.verdict_pattern
        self._unread = 0
        self._example = ""

    def word(self, value: object) -> Given | None:
        if type(value) is str and value in self.words:
            return self.words[value]
        return self.words.get(label_word(value).removesuffix("."))

    def answer(self, reply: object, extracted: object = None, stop_reason: object = None) -> Given:
        """`extracted` is what the harness's own filter found. It counts only where the reply needs one."""
        text = reply if isinstance(reply, str) else "" if reply is None else json.dumps(reply, ensure_ascii=False)
        if self._pattern and (found := search(self._pattern, text)):
            text = (found[1] if found.re.groups else found[0]) or ""
        answer = self.word(text)
        if answer is None:
            answer = BY_VERDICT.get(parse_verdict(text) or "")
        if answer is None and stop_reason in _CUT_SHORT:
            return TRUNCATED
        if answer is None and (ending := _ANSWER_LINE.fullmatch(without_reasoning(text).rpartition("\n")[2])):
            answer = self.word(ending[1].strip(_DECORATION))
        if answer is None and extracted is not None:
            answer = self.word(extracted)
        if answer is None:
            self._unread += 1
            self._example = self._example or text[:60]
        return UNPARSABLE if answer is None else answer

    def store_label(self, sheet: Sheet, fact: str, value: Any) -> None:
        """A value that is no label, such as a rubric, is passed over."""
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if value is ABSENT:
            return
        if type(value) is bool:
            sheet.labels[fact] = value
            return
        answer = self.word(value)
        if answer is None:
            answer = BY_VERDICT.get(parse_verdict(value) or "")
        if isinstance(answer, bool):
            sheet.labels[fact] = answer
        elif label_word(value) in LABEL_WORDS:
            sheet.labels[fact] = None

    def warnings(self) -> list[str]:
        if not self._unread:
            return []
        return [
            f"no verdict could be read in {counted(self._unread, 'trial')} (such as {self._example!r}), counted as "
            "invalid; --verdict WORD=VERDICT or --verdict-pattern REGEX reads other forms"
        ]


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
        values = [] if spoken else [value for key, value in prompt.items() if key not in ("id", "role", "source")]
        return message_texts(values)
    return [text for part in prompt for text in message_texts(part)] if isinstance(prompt, list) else []
