"""The keys that a harness scored with. A target that only writes the dataset's key in another form is that key."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from auditor.answers.base import answer_types
from auditor.answers.choice import CHOICE
from auditor.answers.choice_set import CHOICE_SET, letters_in
from auditor.answers.text import TEXT
from auditor.core.rows import Answer, Row
from auditor.datasets.cells import cell_list
from auditor.runs.importers.log import Sheet
from auditor.runs.importers.targets import place_of
from auditor.scoring.codes import Accepted, Codebook, Codes, key_of
from auditor.scoring.fact_index import FactIndex

Answers = tuple[Answer, ...]
# A target with this many words more than its key is a rubric or a solution.
_MORE_WORDS = 4


class _Target(NamedTuple):
    position: int
    fact: Row
    logged: Answers
    # As the harness wrote it.
    text: str
    # The keys that it may stand for, by their codes: the baseline's, then the dataset's.
    keys: dict[int, Answers]


def stored_keys(sheet: Sheet, index: FactIndex, baseline: Codes | None) -> Codes | None:
    """None where the log stores no keys, or targets that cannot be compared with any."""
    codes = _keys_of(sheet, index, baseline)
    if sheet.by_target is None or (other := _keys_of(sheet.by_target, index, baseline)) is None:
        return codes
    # A row's column may share its name with the dataset's key and hold something else.
    keys = index.labels if baseline is None else baseline
    return other if codes is None or (other == keys).sum() > (codes == keys).sum() else codes


def _keys_of(sheet: Sheet, index: FactIndex, baseline: Codes | None) -> Codes | None:
    known = [key for key in sheet.labels if key in index.positions]
    if not known:
        return None
    sets = [index.labels] if baseline is None else [baseline, index.labels]
    positions = np.fromiter(map(index.positions.__getitem__, known), np.intp, len(known))
    codes = sets[0].copy()
    codes[positions] = index.codes.encode(map(sheet.labels.__getitem__, known))
    open_ = {*positions[codes[positions] != index.labels[positions]].tolist()}
    open_.update(index.positions[key] for key in sheet.accepted if key in index.positions)
    answers, targets = accepted_by_code(index.codes), []
    for at in sorted(open_):
        if at < index.count and index.facts[at].key and (label := sheet.labels.get(index.ids[at])) is not None:
            keys = {code: answers.get(code, ()) for code in (int(own[at]) for own in sets)}
            logged = sheet.accepted.get(index.ids[at], (label,))
            text = str(sheet.written.get(index.ids[at], label)).strip()
            targets.append(_Target(at, index.facts[at], logged, text, keys))
    texts = [each for each in targets if each.fact.answer_type == TEXT.name]
    most = len(texts) // 2 + 1
    frames = Counter(frame for each in texts if len(each.logged) == 1 and (frame := _frame(each)) and any(frame))
    wrapped = frames.total() >= max(most, 2)
    if not wrapped and 2 * sum(_is_prose(each) and _equal_key(each) is None for each in texts) > len(known):
        return None
    template = next((frame for frame, count in frames.most_common(1) if count >= max(most, 2)), None)
    # Where most items accept several answers and the log never gives more than one, that is all it writes.
    abridged = not sheet.accepted and (
        max(sheet.grades, default=-1) < 0 or 2 * sum(len(each.fact.accepted) > 1 for each in targets) > len(known)
    )
    for each in targets:
        target = _unwrapped(each, template) if template else each
        code = _equal_key(target)
        if code is None and abridged:
            code = next((own for own, key in target.keys.items() if _among(target.fact, target.logged, key)), None)
        if code is None and wrapped and target is each:
            code = next((own for own, key in each.keys.items() if _frame(each._replace(keys={own: key}))), None)
        assert target.fact.key
        as_logged = target.fact._replace(key=target.fact.key._replace(accepted=target.logged))
        codes[each.position] = index.codes[key_of(as_logged)] if code is None else code
    return codes


def accepted_by_code(codes: Codebook) -> dict[int, Answers]:
    keys = ((code, key) for key, code in codes.items() if isinstance(key, Accepted | bool | str))
    return {code: key.answers if isinstance(key, Accepted) else (key,) for code, key in keys}


def _equal_key(target: _Target) -> int | None:
    fact, logged = target.fact, target.logged

    def equal(key: Answers) -> bool:
        # A list of letters may be one answer to the harness and several to the dataset.
        if fact.answer_type in (CHOICE.name, CHOICE_SET.name) and len(fact.claim.choices) <= 26:
            return set(letters_in(",".join(map(str, logged)))) == set(letters_in(",".join(map(str, key)))) != set()
        return _among(fact, logged, key) and _among(fact, key, logged)

    keys, spellings = list(reversed(target.keys.items())), [{target.text}, {*map(str, cell_list(target.text) or [""])}]
    verbatim = (code for code, key in keys if fact.answer_type == TEXT.name and set(key) in spellings)
    return next(chain(verbatim, (code for code, key in keys if equal(key))), None)


def _among(fact: Row, some: Sequence[Answer], others: Sequence[Answer]) -> bool:
    same = answer_types()[fact.answer_type].same
    return all(one in others or any(type(one) is type(own) and same(one, own) for own in others) for one in some)


def _frame(target: _Target) -> tuple[str, str] | None:
    """The words before and after a key that the target quotes."""
    text = target.text
    places = (place_of(str(answer), text) for key in target.keys.values() for answer in key)
    return next(((text[: at[0]], text[at[1] :]) for at in places if at), None)


def _unwrapped(target: _Target, template: tuple[str, str]) -> _Target:
    text, (before, after) = target.text, template
    key = text.removeprefix(before).removesuffix(after)
    fits = target.fact.answer_type == TEXT.name and text == before + key + after
    return target._replace(logged=(key,), text=key) if fits else target


def _is_prose(target: _Target) -> bool:
    longest = max((len(str(answer).split()) for key in target.keys.values() for answer in key), default=0)
    return len(target.text.split()) >= 2 * longest + _MORE_WORDS
