"""The tables and sentences of a rescoring, before they are laid out as text or Markdown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.render.rates import rate_text, share_text
from auditor.results.rates import Rate
from auditor.results.rescore import (
    Between,
    CellScores,
    JoinMethod,
    Key,
    PairedTest,
    Relabelled,
    RescoreOutput,
    Score,
    Unit,
)


class Measure(NamedTuple):
    key: str
    title: str
    of: Callable[[Score], Rate]


ACCURACY = Measure("accuracy", "accuracy", lambda score: score.accuracy)
FALSE_ACCEPTS = Measure("false_accept_rate", "false accepts", lambda score: score.false_accept_rate)
MISSED_TRUE = Measure("missed_true_rate", "missed true", lambda score: score.missed_true_rate)
MEASURES = (
    ACCURACY,
    Measure("recall", "recall", lambda score: score.recall),
    FALSE_ACCEPTS,
    MISSED_TRUE,
    Measure("precision", "precision", lambda score: score.precision),
    Measure("unknown_rate", "unknown", lambda score: score.unknown_rate),
    Measure("accuracy_decided", "when decided", lambda score: score.accuracy_decided),
)
UNREAD = "Samples of replies with no readable answer"
_JOINS = {
    JoinMethod.CLAIM: "claims compared",
    JoinMethod.PROMPT: "claims found in its prompts",
    JoinMethod.QUESTION: "questions and choices compared",
    JoinMethod.TASK: "joined by instance id",
    JoinMethod.FINGERPRINT: "dataset fingerprint compared",
    JoinMethod.LINEAGE: "run on an ancestor of the dataset",
    JoinMethod.BASELINE: "run on the baseline",
    JoinMethod.ID: "joined by id alone",
}


@dataclass(frozen=True)
class Grouped:
    """A table whose rows stand under titles. Each row starts with its name."""

    title: str
    headers: list[str]
    groups: dict[str, list[list[str]]]
    note: str = ""

    @property
    def size(self) -> int:
        return sum(map(len, self.groups.values()))


def model_title(cell: CellScores) -> str:
    return f"{cell.model} (a baseline, not a model)" if cell.baseline else cell.model


def score_table(result: RescoreOutput) -> Grouped:
    """Model by arm: accuracy under both labels, beside what was left out of it."""
    cells, has_constant = result.cells, result.unit is not Unit.TASK
    note = "k/n, percent and [95% Wilson interval]."
    columns: dict[str, Callable[[CellScores], str]] = {"accuracy": lambda cell: rate_text(cell.accuracy)}
    if has_constant:
        columns["constant"] = lambda cell: str(cell.constant)
        note += " Constant: always giving the commoner answer."
    if result.relabelled:
        columns["old labels"] = lambda cell: rate_text(cell.before.accuracy) if cell.before else "n/a"
    if result.relabelled and has_constant:
        columns["old constant"] = lambda cell: str(cell.before.constant) if cell.before else "n/a"
    columns["failed"] = lambda cell: str(cell.errors)
    if any(cell.blocked for cell in cells):
        columns["blocked"] = lambda cell: str(cell.blocked)
    columns["invalid"] = lambda cell: str(cell.invalid)
    if any(cell.invalid and cell.accuracy_strict for cell in cells):
        columns["strict"] = _strict
        if result.relabelled:
            columns["old strict"] = lambda cell: _strict(cell.before)
        note += " Strict: with invalid replies counted as wrong, as harnesses publish it."
    if any(cell.cost is not None for cell in cells):
        columns["cost"] = _cost
    if any(cell.cost is not None and cell.priced_trials < cell.trials - cell.errors for cell in cells):
        note += " +: some trials have no price."
    return _by_model("Scores", cells, columns, note + small_note(result, cells))


def ranking_table(result: RescoreOutput) -> Grouped:
    """Each arm's models in order, where there are several and the labels have changed."""
    groups = {}
    for arm in dict.fromkeys(cell.arm for cell in result.cells) if result.relabelled else ():
        scores = [(c.model, c.accuracy, c.before.accuracy) for c in result.cells if c.arm == arm and c.before]
        scores = [each for each in scores if each[1].n and each[2].n]
        if len(scores) > 2:
            now, then = (_ranks([each[at] for each in scores]) for at in (1, 2))
            rows = sorted(zip(now, then, scores, strict=True), key=lambda row: row[:2])
            groups[f"arm {arm}"] = [[name, str(new), str(a), str(old), str(b)] for new, old, (name, a, b) in rows]
    note = "By accuracy alone. The comparisons say which gaps are significant."
    return Grouped("Ranking", ["model", "rank", "right", "old rank", "old right"], groups, note)


def _ranks(rates: list[Any]) -> list[int]:
    return [1 + sum(other.k * rate.n > rate.k * other.n for other in rates) for rate in rates]


def has_truths(result: RescoreOutput) -> bool:
    """Whether the measures of true and false apply."""
    return result.unit is Unit.FACT or any(cell.recall.n or cell.false_accept_rate.n for cell in result.cells)


def rate_table(result: RescoreOutput) -> Grouped:
    columns = {measure.title: _rate_of(measure) for measure in MEASURES if measure is not ACCURACY}
    cells = result.cells if has_truths(result) else []
    return _by_model("Rates", cells, columns, 'A true claim answered "false" or "unknown" is missed.')


def repeat_table(result: RescoreOutput) -> Grouped:
    groups: dict[str, list[list[str]]] = {}
    for cell in result.cells:
        if repeats := cell.repeats:
            figures = [str(repeats.most), rate_text(repeats.flipped), rate_text(repeats.trial_accuracy)]
            groups.setdefault(model_title(cell), []).append([_marked(cell.arm, cell), *figures])
    note = f"Every other table counts each {result.unit} once, by its most frequent verdict."
    return Grouped("Repeats", ["arm", "repeats", f"{result.unit}s that flipped", "accuracy by trial"], groups, note)


def breakdown_table(result: RescoreOutput, details: bool) -> Grouped:
    """By category and tense; with `details`, every rate, and each category within each tense."""
    measures: Sequence[Measure] = MEASURES if details else (ACCURACY, FALSE_ACCEPTS, MISSED_TRUE)
    measures = measures if has_truths(result) else (ACCURACY,)
    groups, shown = {}, []
    for cell in result.cells:
        rows = []
        for name, score in _parts(cell, details):
            rates = [rate_text(measure.of(score)) for measure in measures]
            more = [str(score.constant), _cost(score)] if details else []
            rows.append([_marked(name, score), *rates, *more, str(score.errors), str(score.invalid)])
            shown.append(score)
        if rows:
            groups[f"{model_title(cell)} on {cell.arm}"] = rows
    headers = [
        "category",
        *(measure.title for measure in measures),
        *(["constant", "cost"] if details else []),
        "failed",
        "invalid",
    ]
    title = "By category and tense" if result.unit is Unit.FACT else "By category"
    return Grouped(title, headers, groups, small_note(result, shown).strip())


def comparison_table(result: RescoreOutput) -> Grouped:
    groups: dict[str, list[list[str]]] = {}
    old = bool(result.relabelled)
    for pair in result.comparisons:
        first, second = pair.first, pair.second
        if pair.between is Between.ARMS:
            title, row = f"model {first.model}", [f"{first.arm} vs {second.arm}", *_test(pair)]
        else:
            title, row = f"arm {first.arm}", [f"{first.model} vs {second.model}", *_test(pair)]
        if old:
            row += _test(pair.before)[::2] if pair.before else ["n/a", "n/a"]
        groups.setdefault(title, []).extend([row, *([f"! {caveat}"] for caveat in pair.caveats)])
    headers = ["pair", "right", "p", "Holm p", *(["old labels", "old Holm p"] if old else [])]
    note = (
        f"Exact McNemar tests on the {result.unit}s that both sides answered, with Holm's correction over all of them. "
        f"*: significant at {result.method.alpha:g}."
    )
    return Grouped("Comparisons", headers, groups, note)


def tables(result: RescoreOutput, details: bool) -> list[Grouped]:
    found = [score_table(result), ranking_table(result), rate_table(result), repeat_table(result)]
    return [table for table in (*found, breakdown_table(result, details), comparison_table(result)) if table.groups]


def summary(result: RescoreOutput) -> str:
    dataset, trials = result.dataset, sum(log.trials for log in result.logs)
    return (
        f"{counted(trials, 'trial')} from {counted(len(result.logs), 'log')}, scored against {dataset.path} "
        f"({counted(dataset.count, result.unit)}, {dataset.fingerprint})."
    )


def label_summary(result: RescoreOutput) -> str:
    if result.old_labels is None:
        return "The logs store no labels; pass --baseline to see what a correction changed."
    source = result.baseline.path if result.baseline else "those stored in the logs"
    if not result.relabelled:
        return f"No label that these runs used differs from {source}."
    flips: dict[str, list[str]] = {}
    for fact in result.relabelled:
        fate = "removed" if fact.removed else "left out" if fact.after is None else "given another key"
        flips.setdefault(key_change(fact) if result.unit is Unit.FACT else fate, []).append(fact.id)
    if result.unit is Unit.FACT:
        listed = "; ".join(f"{abridge(ids)} ({flip})" for flip, ids in flips.items())
    else:
        listed = "; ".join(
            f"{counted(len(ids), result.unit)} {fate} ({abridge(ids, 5)})" for fate, ids in flips.items()
        )
    return f"Labels that differ from {source}: {listed}.{'' if result.overturned else ' No conclusion changed.'}"


def harness_scores(result: RescoreOutput) -> list[str]:
    """Disagreements first."""
    scores = [cell.harness for cell in result.cells if cell.harness]
    return [score.message for score in sorted(scores, key=lambda score: not score.disagreements)]


def asides(result: RescoreOutput) -> dict[str, list[str]]:
    """The lists that follow the tables, by their titles."""
    lists = {UNREAD: list(unread_replies(result)), "Beside the harness's own score": harness_scores(result)}
    return {title: sentences for title, sentences in lists.items() if sentences}


def unread_replies(result: RescoreOutput) -> Iterator[str]:
    for cell in result.cells:
        yield from (f"{cell.name}, {each.id}: {' '.join(each.reply.split()) or '(empty)'}" for each in cell.unread)


def key_change(fact: Relabelled) -> str:
    return f"{_shown(fact.before)} -> {'removed' if fact.removed else _shown(fact.after)}"


def coverage(result: RescoreOutput) -> Iterator[str]:
    """How each log was joined, and the ids that did not pair off."""
    for log in result.logs:
        checked = "mismatch overridden" if log.mismatched else _JOINS[log.join]
        yield f"{log.path}: {log.format}, {counted(log.trials, 'trial')}, {checked}"
    yield from id_gaps(result)


def id_gaps(result: RescoreOutput) -> Iterator[str]:
    """Cells with the same gap share a sentence."""
    cells: dict[str, list[str]] = {}
    for cell in result.cells:
        for kind, listed in (("missing", cell.missing), ("extra", cell.extra), ("repeated", cell.repeated)):
            if count := listed.count:
                ids = ", ".join(listed.ids[:10]) + (f" and {count - 10} more" if count > 10 else "")
                cells.setdefault(f"{counted(count, f'{kind} id')} ({ids})", []).append(cell.name)
    return (f"{abridge(names, 3)}: {gap}" for gap, names in cells.items())


def _by_model(
    title: str, cells: list[CellScores], columns: dict[str, Callable[[CellScores], str]], note: str
) -> Grouped:
    """Arms under their models; but many models on one arm are simply listed."""
    listed = len(cells) > 2 and len({cell.arm for cell in cells}) == 1
    groups: dict[str, list[list[str]]] = {}
    for cell in cells:
        group, name = (f"arm {cell.arm}", model_title(cell)) if listed else (model_title(cell), cell.arm)
        groups.setdefault(group, []).append([_marked(name, cell), *(column(cell) for column in columns.values())])
    return Grouped(title, ["model" if listed else "arm", *columns], groups, note)


def _parts(cell: CellScores, details: bool) -> Iterator[tuple[str, Score]]:
    several = len(cell.categories) > 1
    if several:
        yield from cell.categories.items()
    if len(cell.tense) > 1:
        for tense, score in cell.tense.items():
            yield f"tense {tense}", score
            if details and several:
                yield from ((f"{kind}, {tense}", own) for kind, own in score.categories.items())


def _shown(key: Key) -> str:
    return key if isinstance(key, str) else BOOLEAN.show(key)


def _rate_of(measure: Measure) -> Callable[[CellScores], str]:
    return lambda score: rate_text(measure.of(score))


def _marked(name: str, score: Score) -> str:
    return f"{name} ~" if score.small else name


def small_note(result: RescoreOutput, scores: Sequence[Score]) -> str:
    note = f" ~: fewer than {result.method.small_cell} {result.unit}s scored, too few to support a claim."
    return note if any(score.small for score in scores) else ""


def _strict(score: Score | None) -> str:
    return share_text(score.accuracy_strict) if score and score.accuracy_strict else "n/a"


def _cost(score: Score) -> str:
    if score.cost is None:
        return "n/a"
    amount = f"${score.cost:.2f}" if score.cost >= 1 else f"${score.cost:.4f}"
    return f"{amount}+" if score.priced_trials < score.trials - score.errors else amount


def _test(result: PairedTest) -> list[str]:
    if not result.n:
        return ["n/a"] * 3
    raw, adjusted = ("<0.001" if p < 0.001 else f"{p:.3f}" for p in (result.p, result.p_holm))
    counts = f"{result.first_right}:{result.second_right} of {result.n}"
    return [counts, raw, adjusted + ("*" if result.significant else " ")]
