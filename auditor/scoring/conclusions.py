"""What the scores support, in plain sentences."""

from collections.abc import Iterator

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.scoring.cells import BASELINE_PREFIX, Cell
from auditor.scoring.comparisons import Comparison, contenders
from auditor.scoring.rates import Rate
from auditor.scoring.scores import SMALL_CELL
from auditor.scoring.wording import caveat_sentence, gap, named, setting

_REMOVED = "removed"


def best_arms(comparisons: list[Comparison]) -> list[Document]:
    found = []
    for model, cells in contenders(comparisons).items():
        arms = [cell.arm for cell in cells]
        best = arms[0] if len(arms) == 1 else None
        if best:
            message = f"For {model}, the best arm is {best}: it beats each of the others significantly."
            own = (pair for pair in comparisons if pair.between == "arms" and cells[0] in (pair.first, pair.second))
            message += next(filter(None, map(caveat_sentence, own)), "")
        else:
            message = f"For {model}, the data cannot separate the arms {abridge(arms)}."
        found.append({"model": model, "arm": best, "contenders": arms, "message": message})
    return found


def conclusions(cells: list[Document], comparisons: list[Comparison], best: list[Document]) -> list[Document]:
    sentences = {
        "best_arm": [entry["message"] for entry in best if not entry["model"].startswith(BASELINE_PREFIX)],
        "difference": _between_models(comparisons),
        "tense": _tenses(cells),
        "constant": _no_better_than_constant(cells),
        "unscored": _unscored(cells),
        "small": _small(cells),
    }
    return [{"type": kind, "message": message} for kind, messages in sentences.items() for message in messages]


def _between_models(comparisons: list[Comparison]) -> Iterator[str]:
    tested = [pair for pair in comparisons if pair.between == "models" and pair.n]
    for pair in tested:
        if pair.significant and pair.leader:
            yield _beats(pair, pair.leader)
    if unclear := sum(not pair.significant for pair in tested):
        yield f"In {unclear} of {counted(len(tested), 'comparison')} between models, the data cannot separate the two."


def _beats(pair: Comparison, leader: Cell) -> str:
    names = f"{named(pair, leader)} beats {named(pair, pair.other(leader))}"
    return f"{setting(pair)}, {names} ({gap(pair, leader)}).{caveat_sentence(pair)}"


def _tenses(cells: list[Document]) -> Iterator[str]:
    for cell in cells:
        now, past = (cell["tense"].get(tense) for tense in ("now", "past"))
        removed = now and now["categories"].get(_REMOVED)
        if removed and past and removed["false_accept_rate"]["n"] and past["accuracy"]["n"]:
            yield (
                f"{_name(cell)} accepts {_counts(removed['false_accept_rate'])} removed facts as true now, "
                f"and is right on {_counts(past['accuracy'])} claims about the past."
            )


def _no_better_than_constant(cells: list[Document]) -> Iterator[str]:
    weak = [
        f"{_name(cell)} ({_counts(cell['accuracy'])} to {_counts(cell['constant'])})"
        for cell in cells
        if cell["accuracy"]["n"] and not cell["baseline"] and cell["accuracy"]["k"] <= cell["constant"]["k"]
    ]
    if weak:
        yield f"No better than always giving the commoner answer: {abridge(weak)}."


def _unscored(cells: list[Document]) -> Iterator[str]:
    """Accuracy over the trials that worked can flatter a model that mostly fails."""
    lost = [
        f"{_name(cell)} ({cell['errors'] + cell['invalid']}/{cell['trials']})"
        for cell in cells
        if 10 * (cell["errors"] + cell["invalid"]) > cell["trials"]
    ]
    if lost:
        yield f"Over a tenth of the trials failed or were invalid, and the score leaves them out: {abridge(lost)}."


def _small(cells: list[Document]) -> Iterator[str]:
    if small := [_name(cell) for cell in cells if cell["small"]]:
        yield f"Too small to support a claim, with fewer than {SMALL_CELL} facts scored: {abridge(small)}."


def _name(cell: Document) -> str:
    return f"{cell['model']} on {cell['arm']}"


def _counts(rate: Document) -> Rate:
    return Rate(rate["k"], rate["n"])
