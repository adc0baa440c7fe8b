"""`label-leak` for choices: whether the key can be picked with the question hidden.

On random keys each pick is right by chance alone, so a shortcut's hits have a known binomial tail. The allowance for
false alarms is shared out among all shortcuts, in the whole set and in each category.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from auditor.answers.choice import CHOICE, position_of
from auditor.core.findings import Finding
from auditor.core.rows import Row
from auditor.datasets.fingerprints import wording
from auditor.quality.repeated_items import with_shared_questions
from auditor.quality.shortcuts import FORMATTING, LENGTH, PASS, POSITION, WORDS, Numbers, Offers, Shortcut
from auditor.rules.builtin import finding

SIGNIFICANCE = 0.03
# A large set makes trivial gains significant. A leak must remove this share of the errors that chance makes.
_SMALLEST_GAIN = 0.1
_FEWEST_IN_A_CATEGORY = 5
_UNLIKE_THE_REST = 0.001
_ADVICE = {
    POSITION: "Shuffle the choices, or report each score beside that of this constant answer.",
    LENGTH: "Even out the lengths of the choices, or report each score beside that of this shortcut.",
    FORMATTING: "Write all choices in one way; until then a model can score without reading the question.",
    WORDS: "Reword the wrong choices to be like the keys; the `choices-only` arm of `audit run` measures the effect.",
}


class _Trial(NamedTuple):
    """A shortcut on the items where it picks a choice."""

    shortcut: Shortcut
    category: str | None
    hits: Numbers
    tried: int
    chance: float
    p_value: float

    @property
    def accuracy(self) -> float:
        return len(self.hits) / self.tried


def choice_leaks(facts: Sequence[Row]) -> list[Finding]:
    items = _independent(facts)
    if not items:
        return []
    offers, keys = (
        Offers([item.claim.choices for item in items]),
        np.array([position_of(str(item.answer)) for item in items]),
    )
    fixed, categories = list(offers.fixed_shortcuts()), _categories(items)
    scopes: dict[str | None, Numbers] = {None: np.arange(len(items)), **categories}

    def trials(names: Sequence[str | None]) -> Iterator[_Trial]:
        groups = np.zeros(len(items), np.int64)
        for number, name in enumerate(names, 1):
            groups[scopes[name]] = number
        for shortcut, name in product([*fixed, offers.learnt_words(keys, groups)], names):
            rows = scopes[name][shortcut.picks[scopes[name]] != PASS]
            if len(rows):
                hits, chance = rows[shortcut.picks[rows] == keys[rows]], float((1 / offers.sizes[rows]).mean())
                yield _Trial(shortcut, name, hits, len(rows), chance, binomial_tail(len(hits), len(rows), chance))

    overall, within = list(trials([None])), list(trials(list(categories))) if categories else []
    allowance = SIGNIFICANCE / (1 + bool(within))
    leaks = _significant(overall, allowance)
    general = {trial.shortcut.name: trial for trial in leaks}
    leaks += (each for each in _significant(within, allowance) if _stands_out(each, general.get(each.shortcut.name)))
    leaks = [trial for trial in leaks if trial.category or not any(_accounts_for(each, trial) for each in leaks)]
    findings = []
    for trial in _strongest(leaks):
        rows = scopes[trial.category]
        is_learnt = trial.shortcut.signal == WORDS
        examples = offers.telling_words(keys, rows, 3) if is_learnt else []
        findings.append(_report(trial, items, len(rows), examples))
    return findings


def binomial_tail(hits: int, tries: int, chance: float) -> float:
    """How likely at least so many hits are. Where the tries' chances differ around this mean, it is less likely."""
    if hits < tries * chance + 1 or chance <= 0:
        return float(chance > 0 or not hits)
    ways = math.lgamma(tries + 1) - math.lgamma(hits + 1) - math.lgamma(tries - hits + 1)
    term, total = math.exp(ways + hits * math.log(chance) + (tries - hits) * math.log1p(-chance)), 0.0
    for count in range(hits, tries + 1):
        total += term
        term *= (tries - count) / (count + 1) * chance / (1 - chance)
        if term <= total * 1e-12:
            break
    return total


def _independent(facts: Sequence[Row]) -> list[Row]:
    """An item that is there twice is one piece of evidence."""
    keyed = (each for each in facts if each.answer_type == CHOICE.name and len(each.accepted) == 1)
    offered = [each for each in keyed if len(each.claim.choices) > 1]
    alike = with_shared_questions(offered)
    asked = {each.position: wording(each.claim.text, each.claim.choices, each.claim.context) for each in alike}
    return list({asked.get(each.position, each.position): each for each in offered}.values())


def _categories(items: Sequence[Row]) -> dict[str | None, Numbers]:
    rows: dict[str | None, list[int]] = defaultdict(list)
    for row, item in enumerate(items):
        rows[item.kind].append(row)
    return {
        kind: np.array(own) for kind, own in rows.items() if kind and _FEWEST_IN_A_CATEGORY <= len(own) < len(items)
    }


def _significant(trials: Sequence[_Trial], allowance: float) -> list[_Trial]:
    """A trial on so few items that it could never be significant takes no share of the allowance."""
    count = sum(trial.chance**trial.tried <= allowance for trial in trials)
    adjusted = (trial._replace(p_value=min(1, trial.p_value * max(count, 1))) for trial in trials)
    gaining = (each for each in adjusted if each.accuracy - each.chance >= _SMALLEST_GAIN * (1 - each.chance))
    return [trial for trial in gaining if trial.p_value <= allowance]


def _stands_out(trial: _Trial, overall: _Trial | None) -> bool:
    """A leak of the whole set is not reported again for each category that merely shares it."""
    if overall is None:
        return True
    others = overall.tried - trial.tried
    elsewhere = max(len(overall.hits) - len(trial.hits) + 0.5, 0.5) / (max(others, 0) + 1)
    return others <= 0 or binomial_tail(len(trial.hits), trial.tried, min(elsewhere, 0.999)) < _UNLIKE_THE_REST


def _accounts_for(trial: _Trial, overall: _Trial) -> bool:
    """Whether what looks like a leak of the whole set is that of one category."""
    if not trial.category or trial.shortcut.name != overall.shortcut.name:
        return False
    hits, tried = len(overall.hits) - len(trial.hits), overall.tried - trial.tried
    expected = overall.chance * overall.tried - trial.chance * trial.tried
    return tried <= 0 or binomial_tail(hits, tried, min(expected / tried, 0.999)) > _UNLIKE_THE_REST


def _strongest(leaks: Sequence[_Trial]) -> Iterator[_Trial]:
    """A shortcut that mostly picks the same keys as a stronger one is that one again, under another name."""
    kept: dict[str | None, list[set[int]]] = defaultdict(list)
    order = list(_ADVICE)
    for trial in sorted(
        leaks,
        key=lambda each: (
            each.category or "",
            each.shortcut.signal == WORDS,
            each.p_value,
            -each.accuracy,
            order.index(each.shortcut.signal),
        ),
    ):
        hits = set(trial.hits.tolist())
        if not any(len(hits & other) >= 0.9 * len(hits) for other in kept[trial.category]):
            kept[trial.category].append(hits)
            yield trial


def _report(trial: _Trial, items: Sequence[Row], in_scope: int, words: Sequence[str]) -> Finding:
    scope = f"in '{trial.category}', " if trial.category else ""
    such_as = f" (such as {', '.join(map(repr, words))})" if words else ""
    of = f"{trial.tried} items" if trial.tried == in_scope else f"the {trial.tried} items that have one"
    return finding(
        "label-leak",
        f"{scope}{trial.shortcut.name}{such_as} is the key in {len(trial.hits)} of {of}: "
        f"{trial.accuracy:.0%}, where chance gives {trial.chance:.0%}",
        tuple(items[row].id for row in trial.hits),
        field="choices",
        signal=trial.shortcut.signal,
        category=trial.category,
        accuracy=round(trial.accuracy, 4),
        base_rate=round(trial.chance, 4),
        p_value=float(f"{trial.p_value:.3g}"),
        rows=trial.tried,
        advice=_ADVICE[trial.shortcut.signal],
    )
