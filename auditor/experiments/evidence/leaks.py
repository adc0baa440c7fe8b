"""Whether a fact's evidence shows its label to one who never reads the claim.

Evidence is long, and a verdict in it is one word among hundreds. So each mark (a word, two words, or a length) is tried
alone, and the best is set against the best on shuffled labels.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from auditor.core.rows import Row
from auditor.quality.leaks import SHUFFLES, SIGNIFICANCE, Labels, labellings, paired, sampled

_WORD = re.compile(r"\w+|[^\w\s\x00-\x7f]")
_LENGTHS_TRIED = 20
_FEWEST_ROWS = 4
# The shares of a constant answer's errors that a mark must remove, to be reported and to be plain.
_SMALLEST_GAIN, _PLAIN_GAIN = 0.1, 0.5


class EvidenceLeak(NamedTuple):
    message: str
    # Too strong to be chance, or a quirk of the subjects.
    is_plain: bool


def evidence_leak(facts: Sequence[Row], evidence: Mapping[str, str]) -> EvidenceLeak | None:
    groups = sampled(paired([fact for fact in facts if fact.label is not None]))
    rows = [fact for group in groups for fact in group]
    if len(rows) < _FEWEST_ROWS or len({fact.label for fact in rows}) < 2:
        return None
    texts = [evidence[fact.id] for fact in rows]
    if _states_labels(rows, texts):
        return EvidenceLeak("it says 'true' of every true fact and 'false' of every false one", True)
    labels = labellings(groups)
    holders = _holders(map(_words, texts)) | _lengths(texts)
    mark, best = _best(holders, labels)
    base_rate = max(share := float(labels[:, 0].mean()), 1 - share)
    gain = (best[0] - base_rate) / (1 - base_rate)
    by_chance = int((best[1:] >= best[0]).sum())
    # A few facts can pass no statistical test, but one stock text under each label needs none.
    is_stock = len(set(texts)) == 2 and best[0] == 1
    if not is_stock and (gain < _SMALLEST_GAIN or (1 + by_chance) / (1 + SHUFFLES) > SIGNIFICANCE):
        return None
    true = sum(bool(rows[row].label) for row in holders[mark])
    message = (
        f"it predicts the label {best[0]:.0%} of the time, against a base rate of {base_rate:.0%} "
        f"({mark}: {true} true, {len(holders[mark]) - true} false)"
    )
    # Where false facts are all about one file, that file's code tells no more than the claim does.
    asked = _holders(_words(f"{fact.claim.text} {fact.claim.subject or ''}") for fact in rows)
    is_strong = best[0] == 1 or (gain >= _PLAIN_GAIN and not by_chance)
    return EvidenceLeak(message, bool(is_stock or (is_strong and best[0] > _best(asked, labels[:, :1])[1][0])))


def _states_labels(rows: Sequence[Row], texts: Sequence[str]) -> bool:
    said = ({"true", "false"}.intersection(_WORD.findall(text.casefold())) for text in texts)
    return all(words == {str(fact.label).lower()} for fact, words in zip(rows, said, strict=True))


def _words(text: str) -> list[str]:
    words = _WORD.findall(text.casefold())
    return list(dict.fromkeys([*(f"'{word}'" for word in words), *(f"'{a} {b}'" for a, b in pairwise(words))]))


def _holders(marks_of_rows: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for row, marks in enumerate(marks_of_rows):
        for mark in marks:
            holders[mark].append(row)
    return holders


def _lengths(texts: Sequence[str]) -> dict[str, list[int]]:
    lengths = sorted(set(map(len, texts)))
    widest_step = max(pairwise(lengths), key=lambda pair: pair[1] / (pair[0] + 1), default=lengths)[0]
    return {
        f"{most} characters or fewer" if most else "empty": [row for row, text in enumerate(texts) if len(text) <= most]
        for most in (widest_step, *lengths[:: max(1, len(lengths) // _LENGTHS_TRIED)])
    }


def _best(holders: Mapping[str, Sequence[int]], labels: Labels) -> tuple[str, Any]:
    """The mark that best predicts the real labels, and the accuracy of the best mark under each labelling."""
    count, true = len(labels), labels.sum(axis=0, dtype=float)
    name, best = "", np.zeros(labels.shape[1])
    for rows, mark in {tuple(rows): mark for mark, rows in reversed(list(holders.items())) if len(rows) > 1}.items():
        agreeing = 2 * labels[list(rows)].sum(axis=0) + count - true - len(rows)
        accuracy = np.maximum(agreeing, count - agreeing) / count
        name, best = mark if accuracy[0] >= best[0] else name, np.maximum(best, accuracy)
    return name, best
