"""Where a table keeps its choices and its keys. Each is the test of the other: a key names one of its row's choices."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.answers.choice import is_letter, position_of
from auditor.answers.choice_set import letters_in
from auditor.datasets.column_values import Column, Columns, is_empty, text_of
from auditor.datasets.columns import bare, hint, is_among, located, usual_names, words_of
from auditor.datasets.item_choices import Choices, choices_in, named_by_keys
from auditor.datasets.item_columns import ItemColumns
from auditor.datasets.item_keys import marked, read_key, structure_in
from auditor.datasets.key_forms import KeyForm

# With fewer rows, keys that fit nothing are faults of the rows, and say nothing about the reading.
FEWEST_TO_JUDGE = 8
_SEPARATORS = ("\n", "|", ";", "\t", ",", "/")


class Rivals(Exception):
    """Two columns each hold as the key, and they differ."""


class _Fit(NamedTuple):
    key: Column
    form: KeyForm
    # The choice that each sampled row's key names.
    positions: list[int | None]
    share: float


def with_keys(columns: Columns, reading: ItemColumns) -> ItemColumns:
    """Adds the choices and the key, as far as `reading` lacks them. A name that nothing bears out comes last."""
    usual = usual_names("items")
    named = [reading.paths["answer"]] if "answer" in reading.paths else _free(columns, usual["answer"], reading)
    offers = [reading] if reading.has_choices else list(_named_choices(columns, reading))
    for offer in offers:
        if key := _key_among_choices(columns, offer, named, is_named=True):
            return _keyed(offer, key)
    offered = next((offer for offer in offers if _is_filled(columns, offer)), None)
    for offer in () if reading.has_choices else _other_choices(columns, reading):
        if key := _key_among_choices(columns, offer, named, is_named=False):
            return _keyed(offer, key)
    key = reading.paths.get("answer") or _open_key(columns, offered or reading, named, bool(offered))
    if key and not offered and "answer" not in reading.paths:
        _require_no_rival(columns, reading, columns[key])
    found = _keyed(offered or next(iter(offers), reading), key)
    return found if found.has_choices or not key else replace(found, wrong=_wrong_answers(columns, key))


def key_fit(columns: Columns, reading: ItemColumns) -> float:
    """The share of the keys beside choices that name one of them."""
    return _fit(columns, columns[reading.paths["answer"]], reading).share


def is_readable(key: Column) -> bool:
    return key.share(lambda cell: read_key(cell, False) is not None) > 0.5


def _keyed(reading: ItemColumns, key: str | None) -> ItemColumns:
    return replace(reading, paths={**reading.paths, "answer": key}) if key else reading


def _free(columns: Columns, names: Sequence[str], reading: ItemColumns) -> list[str]:
    return [path for path in located(columns.table, names) if path not in reading.used]


def _is_filled(columns: Columns, offer: ItemColumns) -> bool:
    return bool(columns.filled(offer.spread or [offer.paths["choices"]]))


def _listed_in(reading: ItemColumns, column: Column, may_be_parted: bool) -> Iterator[ItemColumns]:
    offer = replace(reading, paths={**reading.paths, "choices": column.path})
    yield offer
    for separator in _SEPARATORS if may_be_parted else ():
        if column.share(lambda cell: isinstance(cell, str) and separator in cell and not structure_in(cell)) > 0.9:  # noqa: B023
            yield replace(offer, separator=separator)


def _named_choices(columns: Columns, reading: ItemColumns) -> Iterator[ItemColumns]:
    for path in _free(columns, usual_names("items")["choices"], reading):
        yield from _listed_in(reading, columns[path], True)
    for prefix in map(bare, usual_names("series")["choices"]):
        spread = columns.series.get(prefix, ())
        if spread and (prefix or not spread[0].isdecimal()) and not set(spread) & set(reading.used):
            yield replace(reading, spread=spread)


def _other_choices(columns: Columns, reading: ItemColumns) -> Iterator[ItemColumns]:
    """Any list, or any series of columns, which then has to show by its keys that it holds choices."""
    others = [each for each in columns.besides(reading.used) if each.is_full and not each.hints_at("wrong")]
    free = {column.path for column in others}
    for prefix, spread in sorted(columns.series.items(), key=lambda pair: hint(pair[1][0], "choices") is None):
        beside = (each for each in others if each.path not in spread and (each.is_prose or each.hints_at("question")))
        is_asked = bool({"question", "context"} & reading.paths.keys()) or any(beside)
        if free >= set(spread[:2]) and is_asked and not is_among(prefix, usual_names("series")["parts"]):
            yield replace(reading, spread=spread)
    for column in sorted(others, key=lambda each: each.hint("choices") is None):
        if column.hint("choices") is not None or not (column.hints_at("question", "aside") or _is_passage(column)):
            yield from _listed_in(reading, column, column.hint("choices") is not None)


def _is_passage(column: Column) -> bool:
    return is_among(column.path, usual_names("items")["context"])


def _key_among_choices(columns: Columns, offer: ItemColumns, named: Sequence[str], is_named: bool) -> str | None:
    own = offer.paths.get("choices")
    if (
        is_named
        and own is not None
        and own in named
        and columns[own].share(lambda cell: type(cell) is dict and marked(cell, len(cell))) > 0.9
    ):
        named = [own]  # Any other key is for asking without the choices.
    choices = offer.choices(columns.sample)
    sizes = Counter(len(each.texts) for each in choices if each and len(each.texts) > 1)
    is_hinted = is_named or columns[own or offer.spread[0]].hints_at("choices")
    if not is_named and (sizes.total() if is_hinted or own in named else max(sizes.values(), default=0)) < 0.8 * len(
        choices
    ):
        return None
    if not sizes and own not in named:
        return None
    if not is_named and 2 * sum(len(set(each.texts)) < len(each.texts) for each in choices if each) > len(choices):
        return None  # Such as the votes of several annotators.

    def holding(keys: Sequence[Column], least: float) -> list[_Fit]:
        fits = (_fit(columns, key, offer, choices) for key in keys if key.path not in offer.spread)
        return [each for each in fits if each.share > least and (is_named or _is_telling(each, sizes, is_hinted))]

    fits = holding(columns.filled(named), 0.5 if is_named else 0.9)
    if not fits and "answer" not in offer.paths:
        others = [
            each for each in columns.besides(offer.used) if not (each.path in named or each.hints_at("reply", "wrong"))
        ]
        fits = holding([each for each in others if each.hint("answer") is not None], 0.8)
        fits = fits or holding([columns[own]] if own else [], 0.9)
        if not fits and not (columns.filled(named) and len(choices) < FEWEST_TO_JUDGE):
            unnamed = holding([each for each in others if each.is_full and not each.hints_at("aside", "id")], 0.9)
            is_plain = is_hinted or not columns.filled(named)
            fits = [
                each
                for each in unnamed
                if is_plain and _is_telling(each, sizes, False) and (is_hinted or each.form.base is None)
            ]
    # A column that is mostly empty holds someone's remarks on the keys.
    fits = [each for each in fits if each.key.is_full] or fits[:1]
    for other in fits[1:]:
        if not is_among(other.key.path, usual_names("items")["answer_index"]) and _differ(fits[0], other):
            raise Rivals(fits[0].key.path, other.key.path)
    return fits[0].key.path if fits else None


def _is_telling(fit: _Fit, sizes: Counter[int], is_hinted: bool) -> bool:
    """A text that is always first in a list is among its own aliases, and a small number fits any list."""
    named = {position for position in fit.positions if position is not None}
    if fit.form is not KeyForm.TEXT and (is_hinted or (fit.form is KeyForm.LETTER and len(named) > 1)):
        return True
    if fit.form is KeyForm.TEXT:
        return len(named) > 1 or (is_hinted and len(sizes) == 1)
    return len(named) >= min(sizes.most_common(1)[0][0], max(2, len(fit.positions) // 4))


def _differ(one: _Fit, other: _Fit) -> bool:
    pairs = [pair for pair in zip(one.positions, other.positions, strict=True) if None not in pair]
    shifts = Counter((mine or 0) - (theirs or 0) for mine, theirs in pairs)
    # Two indices may count from different numbers.
    agreed = max(shifts[shift] for shift in ((0, 1, -1) if {one.form.base, other.form.base} != {None} else (0,)))
    return len(set(other.positions) - {None}) > 1 and len(pairs) - agreed > max(1, len(pairs) / 10)


def _fit(columns: Columns, key: Column, offer: ItemColumns, choices: Sequence[Choices | None] = ()) -> _Fit:
    is_scored = offer.paths.get("choices") == key.path
    if is_scored or not choices:
        choices = _keyed(offer, key.path).choices(columns.sample)
    choices = named_by_keys(choices, columns.table.class_names.get(key.path) or offer.spread, key.cells)
    asked = [
        not is_empty(cell) and (each is None or bool(each.texts)) for cell, each in zip(key.cells, choices, strict=True)
    ]
    best = _Fit(key, KeyForm.LETTER, [], 0)
    for form in [KeyForm.LETTER] if is_scored else KeyForm:
        positions = [
            each and _position(cell, each, form, is_scored) for cell, each in zip(key.cells, choices, strict=True)
        ]
        share = sum(position is not None for position in positions) / max(1, sum(asked))
        best = _Fit(key, form, positions, share) if share > best.share else best
        if share > 0.99:
            break
    return best


def _position(cell: Any, choices: Choices, form: KeyForm, is_scored: bool) -> int | None:
    """Of the first choice that the cell names."""
    if marks := marked(cell, len(choices.texts)):
        return marks[0]
    inner = structure_in(cell) if isinstance(cell, str) and cell not in choices.texts else None
    stated = None if is_scored or not choices.texts else read_key(cell if inner is None else inner, False)
    if not (stated and stated.values):
        return None
    value = cell if cell in choices.texts else stated.values[0]
    if (position := form.position(value, choices)) is not None or form is not KeyForm.LETTER:
        return position
    text = str(value).strip()
    if (several := letters_in(text)) and position_of(max(several)) < len(choices.texts):
        return position_of(several[0])
    has_both = len(text) > 3 and (is_letter(text[:2]) or is_letter(text[:3]))
    return position_of(found) if has_both and (found := form.read(value, choices)) else None


def _open_key(columns: Columns, reading: ItemColumns, named: Sequence[str], has_choices: bool) -> str | None:
    filled = columns.filled(named)
    if any(map(_holds_links, filled)) and columns.hinted("answer", [*reading.used, *named]):
        filled = [each for each in filled if not _holds_links(each)]  # Another column may give them in words.
    if readable := list(filter(is_readable, filled)):
        first = readable[0]
        is_unmarked_working = (
            first.length > 15 and first.share(lambda cell: getattr(read_key(cell, False), "solution", None)) < 0.5
        )
        results = (each for each in readable[1:] if each.is_full and each.length < 5 and each.variety > 0.1)
        return next((each for each in results if is_unmarked_working and each.repeats(first)), first).path
    for holder in filled[:1]:
        # Of an object, the one member that changes from row to row.
        members = (each for each in columns.besides(reading.used) if each.path.startswith(f"{holder.path}."))
        varied = [each for each in members if len(set(each.texts)) > 1 and not each.hints_at("aside", "id", "working")]
        if len(varied) == 1 and varied[0].is_full and is_readable(varied[0]):
            return varied[0].path
    if has_choices:
        return next(iter([each.path for each in filled] or named), None)
    by_a_model = any(columns[column].hints_at("reply") for column in columns.table.columns)
    hinted = [
        each
        for each in columns.hinted("answer", reading.used)
        if each.is_full and is_readable(each) and (each in filled or each.path not in named)
        if not each.hints_at("reply", "wrong", "aside", "id", "choices")
        if not (by_a_model and each.hints_at("output"))
        if each.is_top_level or not filled or each.path.startswith(f"{filled[0].path}.")
    ]
    hinted.sort(key=lambda each: (not each.is_top_level, not each.hints_at("final")))
    for other in hinted[1:2]:
        alike = [(each.hint("answer"), each.hints_at("final"), each.is_top_level) for each in hinted[:2]]
        elaborates = set(words_of(hinted[0].path)) < set(words_of(other.path))
        if alike[0] == alike[1] and not (elaborates or other.repeats(hinted[0]) or hinted[0].repeats(other)):
            raise Rivals(hinted[0].path, other.path)
    found = [*hinted, *filled] or _letters_of_lines(columns, reading)
    return next(iter([each.path for each in found] or named), None)


def _holds_links(key: Column) -> bool:
    return key.share(lambda cell: (stated := read_key(cell, False)) and "://" in "".join(stated.texts)[:8]) > 0.5


def _require_no_rival(columns: Columns, reading: ItemColumns, key: Column) -> None:
    """Without choices nothing bears a key out, so another column that claims to be the truth has to agree with it."""
    if key.is_prose and key.hints_at("output") and not key.hints_at("truth") and key.is_top_level:
        # A verdict after a reply may be about the reply.
        later = columns.filled(columns.table.columns[columns.table.columns.index(key.path) + 1 :])
        for other in (each for each in later if each.is_full and each.path not in reading.used):
            if (
                len(set(other.texts)) > 1
                and other.share(lambda cell: label_word(str(cell).rstrip(".")) in LABEL_WORDS) > 0.8
            ):
                raise Rivals(other.path, key.path)
    for other in columns.hinted("answer", [*reading.used, key.path]) if key.filled else ():
        claims_it = other.hints_at("truth") or (key.hint("answer") or 0) > (other.hint("answer") or 0) == 0
        if not (claims_it and other.is_top_level and other.is_full and is_readable(other)):
            continue
        if other.hints_at("aside", "id", "working", "reply", "wrong", "passage", "text", "media"):
            continue
        if words_of(other.path)[-1] not in (*usual_names("words")["answer"], "answers") and words_of(other.path)[1:]:
            continue  # In `correct_country`, the answer is not what is correct.
        pairs = [(text_of(own) or "", text_of(cell) or "") for own, cell in zip(key.cells, other.cells, strict=True)]
        is_recoded = len(set(pairs)) == len(set(key.texts)) == len(set(other.texts)) <= len(pairs) / 2
        is_working = other.length >= max(8, 3 * key.length)
        is_a_mark = len(set(other.texts)) <= 2 < len(set(key.texts))
        if not (is_recoded or is_working or is_a_mark) and sum(starmap(_agree, pairs)) < 0.8 * len(pairs):
            raise Rivals(key.path, other.path)


def _agree(one: str, other: str) -> bool:
    """Whether the words of either are all among the other's."""
    own, theirs = (set(re.findall(r"\d+|[^\W\d]+", text.casefold().replace(",", ""))) for text in (one, other))
    return own <= theirs or theirs <= own


def _letters_of_lines(columns: Columns, reading: ItemColumns) -> list[Column]:
    """The one column of letters, where the questions list their own choices."""
    others = (each for each in columns.besides(reading.used) if each.is_full and not each.hints_at("reply", "aside"))
    letters = [each for each in others if each.share(lambda cell: isinstance(cell, str) and is_letter(cell)) > 0.9]
    if len(letters) != 1 or "question" not in reading.paths:
        return []
    listing = [len(choices_in(text or "", loosely=True)[1].texts) > 1 for text in reading.questions(columns.sample)]
    return letters if 2 * sum(listing) > len(listing) else []


def _wrong_answers(columns: Columns, key: str) -> tuple[str, ...]:
    """Beside a list of accepted answers, or when they are left empty, they make no multiple choice."""
    if columns[key].filled and not columns[key].is_scalar:
        return ()
    for prefix in map(bare, usual_names("series")["wrong"]):
        if columns.filled(found := columns.series.get(prefix, ())):
            return found
        for column in columns.filled(located(columns.table, [f"{prefix}s"])):
            sizes = [len(cell) for record in columns.table.records if isinstance(cell := record.get(column.path), list)]
            if len(sizes) > 0.9 * len(columns.table.records) and max(sizes) < 10:
                return tuple(f"{column.path}.{at}" for at in range(max(sizes)))
    return ()
