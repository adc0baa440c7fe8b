"""The tables and sentences of a rescoring, before they are laid out as text or Markdown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.report.identity import label_text
from auditor.report.rates import fraction, rate_text

RATES = {
    "accuracy": "accuracy",
    "recall": "recall",
    "false_accept_rate": "false accepts",
    "missed_true_rate": "missed true",
    "precision": "precision",
    "unknown_rate": "unknown",
    "accuracy_decided": "when decided",
}
_JOINS = {
    "claim": "claims compared",
    "prompt": "claims found in its prompts",
    "fingerprint": "dataset fingerprint compared",
    "lineage": "run on an ancestor of the dataset",
    "baseline": "run on the baseline",
    "id": "joined by id alone",
}


@dataclass(frozen=True)
class Grouped:
    """A table whose rows stand under titles. Each row starts with its name."""

    title: str
    headers: list[str]
    groups: dict[str, list[list[str]]]
    note: str = ""


def model_title(cell: Document) -> str:
    return f"{cell['model']} (a baseline, not a model)" if cell["baseline"] else str(cell["model"])


def score_table(document: Document) -> Grouped:
    """Model by arm: accuracy under both labels, beside what was left out of it."""
    cells = document["cells"]
    columns: dict[str, Callable[[Document], str]] = {"accuracy": lambda cell: rate_text(cell["accuracy"])}
    if document["relabelled"]:
        columns["old labels"] = lambda cell: rate_text(cell["before"]["accuracy"]) if cell["before"] else "n/a"
    columns["constant"] = lambda cell: fraction(cell["constant"])
    columns["failed"] = lambda cell: str(cell["errors"])
    columns["invalid"] = lambda cell: str(cell["invalid"])
    if any(cell["cost"] is not None for cell in cells):
        columns["cost"] = _cost
    note = "k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer."
    if any(cell["cost"] is not None and cell["priced_trials"] < cell["trials"] - cell["errors"] for cell in cells):
        note += " +: some trials have no price."
    return _by_model("Scores", cells, columns, note + small_note(document, cells))


def rate_table(document: Document) -> Grouped:
    columns = {title: _rate_of(key) for key, title in RATES.items() if key != "accuracy"}
    return _by_model("Rates", document["cells"], columns, 'A true claim answered "false" or "unknown" is missed.')


def repeat_table(document: Document) -> Grouped:
    columns: dict[str, Callable[[Document], str]] = {
        "repeats": lambda cell: str(cell["repeats"]["most"]),
        "facts that flipped": lambda cell: rate_text(cell["repeats"]["flipped"]),
        "accuracy by trial": lambda cell: rate_text(cell["repeats"]["trial_accuracy"]),
    }
    note = "Every other table counts each fact once, by its most frequent verdict."
    return _by_model("Repeats", [cell for cell in document["cells"] if cell["repeats"]], columns, note)


def breakdown_table(document: Document, details: bool) -> Grouped:
    """By category and tense; with `details`, every rate, and each category within each tense."""
    keys = list(RATES) if details else ["accuracy", "false_accept_rate", "missed_true_rate"]
    groups, shown = {}, []
    for cell in document["cells"]:
        rows = []
        for name, score in _parts(cell, details):
            rates = [rate_text(score[key]) for key in keys]
            more = [fraction(score["constant"]), _cost(score)] if details else []
            rows.append([_marked(name, score), *rates, *more, str(score["errors"]), str(score["invalid"])])
            shown.append(score)
        if rows:
            groups[f"{model_title(cell)} on {cell['arm']}"] = rows
    headers = [
        "category",
        *(RATES[key] for key in keys),
        *(["constant", "cost"] if details else []),
        "failed",
        "invalid",
    ]
    return Grouped("By category and tense", headers, groups, small_note(document, shown).strip())


def comparison_table(document: Document) -> Grouped:
    groups: dict[str, list[list[str]]] = {}
    old = bool(document["relabelled"])
    for pair in document["comparisons"]:
        varies, shared = ("arm", "model") if pair["between"] == "arms" else ("model", "arm")
        row = [f"{pair['first'][varies]} vs {pair['second'][varies]}", *_test(pair)]
        if old:
            row += _test(pair["before"])[::2] if pair["before"] else ["n/a", "n/a"]
        groups.setdefault(f"{shared} {pair['first'][shared]}", []).append(row)
        groups[f"{shared} {pair['first'][shared]}"] += [[f"! {caveat}"] for caveat in pair["caveats"]]
    headers = ["pair", "right", "p", "Holm p", *(["old labels", "old Holm p"] if old else [])]
    note = (
        "Exact McNemar tests on the facts that both sides answered, with Holm's correction over all of them. "
        f"*: significant at {document['method']['alpha']:g}."
    )
    return Grouped("Comparisons", headers, groups, note)


def tables(document: Document, details: bool) -> list[Grouped]:
    found = [score_table(document), rate_table(document), repeat_table(document)]
    return [table for table in (*found, breakdown_table(document, details), comparison_table(document)) if table.groups]


def summary(document: Document) -> str:
    dataset, trials = document["dataset"], sum(log["trials"] for log in document["logs"])
    return (
        f"{counted(trials, 'trial')} from {counted(len(document['logs']), 'log')}, scored against {dataset['path']} "
        f"({counted(dataset['count'], 'fact')}, {dataset['fingerprint']})."
    )


def label_summary(document: Document) -> str:
    if document["old_labels"] is None:
        return "The logs store no labels; pass --baseline to see what a correction changed."
    source = document["baseline"]["path"] if document["baseline"] else "those stored in the logs"
    if not document["relabelled"]:
        return f"No label that these runs used differs from {source}."
    flips: dict[str, list[str]] = {}
    for fact in document["relabelled"]:
        after = "removed" if fact["removed"] else label_text(fact["after"])
        flips.setdefault(f"{label_text(fact['before'])} -> {after}", []).append(fact["id"])
    listed = "; ".join(f"{abridge(ids)} ({flip})" for flip, ids in flips.items())
    ending = "" if document["changes"] else " No ranking, significance or false accept changed."
    return f"Labels that differ from {source}: {listed}.{ending}"


def coverage(document: Document) -> Iterator[str]:
    """How each log was joined, and the ids that did not pair off."""
    for log in document["logs"]:
        checked = "mismatch overridden" if log["mismatched"] else _JOINS[log["join"]]
        yield f"{log['path']}: {log['format']}, {counted(log['trials'], 'trial')}, {checked}"
    yield from id_gaps(document)


def id_gaps(document: Document) -> Iterator[str]:
    for cell in document["cells"]:
        for kind in ("missing", "extra", "repeated"):
            if count := cell[kind]["count"]:
                ids = ", ".join(cell[kind]["ids"][:10]) + (f" and {count - 10} more" if count > 10 else "")
                yield f"{cell['model']} on {cell['arm']}: {counted(count, f'{kind} id')} ({ids})"


def _by_model(title: str, cells: list[Document], columns: dict[str, Callable[[Document], str]], note: str) -> Grouped:
    groups: dict[str, list[list[str]]] = {}
    for cell in cells:
        row = [_marked(cell["arm"], cell), *(column(cell) for column in columns.values())]
        groups.setdefault(model_title(cell), []).append(row)
    return Grouped(title, ["arm", *columns], groups, note)


def _parts(cell: Document, details: bool) -> Iterator[tuple[str, Document]]:
    several = len(cell["categories"]) > 1
    if several:
        yield from cell["categories"].items()
    if len(cell["tense"]) > 1:
        for tense, score in cell["tense"].items():
            yield f"tense {tense}", score
            if details and several:
                yield from ((f"{kind}, {tense}", own) for kind, own in score["categories"].items())


def _rate_of(key: str) -> Callable[[Document], str]:
    return lambda score: rate_text(score[key])


def _marked(name: str, score: Document) -> str:
    return f"{name} ~" if score["small"] else name


def small_note(document: Document, scores: list[Document]) -> str:
    note = f" ~: fewer than {document['method']['small_cell']} facts scored, too few to support a claim."
    return note if any(score["small"] for score in scores) else ""


def _cost(score: Document) -> str:
    if score["cost"] is None:
        return "n/a"
    amount = f"${score['cost']:.2f}" if score["cost"] >= 1 else f"${score['cost']:.4f}"
    return f"{amount}+" if score["priced_trials"] < score["trials"] - score["errors"] else amount


def _test(result: Document) -> list[str]:
    if not result["n"]:
        return ["n/a"] * 3
    raw, adjusted = ("<0.001" if p < 0.001 else f"{p:.3f}" for p in (result["p"], result["p_holm"]))
    counts = f"{result['first_right']}:{result['second_right']} of {result['n']}"
    return [counts, raw, adjusted + ("*" if result["significant"] else " ")]
