"""Text for `audit judge agreement`, `estimate` and `sample`."""

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.rates import rate_text
from auditor.report.terminal import Terminal

_WIDEST_MATRIX = 12
_POSITIVE_RATES = {
    "reference_rate": "rate in the reference",
    "judge_rate": "rate by the grader",
    "false_positive_rate": "false positives, of real negatives",
    "over_report_rate": "over-reports, of the grader's positives",
    "miss_rate": "misses, of real positives",
}
_GROUP_RATES = {
    "error_rate": "errors",
    "reference_rate": "reference",
    "judge_rate": "grader",
    "false_positive_rate": "false positives",
    "miss_rate": "misses",
}


def render_agreement(document: Document, out: Terminal) -> None:
    dimensions = document["dimensions"]
    several = len(dimensions) > 1
    for figures in dimensions:
        _dimension(figures, out)
        out.line()
    if several:
        headers = ["dimension", "n", "invalid", "agreement", "base rate", "kappa"]
        rows = (
            [one["name"], one["n"], one["invalid"], f"{one['agreement']:.4f}", f"{one['base_rate']:.4f}", _kappa(one)]
            for one in dimensions
        )
        out.table(headers, rows)
        out.line()
    for figures in dimensions:
        name = f"{figures['name']}: " if several else ""
        out.line(name, (figures["verdict"], "bold"))
        for failure in figures["gate_failures"]:
            out.line(("FAIL ", "red"), name, failure)
    if document["gated"] and document["passed"]:
        out.line(("PASS ", "green"), "every threshold is met")


def _dimension(figures: Document, out: Terminal) -> None:
    out.line((f"{figures['judge']} against {figures['reference']}", "bold"), f", {counted(figures['n'], 'row')}")
    out.line(f"agreement  {figures['agreement']:.4f}  {rate_text(figures['agreed'])}")
    out.line(f"base rate  {figures['base_rate']:.4f}  always answering {figures['majority']}")
    out.line(f"kappa      {_kappa(figures)}")
    out.line(f"invalid    {figures['invalid']}")
    for entry in figures["invalid_replies"]:
        out.line(f"{entry['count']:>13} x ", entry["reply"])
    if (valid := figures["valid_only"]) and valid["n"]:
        out.line(
            f"Over the {valid['n']} valid replies alone: agreement {valid['agreement']:.4f}, kappa {_kappa(valid)}"
        )
    for note in figures["notes"]:
        out.line((note, "yellow"))
    out.line()
    _matrix(figures, out)
    if positive := figures["positive"]:
        out.line()
        rows = ([title, rate_text(positive[key])] for key, title in _POSITIVE_RATES.items())
        out.table([f"positive: {', '.join(positive['labels'])}", "rate"], rows)
    if figures["by"]:
        out.line()
        _groups(figures["by"], out)


def matrix_axes(figures: Document, widest: int) -> tuple[Document, list[str], list[str]]:
    """Each class's recovery, rarest first; the grader's labels, or none past `widest`; and any column for invalid."""
    recovery = dict(sorted(figures["recovery"].items(), key=lambda item: (item[1]["n"], item[0])))
    labels = [*recovery, *(label for label in figures["labels"] if label not in recovery)]
    return recovery, labels if len(labels) <= widest else [], ["(invalid)"] if figures["invalid"] else []


def _matrix(figures: Document, out: Terminal) -> None:
    """With very many classes, the matrix is left to the JSON output."""
    recovery, columns, invalid = matrix_axes(figures, _WIDEST_MATRIX)
    rows = (
        [
            label,
            *(figures["confusion"][label][column] for column in columns),
            *(figures["invalid_by_reference"][label] for _ in invalid),
            rate_text(rate),
        ]
        for label, rate in recovery.items()
    )
    out.table(["reference \\ grader", *columns, *invalid, "recovery"], rows)


def _groups(by: Document, out: Terminal) -> None:
    keys = [key for key in _GROUP_RATES if key in by["groups"][0]]
    rows = ([group["group"], *(rate_text(group[key]) for key in keys)] for group in by["groups"])
    out.table([by["column"], *(_GROUP_RATES[key] for key in keys)], rows)
    for sentence in by["conclusions"]:
        out.line(sentence)


def _kappa(figures: Document) -> str:
    if figures["kappa"] is None:
        return "undefined"
    return f"{figures['kappa']:.4f}  [{figures['kappa_low']:.2f}, {figures['kappa_high']:.2f}]"


def render_estimate(document: Document, out: Terminal) -> None:
    estimates = document["estimates"]
    rows = (
        [one["name"], one["group"], rate_text(one["judge_rate"]), rate_text(one["sample_rate"]), _corrected(one)]
        for one in estimates
    )
    out.table(["grader", document["by"] or "rows", "grader alone", "sample alone", "corrected"], rows, text_columns=2)
    out.line()
    for one in estimates:
        out.line(f"{one['name']}, {one['group']}: " if len(estimates) > 1 else "", (one["conclusion"], "bold"))
    out.line(document["assumption"])


def _corrected(estimate: Document) -> str:
    corrected = estimate["corrected"]
    return (
        f"{corrected['rate']:.1%} [{100 * corrected['low']:.1f}-{100 * corrected['high']:.1f}]" if corrected else "n/a"
    )


def render_sample(document: Document, out: Terminal) -> None:
    out.line(f"Wrote {document['count']} of {counted(document['of'], 'row')} to ", (document["out"], "bold"), ".")
    hidden = counted(len(document["hidden"]), "column")
    out.line(f"Hid {hidden}." if document["hidden"] else "No column was hidden; hide a grader's labels with --hide.")
    out.line(f"Fill in '{document['column']}', then give the file to `audit judge estimate` as --reference-file.")
    if document["by"]:
        out.line(f"Each {document['by']} was sampled on its own, so estimate with --by {document['by']} too.")
