"""Finds the reading of a table of items, from the names of its columns and from what they hold."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import groupby, takewhile

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import FACT_FIELDS, ITEM_FIELDS
from auditor.datasets.column_values import Column, Columns, cells_at
from auditor.datasets.columns import hint, is_among, locate, located, resolve_columns, usual_names, words_of
from auditor.datasets.fields import suggest_fields
from auditor.datasets.item_columns import ItemColumns
from auditor.datasets.item_doubts import MOST_PARTS, doubt, quoted, refusal, told_apart
from auditor.datasets.key_inference import Rivals, with_keys
from auditor.datasets.left_out import with_left_out
from auditor.datasets.table import Table

_CODE = re.compile(r"`|\w\(\)|[a-z]_[a-z]|\w\.(?:py|[jt]sx?|go|rs|java)\b|\b[a-z]+/[a-z]+/")
# A smaller table of sentences, each true or false, is more likely someone's own facts than a benchmark.
_FEWEST_LABELLED_SENTENCES = 50
_ROWS_FOR_IDS = 5000
# In fewer rows, a repeated id is more likely a slip than a scheme.
_FEWEST_TO_SHARE_IDS = 10


def find_columns(
    table: Table, mapping: Mapping[str, str], needs_keys: bool = True, sources: Collection[str] = ()
) -> ItemColumns:
    """`mapping` goes from column or dotted path to field, and wins. Raises AuditError unless the reading holds."""
    columns = Columns(table)
    stated = resolve_columns(table, dict.fromkeys(ITEM_FIELDS, ()), mapping)
    # What a layout has made its question from is not shown a second time.
    reading = _by_usual_names(columns, ItemColumns(stated), sources if "question" in stated else ())
    try:
        reading = with_keys(columns, reading)
    except Rivals as rivals:
        one, other = rivals.args
        rivalry = f"'{one}' and '{other}' could each be the key, and they differ"
        raise refusal(columns, replace(reading, paths={**reading.paths, "answer": one}), rivalry) from None
    reading = _with_side_fields(columns, reading)
    if "question" not in stated:
        reading = _with_whole_question(columns, reading)
    unknown: list[str] = []
    if "question" in reading.paths:
        if "question" not in stated:
            reading, unknown = with_left_out(columns, reading)
        reading = told_apart(columns, reading, may_join="question" not in stated)
        reading = reading if "id" in stated else _with_unique_ids(columns, reading)
    if problem := doubt(columns, reading, stated, needs_keys):
        raise refusal(columns, reading, problem)
    if needs_keys and (path := next((each for each in unknown if each not in reading.used), None)):
        problem = f"nothing shows whether the text in '{path}' is part of what is asked"
        raise refusal(
            columns, reading, f"{problem} (if it is, add --field {quoted(f'{path}=context')} to the options below)"
        )
    return reading


def require_mapped(table: Table, mapping: Mapping[str, str]) -> None:
    for name, field in mapping.items():
        if not (locate(table, name) or locate(table, field)):
            raise AuditError(
                f"{table.name}: no column '{name}'{did_you_mean(name, table.columns)} to read as '{field}'; "
                f"its columns are {abridge(table.columns, 30)}"
            )


def holds_facts(table: Table, mapping: Mapping[str, str]) -> bool:
    """Facts with unmapped columns are not items: read so, their labels would go unchecked."""
    targets, signs = {*mapping.values()}, usual_names("signs")
    if "truth" in {*targets, *mapping} or locate(table, "truth"):
        return True
    if targets & set(ITEM_FIELDS) - set(FACT_FIELDS):
        return False
    columns, usual = Columns(table), resolve_columns(table, usual_names("items"), mapping)
    if "choices" in usual or columns.series or {"context", "question", "answer"} <= usual.keys():
        return False
    guessed = {field: column for column, field in suggest_fields(table).items()}
    text, label = usual.get("question") or guessed.get("claim"), usual.get("answer") or guessed.get("truth")
    if locate(table, "relation") or targets - set(ITEM_FIELDS) or (text and not label and is_among(text, ["claim"])):
        return True
    if not (text and label) or not all(label_word(cell) in LABEL_WORDS for cell in columns[label].cells):
        return False
    is_about_code = columns[text].share(lambda cell: _CODE.search(str(cell))) > 0.3
    if not columns[label].filled and len(columns.hinted("answer", [label])):
        return False
    is_usual = "answer" in usual and ("question" in usual or not is_about_code)
    if is_usual and not (is_among(text, signs["facts"]) or is_among(label, signs["facts"])):
        return bool(located(table, signs["code"]) or targets)
    # Benchmarks number their classes.
    is_plain = columns[text].is_scalar and (
        is_among(text, ["claim", "statement", "fact"]) or set(columns[label].texts) - {"0", "1"}
    )
    if is_plain and len(table.records) < _FEWEST_LABELLED_SENTENCES:
        return True
    return bool(located(table, signs["code"]) or targets) or is_about_code


def _with(reading: ItemColumns, field: str, path: str | None) -> ItemColumns:
    return replace(reading, paths={**reading.paths, field: path}) if path and field not in reading.paths else reading


def _by_usual_names(columns: Columns, reading: ItemColumns, asked: Collection[str]) -> ItemColumns:
    """Never an empty column beside a filled one."""
    for field in ("id", "question", "context", "kind"):
        named = [path for path in located(columns.table, usual_names("items")[field]) if path not in reading.used]
        named = [path for path in named if field != "context" or path not in asked]
        filled = [each for each in columns.filled(named) if field != "question" or each.is_text]
        reading = _with(reading, field, next((each.path for each in filled), None))
    return reading


def _with_side_fields(columns: Columns, reading: ItemColumns) -> ItemColumns:
    usual, key = usual_names("items"), reading.paths.get("answer")
    second = columns.filled(path for path in located(columns.table, usual["answer_index"]) if path not in reading.used)
    reading = _with(reading, "answer_index", second[0].path if second and key else None)
    worked = (path for path in located(columns.table, usual["solution"]) if path == key or path not in reading.used)
    return _with(reading, "solution", next(worked, None))


def _with_whole_question(columns: Columns, reading: ItemColumns) -> ItemColumns:
    """An instruction or a body that stands in a column of its own is part of what is asked."""
    names, is_usual = usual_names("parts"), "question" in reading.paths

    def free(section: str) -> list[Column]:
        found = columns.filled(path for path in located(columns.table, names[section]) if path not in reading.used)
        return [
            each for each in found if section == "passage" or (each.is_text and (each.is_prose or each.variety > 0.1))
        ]

    before, after, passages = free("before"), free("after"), free("passage")
    series = (
        []
        if is_usual
        else [path for run in columns.series.values() if _is_asked(columns, run, reading) for path in run]
    )
    if not (is_usual or series or after):
        reading = _with(reading, "question", _unusual_question(columns, reading, [*before, *passages]))
    if "question" not in reading.paths and not (series or after) and "context" in reading.paths:
        return replace(
            reading, paths={"question" if name == "context" else name: path for name, path in reading.paths.items()}
        )
    main = [columns[reading.paths["question"]]] if "question" in reading.paths else []
    shown = [*main, *columns.filled(filter(None, [reading.paths.get("context")]))]

    def adds(part: Column) -> bool:
        return not any(part.repeats(each) or (each in main and each.is_prose and each.repeats(part)) for each in shown)

    passages = [each for each in passages if each.is_prose and each.path not in (*series, *reading.used) and adds(each)]
    further = [each for each in passages[1:] if not each.repeats(passages[0]) and "context" not in reading.paths]
    reading = _with(reading, "context", passages[0].path if passages else None)
    parts = [*further, *filter(adds, before), *map(columns.__getitem__, series), *main, *filter(adds, after)]
    headed = {each.path: f"{each.path}: " * (each.path in series) for each in parts}
    if not is_usual and not any(each.hints_at("question") for each in parts):
        headed |= {each.path: f"{each.path}: " for each in _also_classified(columns, reading, parts)}
    headed |= {each.path: f"{each.path}: " for each in _judged_replies(columns, reading) if parts}
    reading = _with(reading, "question", parts[-1].path if parts else next(iter(headed), None))
    return replace(reading, parts=headed) if len(headed) > 1 else reading


def _also_classified(columns: Columns, reading: ItemColumns, parts: list[Column]) -> list[Column]:
    """Where no question is put and the key is one of a few labels, all of a row's own text is what gets the label."""
    key = reading.paths.get("answer")
    if not key or reading.has_choices or not 0 < len(set(columns[key].texts)) <= min(10, len(columns[key].texts) / 4):
        return []
    if any(each.asks for each in parts):
        return []
    others = columns.besides([*reading.used, *(each.path for each in parts)])
    found = [
        each
        for each in others
        if each.is_text
        and each.is_full
        and (each.variety > 0.25 or each.hint("text") is not None)
        and not isinstance(each.filled[0], dict)
        if each.share(lambda cell: re.search(r"\d|://", str(cell))) < 0.9 or each.is_prose
        if each.hint("answer") is None and not each.hints_at("aside", "id", "working", "reply", "wrong", "media")
    ]
    # `premises-FOL` is `premises` in another form.
    names = {words_of(each.path) for each in (*parts, *found)}
    found = [each for each in found if words_of(each.path)[:-1] not in names - {()}]
    return found if len(found) <= MOST_PARTS and (parts or any(each.is_prose for each in found)) else []


def _judged_replies(columns: Columns, reading: ItemColumns) -> list[Column]:
    """A label beside a question and a reply is about the reply, unless the reply states it."""
    key = columns[reading.paths.get("answer", "")]
    if reading.has_choices or "label" not in words_of(key.path) or key.variety > 0.25:
        return []
    replies = (each for each in columns.hinted("output", reading.used) if each.is_top_level and each.is_full)
    return [each for each in replies if each.is_prose and each.variety > 0.5 and not key.repeats(each)][:1]


def _is_asked(columns: Columns, run: tuple[str, ...], reading: ItemColumns) -> bool:
    """Such as the two sentences of a pair."""
    first = columns[run[0]]
    is_named = first.hints_at("question", "text") and not first.hints_at("aside", "id", "answer", "working")
    return is_named and first.is_text and not set(run) & set(reading.used)


def _unusual_question(columns: Columns, reading: ItemColumns, parts: list[Column]) -> str | None:
    key = columns[reading.paths.get("answer", "") * (not reading.has_choices)]

    def may_ask(column: Column) -> bool:
        return (
            column.is_text
            and column.is_full
            and not column.hints_at("id", "reply", "working", "media", "choices")
            and (hint("".join(words_of(column.path)[-1:]), "passage") is not None or not column.hints_at("aside"))
            and not (key.filled and column.length < 2 * key.length + 3 and key.repeats(column))
        )

    hinted = [
        each
        for each in columns.hinted("question", reading.used)
        if may_ask(each) and (each.length > 1 or "context" in reading.paths)
    ]
    prose = [each for each in columns.besides(reading.used) if may_ask(each) and each.is_prose and each.variety > 0.3]
    asking = [each for each in prose if each.asks]
    texts = [each for each in columns.hinted("text", reading.used) if may_ask(each)]
    is_keyed = "answer" in reading.paths or reading.has_choices
    found = hinted or (asking if len(asking) == 1 else []) or parts
    # What is asked comes before its key, and beside choices it may be a single word.
    leading = set(takewhile(lambda name: name != reading.paths.get("answer"), columns.table.columns))
    words = [
        each for each in columns.besides(reading.used) if reading.has_choices and may_ask(each) and each.variety > 0.5
    ]
    only = (each for each in (prose, [one for one in prose or words if one.path in leading]) if len(each) == 1)
    found = found or (texts or next(only, []) if is_keyed else [])
    return found[0].path if found else None


def _with_unique_ids(columns: Columns, reading: ItemColumns) -> ItemColumns:
    """Ids that start again are completed by their parent's. Those that whole groups of questions share are no ids."""
    if "id" not in reading.paths:
        return reading
    records = columns.table.records[:_ROWS_FOR_IDS]
    ids = list(map(str, cells_at(records, reading.paths["id"])))
    uses = Counter(ids)
    if len(uses) > 0.9 * len(ids) or (
        sum(count > 1 for key, count in uses.items() if key not in ("None", "")) < 2 and len(ids) < _FEWEST_TO_SHARE_IDS
    ):
        return reading
    passages = cells_at(records, reading.paths.get("context", ""))
    asked = set(zip(ids, reading.questions(records), map(str, passages), strict=True))
    if len(asked) - len(uses) < (len(ids) - len(uses)) / 2:
        return reading  # The rows themselves are repeated.
    for parent in columns.besides(path for path in reading.used if path != reading.paths.get("kind")):
        own = list(map(str, cells_at(records, parent.path)))
        is_grouped = len(list(groupby(own))) == len(set(own)) or parent.hints_at("id")
        is_short = parent.is_scalar and parent.length < 8 and len(set(own)) < len(own)
        if is_short and is_grouped and len(set(zip(own, ids, strict=True))) == len(ids):
            return replace(reading, id_parent=parent.path)
    is_the_passages = len(set(zip(ids, map(str, passages), strict=True))) == len(uses) and any(passages)
    if len(ids) < _FEWEST_TO_SHARE_IDS and not is_the_passages:
        return reading
    if len(uses) > 2 * len(ids) / 3 or max(uses["None"], uses[""]) > len(ids) / 10:
        return reading
    return replace(reading, paths={name: path for name, path in reading.paths.items() if name != "id"})
