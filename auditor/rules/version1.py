"""Rule files of version 1, said again as version 2. `require` and `check` become expressions."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from auditor.core.errors import did_you_mean
from auditor.core.rows import Record
from auditor.datasets.fields import cell_text
from auditor.files.config import Regex, Strict, parse_config
from auditor.files.strict_yaml import YamlDocument
from auditor.rules.schema import Cels, Names, Severity
from auditor.rules.selectors import Condition, Selector, Value

Packs = Callable[[str], YamlDocument]


class _Bounds(Strict):
    min: int = 0
    max: int | None = None


class _Occurs(Strict):
    of: list[str]
    in_: list[str] = Field(alias="in")
    matches: Regex | None = None
    except_: list[str] = Field([], alias="except")


class _Distance(Strict):
    of: list[str]
    min: int | None = None
    max: int | None = None


class _OneKey(Strict):
    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1 or self.argument is None:
            raise ValueError("it has exactly one key; list several")
        return self

    @property
    def key(self) -> str:
        return next(iter(self.model_fields_set))

    @property
    def argument(self) -> Any:
        return getattr(self, self.key)


class _Requirement(_OneKey):
    size: int | _Bounds | None = None
    same: list[str] | None = None
    differ: list[str] | None = None
    present: list[str] | None = None
    any_present: list[str] | None = None
    boolean: list[str] | None = None
    one_of: dict[str, list[Value]] | None = None
    spelt_as: dict[str, list[Value]] | None = None
    occurs: _Occurs | None = None
    distance: _Distance | None = None


class _Arithmetic(Strict):
    in_: Names = Field(["solution"], alias="in")


class _DistinctChoices(Strict):
    otherwise: Severity = "warning"
    ignore_case: bool = False


class _EnoughChoices(Strict):
    at_least: int = Field(2, ge=1)


class _InPassage(Strict):
    except_: list[str] = Field([], alias="except")


class _NotEmpty(Strict):
    of: list[str] = []
    locations: list[str] | None = None


class _NotQuoted(Strict):
    patch: str
    in_: list[str] = Field(alias="in", min_length=1)
    shortest: int = Field(20, ge=1)


class _Listed(Strict):
    of: list[str] = Field(min_length=1)


class _PatchesApply(_Listed):
    optional: list[str] = []


class _TestsExist(_Listed):
    after: list[str] = []


class _References(Strict):
    text: list[str] = []
    locations: list[str] = []
    except_: list[Regex] = Field([], alias="except")


class _Check(_OneKey, alias_generator=lambda name: name.replace("_", "-")):
    arithmetic: _Arithmetic | None = None
    commit_exists: Strict | None = None
    distinct_choices: _DistinctChoices | None = None
    enough_choices: _EnoughChoices | None = None
    in_passage: _InPassage | None = None
    key_is_a_choice: Strict | None = None
    keys_agree: Strict | None = None
    not_empty: _NotEmpty | None = None
    not_quoted: _NotQuoted | None = None
    patches_apply: _PatchesApply | None = None
    references: _References | None = None
    test_ids: _Listed | None = None
    tests_exist: _TestsExist | None = None

    @model_validator(mode="before")
    @classmethod
    def _spelt_out(cls, given: Any) -> Any:
        named = {given: None} if isinstance(given, str) else given
        if not isinstance(named, dict):
            return given
        known = [name.replace("_", "-") for name in cls.model_fields]
        for name in map(str, named):
            if name.replace("_", "-") not in known:
                raise ValueError(
                    f"unknown check '{name}'{did_you_mean(name, known) or '; they are ' + ', '.join(known)}"
                )
        return {name.replace("_", "-"): arguments or {} for name, arguments in named.items()}


class _Rule(Strict, extra="ignore"):
    select: Selector = {}
    group_by: Cels = []
    require: list[_Requirement] = []
    check: _Check | None = None


class _Dataset(Strict, extra="ignore"):
    kind: Literal["items", "tasks", "references", "facts", "scenarios", "rows"] | None = None
    labelled: bool | None = None


class _File(Strict, extra="ignore"):
    """The keys that have changed. The others are checked once it is translated."""

    dataset: _Dataset = _Dataset.model_construct()
    rules: dict[str, _Rule] = {}


def translate(document: YamlDocument, packs: Packs) -> tuple[YamlDocument, set[str]]:
    """The document as version 2, with its lines as they were; and the names of the rules that were rewritten."""
    old, new = parse_config(document, _File), dict(document.value)
    if "dataset" in new:
        new["dataset"] = _dataset(old.dataset, new["dataset"], packs)
    rewritten = {name for name, rule in old.rules.items() if rule.require or rule.check}
    for name in rewritten:
        given = new["rules"][name]
        if len(given.keys() & {"truth", "assert", "require", "check"}) > 1:
            message = "a rule has exactly one of `truth`, `assert`, `require` and `check`"
            raise document.error(("rules", name), message)
        for key in given.keys() & {"when", "each", "fix"}:
            raise document.error(("rules", name, key), f"`{key}` goes with an `assert` that is an expression")
        new["rules"] = {**new["rules"], name: _rule(old.rules[name], given, packs)}
    return replace(document, value=new), rewritten


def _dataset(old: _Dataset, given: Record, packs: Packs) -> Record:
    new = {key: value for key, value in given.items() if key != "labelled"}
    if old.kind in ("tasks", "references") and not old.labelled:
        noun = {"noun": "task"} if old.kind == "tasks" else {}
        return {**packs("code-references").value["dataset"], **noun, **new, "kind": "rows"}
    # Facts are what rules that derive labels make of any rows.
    return new | ({"kind": None} if old.labelled else {"kind": old.kind or "scenarios"} if "labelled" in given else {})


def _rule(old: _Rule, given: Record, packs: Packs) -> Record:
    new = {key: value for key, value in given.items() if key not in (*_Rule.model_fields, "message")}
    if old.check:
        new |= _check(old.check.key, old.check.argument, packs)
    else:
        new["group_by"] = [_call("cell", name) for name in old.group_by] or "true"
        new["assert"] = [each for requirement in old.require for each in _requirement(requirement)]
    if conditions := [*_selection(old.select), *filter(None, [new.get("when")])]:
        new["when"] = " && ".join(f"({each})" for each in conditions)
    if isinstance(cases := new.get("tests"), dict):
        # No check ever read a case's `against`.
        new["tests"] = {
            name: {key: value for key, value in case.items() if key != "against"} if isinstance(case, dict) else case
            for name, case in cases.items()
        }
    return new | ({"advice": given["message"]} if "message" in given else {})


def _selection(selector: Selector) -> Iterator[str]:
    def among(text: str, values: list[Value] | Value) -> str:
        words = [(cell_text(each) or "").casefold() for each in (values if isinstance(values, list) else [values])]
        return f"fold({text}) in {_literal(words)}"

    for name, wanted in selector.items():
        text = _call("cell", name)
        if not isinstance(wanted, Condition):
            yield among(text, wanted)
            continue
        yield f"!({among(text, wanted.is_not)})"
        if wanted.present is not None:
            yield f'{text} {"!=" if wanted.present else "=="} ""'
        if wanted.matches is not None:
            yield f"search({_literal(wanted.matches)}, {text})"


def _requirement(requirement: _Requirement) -> Iterator[Record]:
    if requirement.key != "size":
        yield {"that": _call(requirement.key, *_arguments(requirement.argument))}
        return
    size = requirement.argument
    low, high = (size, size) if isinstance(size, int) else (size.min, size.max)
    bounds = [("==", "", low)] if low == high else [(">=", "at least ", low), ("<=", "at most ", high)]
    for sign, words, bound in bounds:
        if bound is not None:
            message = f"{{size(rows)}} {{size(rows) == 1 ? 'row' : 'rows'}}, and there must be {words}{bound}"
            yield {"that": f"size(rows) {sign} {bound}", "message": message}


def _check(name: str, given: Any, packs: Packs) -> Record:
    def shipped(rule: str) -> Record:
        body = packs("multiple-choice").value["rules"][rule]
        return {key: body[key] for key in ("when", "each", "assert", "field") if key in body}

    match name:
        case "key_is_a_choice":
            return shipped("answer-not-in-choices")
        case "keys_agree":
            return shipped("answer-mismatch")
        case "distinct_choices":
            rule = shipped("duplicate-choices")
            of_the_key, of_another = rule["assert"]
            each = f"repeats(item.choices, {_literal(given.ignore_case)})"
            return rule | {"each": each, "assert": [of_the_key, of_another | {"severity": given.otherwise}]}
        case "enough_choices":
            rule = shipped("too-few-choices")
            enough, filled = rule["assert"]
            return rule | {"assert": [enough | {"that": f"item.choice_count >= {given.at_least}"}, filled]}
        case "arithmetic":
            calls = [(field, f"calculations_hold({_call('cell', field)}, {_literal(field)})") for field in given.in_]
            return {"when": "item.scored", "assert": [{"that": call, "field": field} for field, call in calls]}
        case "not_empty":
            gold = "[]" if given.locations is None else _call("gold_fields", given.locations)
            fields = f"{_literal(given.of)} + {gold}"
            return {"when": f"size({fields}) > 0", "assert": f"not_empty({fields})"}
    function = {"references": "references_hold", "test_ids": "well_formed_tests"}.get(name, name)
    note = "No test was run." if name == "tests_exist" else ""
    return {"assert": _call(function, *_arguments(given)), "note": note}


def _arguments(given: Any) -> list[Any]:
    """Each model lists its keys in the order of the function's parameters."""
    return list(given.model_dump().values()) if isinstance(given, Strict) else [given]


def _call(function: str, *arguments: Any) -> str:
    return f"{function}({', '.join(map(_literal, arguments))})"


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
