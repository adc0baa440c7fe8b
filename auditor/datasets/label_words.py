"""A dataset's own words for true and false."""

from collections.abc import Iterable, Mapping
from typing import Any

from auditor.answers.boolean import BOOLEAN, LABEL_WORDS, in_case_of, label_spellings, label_word
from auditor.core.errors import AuditError
from auditor.core.rows import Label

# In a column of labels these can mean one thing only.
_USUAL_PAIRS = (
    *(("supports", "refutes"), ("supported", "refuted"), ("correct", "incorrect"), ("valid", "invalid")),
    *(("entailment", "not_entailment"), ("entailed", "not entailed"), ("positive", "negative"), ("pos", "neg")),
)
_USUAL_NULLS = ("not enough info", "not_enough_info", "nei")


class LabelWords:
    def __init__(self, stated: Mapping[str, str]) -> None:
        self.stated: dict[str, Label] = {}
        for word, label in stated.items():
            if label_word(label) not in LABEL_WORDS:
                raise AuditError(f"--label-word {word}={label}: a label is true, false or null")
            self.stated[word] = BOOLEAN.parse(label)
        # For items, whose other words stay texts.
        self.plain = LABEL_WORDS | {label_word(word): label for word, label in self.stated.items()}
        self.meanings: dict[str, Label] = {
            **{word: label for pair in _USUAL_PAIRS for word, label in zip(pair, (True, False), strict=True)},
            **dict.fromkeys(_USUAL_NULLS),
            **self.plain,
        }

    def spellings(self, cells: Iterable[Any]) -> dict[Label, Any]:
        """How a column writes each label, so that a corrected cell looks like its neighbours."""
        known = [cell for cell in cells if label_word(cell) in self.meanings]
        stated = set(map(label_word, self.stated))
        own = [cell for cell in known if label_word(cell) in stated or label_word(cell) not in LABEL_WORDS]
        spellings = label_spellings(cell for cell in known if label_word(cell) in LABEL_WORDS.keys() - stated)
        for cell in own[:1]:
            pair = next((pair for pair in _USUAL_PAIRS if label_word(cell) in pair), ())
            spellings |= {label: in_case_of(cell, word) for word, label in zip(pair, (True, False), strict=False)}
        spellings |= {label: word for word, label in self.stated.items()}
        return spellings | {self.meanings[label_word(cell)]: cell for cell in reversed(own)}
