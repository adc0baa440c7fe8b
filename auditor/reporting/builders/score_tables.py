"""The tables of a rescoring."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from auditor.reporting.blocks import Table, table
from auditor.reporting.figures import percent_text, rate_text, share_text
from auditor.results.rates import Rate, amount_text
from auditor.results.rescore import Between, CellScores, PairedTest, RescoreOutput, Score, Unit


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
_UNNAMED_ARM = "default"


def _model_title(cell: CellScores) -> str:
    return f"{cell.model} (a baseline, not a model)" if cell.baseline else cell.model


def share_one_arm(cells: Sequence[CellScores]) -> bool:
    """Then models are what differs, and rows are named by them."""
    return len({cell.arm for cell in cells}) == 1 and (len(cells) > 1 or cells[0].arm == _UNNAMED_ARM)


def in_rank_order(cells: Sequence[CellScores]) -> list[CellScores]:
    """Models by their accuracy over all their arms. Each model's arms keep their order."""
    pooled: dict[str, list[float]] = {}
    for cell in cells:
        right, asked = pooled.get(cell.model, (0, 0))
        pooled[cell.model] = [right + cell.accuracy.k, asked + cell.accuracy.n]
    place = {model: (not asked, -right / (asked or 1), model) for model, (right, asked) in pooled.items()}
    if share_one_arm(cells):
        return sorted(cells, key=lambda cell: place[cell.model])
    return sorted(cells, key=lambda cell: (cell.baseline, place[cell.model]))


def score_table(result: RescoreOutput) -> Table | None:
    """Model by arm: accuracy under both labels, beside the trials that gave no answer."""
    cells, has_constant = result.cells, result.unit is not Unit.TASK
    note = f"k/n, percent and [95% interval{', allowing for clusters' * _is_clustered(result)}]."
    columns: dict[str, Callable[[CellScores], str]] = {}
    if len(cells) > 1 and share_one_arm(cells) and not result.relabelled:
        ranks = _ranks({cell.model: cell.accuracy for cell in cells})
        columns["rank"] = lambda cell: ranks[cell.model]
    columns["accuracy"] = lambda cell: rate_text(cell.accuracy)
    if any(cell.balanced_accuracy for cell in cells):
        columns["balanced"] = lambda cell: percent_text(cell.balanced_accuracy)
        note += " Balanced: the mean of the accuracies on true and on false keys."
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
    if any(cell.accuracy_strict not in (None, cell.accuracy) for cell in cells):
        columns["strict"] = _strict
        if result.relabelled:
            columns["old strict"] = lambda cell: _strict(cell.before)
        note += " Strict: with invalid replies counted as wrong."
    elif any(cell.unread_rate and cell.unread_rate.k for cell in cells):
        note += f" Invalid: {'not evaluated' if result.unit is Unit.TASK else 'unread or cut off'}, which is not right."
    if any(cell.errors or cell.blocked for cell in cells):
        note += " Failed and blocked calls are left out."
    if any(cell.cost is not None for cell in cells):
        columns["cost"] = _cost
    if any(cell.cost is not None and cell.priced_trials < cell.trials - cell.errors for cell in cells):
        note += " +: some trials have no price."
    return _by_model("Scores", cells, columns, note + small_note(result, cells))


def _is_clustered(result: RescoreOutput) -> bool:
    return any(cell.accuracy.samples < cell.accuracy.n for cell in result.cells)


def ranking_table(result: RescoreOutput) -> Table | None:
    """Each arm's models in order, before and after. With one arm and no change, the scores say it all."""
    groups, changed = {}, bool(result.relabelled)
    for arm in dict.fromkeys(cell.arm for cell in result.cells) if changed or not share_one_arm(result.cells) else ():
        cells = in_rank_order([cell for cell in result.cells if cell.arm == arm])
        now = {cell.model: cell.accuracy for cell in cells}
        then = {cell.model: cell.before.accuracy if cell.before else Rate(0, 0) for cell in cells}
        columns = [(_ranks(rates), rates) for rates in (now, then)[: 1 + changed]]
        if len(cells) > 1:
            groups[_arm_title(arm, result.cells)] = [
                [model, *(text for ranks, rates in columns for text in (ranks[model], _precise(rates[model])))]
                for model in now
            ]
    headers = ["model", "rank", "accuracy", *(["old rank", "old accuracy"] if changed else [])]
    return table(headers, groups, 1, "Ranking", "By accuracy alone. The comparisons say which gaps are significant.")


def _arm_title(arm: str, cells: Sequence[CellScores]) -> str:
    return "" if arm == _UNNAMED_ARM and share_one_arm(cells) else f"arm {arm}"


def _precise(rate: Rate) -> str:
    return f"{rate} {rate.rate:.1%}" if rate.n else "n/a"


def _ranks(rates: dict[str, Rate]) -> dict[str, str]:
    shares = {name: round(rate.k / rate.n, 12) for name, rate in rates.items() if rate.n}
    ranks = {name: str(1 + sum(other > share for other in shares.values())) for name, share in shares.items()}
    return dict.fromkeys(rates, "n/a") | ranks


def has_truths(result: RescoreOutput) -> bool:
    """Whether the measures of true and false apply."""
    return result.unit is Unit.FACT or any(cell.recall.n or cell.false_accept_rate.n for cell in result.cells)


def rate_table(result: RescoreOutput) -> Table | None:
    columns = {measure.title: _rate_of(measure) for measure in MEASURES if measure is not ACCURACY}
    cells = result.cells if has_truths(result) else []
    return _by_model("Rates", cells, columns, "A true claim that was not accepted is missed.")


def repeat_table(result: RescoreOutput) -> Table | None:
    groups: dict[str, list[list[str]]] = {}
    for cell in result.cells:
        if repeats := cell.repeats:
            figures = [str(repeats.most), rate_text(repeats.flipped), rate_text(repeats.trial_accuracy)]
            groups.setdefault(_model_title(cell), []).append([_marked(cell.arm, cell), *figures])
    how = "the mean of its trials" if result.method.vote is False else "its most frequent answer"
    note = f"Every other table counts each {result.unit} once, by {how}."
    return table(["arm", "repeats", f"{result.unit}s that flipped", "accuracy by trial"], groups, 1, "Repeats", note)


def breakdown_table(result: RescoreOutput, details: bool) -> Table | None:
    """By category and tense; with `details`, every rate, and each category within each tense."""
    measures: Sequence[Measure] = MEASURES if details else (ACCURACY, FALSE_ACCEPTS, MISSED_TRUE)
    measures = measures if has_truths(result) else (ACCURACY,)
    groups, shown = {}, []
    for cell in in_rank_order(result.cells):
        rows = []
        for name, score in _parts(cell, details):
            rates = [rate_text(measure.of(score)) for measure in measures]
            more = [str(score.constant), _cost(score)] if details else []
            rows.append([_marked(name, score), *rates, *more, str(score.errors), str(score.invalid)])
            shown.append(score)
        if rows:
            groups[f"{_model_title(cell)} on {cell.arm}"] = rows
    headers = [
        "category",
        *(measure.title for measure in measures),
        *(["constant", "cost"] if details else []),
        "failed",
        "invalid",
    ]
    title = "By category and tense" if result.unit is Unit.FACT else "By category"
    return table(headers, groups, 1, title, small_note(result, shown).strip())


def comparison_table(result: RescoreOutput) -> Table | None:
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
    clustered = ", each cluster counting once" * any((pair.clusters or pair.n) < pair.n for pair in result.comparisons)
    note = (
        f"Exact paired tests on the {result.unit}s that both sides have a mark for{clustered}, with Holm's "
        f"correction over all of them. *: significant at {result.method.alpha:g}."
    )
    return table(headers, groups, 1, "Comparisons", note)


def _by_model(
    title: str, cells: list[CellScores], columns: dict[str, Callable[[CellScores], str]], note: str
) -> Table | None:
    groups: dict[str, list[list[str]]] = {}
    for cell in in_rank_order(cells):
        group, name = row_names(cell, cells)
        groups.setdefault(group, []).append([name, *(column(cell) for column in columns.values())])
    return table(["model" if share_one_arm(cells) else "arm", *columns], groups, 1, title, note)


def row_names(cell: CellScores, cells: Sequence[CellScores]) -> tuple[str, str]:
    """Arms stand under their models; but models on one arm are simply listed."""
    if share_one_arm(cells):
        return _arm_title(cell.arm, cells), _marked(_model_title(cell), cell)
    return _model_title(cell), _marked(cell.arm, cell)


def _parts(cell: CellScores, details: bool) -> Iterator[tuple[str, Score]]:
    several = len(cell.categories) > 1
    if several:
        yield from cell.categories.items()
    if len(cell.tense) > 1:
        for tense, score in cell.tense.items():
            yield f"tense {tense}", score
            if details and several:
                yield from ((f"{kind}, {tense}", own) for kind, own in score.categories.items())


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
    counts = f"{amount_text(result.first_right)}:{amount_text(result.second_right)} of {result.n}"
    return [counts, raw, adjusted + ("*" if result.significant else " ")]
