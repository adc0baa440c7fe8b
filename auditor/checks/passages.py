"""Answers that are taken from a passage."""

from collections.abc import Iterator, Sequence

from auditor.answers.text import plain
from auditor.core.facts import Fact
from auditor.core.findings import Finding, fault
from auditor.datasets.dataset import Dataset
from auditor.files.text import line_at
from auditor.quality.item_text import may_quote, quoted
from auditor.results.findings import WitnessLine
from auditor.rules.variables import Current
from auditor.subjects.passage import PassageSubject

_AROUND = 40
# With no offsets, a set is taken for extractive unless more answers than this are missing from their passages.
_STRAY_ANSWERS, _STRAY_SHARE = 3, 0.15


def in_passage(except_for: Sequence[str] = (), *, current: Current) -> Iterator[Finding]:
    """The item's answer stands in its passage, at the offset that it gives. Some answers are meant as no quotation."""
    item, exempt = current.row, {text.casefold() for text in except_for}
    if item.key and not exempt.intersection(map(str.casefold, item.key.written)):
        yield from filter(None, [_misquotation(item)])


def answers_are_quoted(*, dataset: Dataset) -> bool:
    """Whether the set takes its answers from its passages, and not in other words or worked out from them."""
    quoting = [item for item in dataset.facts if item.claim.context and may_quote(item)]
    if any(at is not None for item in quoting if item.key for at in item.key.offsets):
        return True
    strays = sum(_misquotation(item) is not None for item in quoting)
    return strays < len(quoting) and strays <= _STRAY_ANSWERS + _STRAY_SHARE * len(quoting)


def _misquotation(item: Fact) -> Finding | None:
    """Each answer with an offset must be there. Of several with none, such as a name's aliases, one is enough."""
    if not (item.key and may_quote(item)):
        return None
    passage = PassageSubject("context", item.claim.context or "")
    placed = [(text, at) for text, at in zip(item.key.written, item.key.offsets, strict=False) if at is not None]
    for text, at in placed:
        if not passage.text[at:].lstrip().startswith(text):
            return _misplaced(passage, text, at)
    if placed or any(text in passage.text for text in item.key.written):
        return None
    words = plain(passage.text)
    if any(plain(str(text)) in words for text in (*item.key.written, *item.accepted)):
        return None
    return fault(
        f"the answer {quoted(item.key.written[0])} is not in its passage, {quoted(passage.text)}", field="answer"
    )


def _misplaced(passage: PassageSubject, text: str, at: int) -> Finding:
    nearest = [passage.text.rfind(text, 0, at + len(text)), passage.text.find(text, at)]
    real = min((start for start in nearest if start >= 0), key=lambda start: abs(start - at), default=None)
    there = passage.text[at : at + len(text)]
    holds = f"offset {at} holds {quoted(there)}" if there else f"the passage ends before offset {at}"
    where = "is not in its passage" if real is None else f"starts at offset {real}"
    excerpt = " ".join(passage.text[max(0, at - _AROUND) : at + len(text) + _AROUND].split())
    witnesses = [WitnessLine(passage.field, line_at(passage.text, at), excerpt)] if excerpt else []
    return fault(f"the answer {quoted(text)} {where}, and {holds}", field="answer", witnesses=witnesses)
