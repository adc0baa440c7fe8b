"""How often a repeated question gets another verdict, and whether routing explains it."""

from collections import defaultdict
from collections.abc import Iterable

from auditor.results.calls import TrialStatus
from auditor.results.rates import Rate
from auditor.results.run import Flips, ProviderFlips
from auditor.runs.folder import JournalLine

# A question is one fact on one arm. Its answers are (provider, verdict) pairs.
Questions = dict[tuple[str, str], list[tuple[str | None, str]]]


def flip_rates(rows: Iterable[JournalLine]) -> list[Flips]:
    """For each model that answered some question twice: overall, and within each provider's own answers."""
    by_model: dict[str, Questions] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row["status"] == TrialStatus.OK:
            by_model[row["model"]][row["id"], row["arm"]].append(
                (row.get("provider"), str(row.get("prediction", row["verdict"])))
            )
    described = (_describe(model, questions) for model, questions in by_model.items())
    return [entry for entry in described if entry.flipped.n]


def _describe(model: str, questions: Questions) -> Flips:
    providers = sorted({provider for answers in questions.values() for provider, _ in answers}, key=str)
    overall = _flipped([verdict for _, verdict in answers] for answers in questions.values())
    within = {
        provider: _flipped([verdict for who, verdict in answers if who == provider] for answers in questions.values())
        for provider in providers
    }
    # Each provider agrees with itself, yet the verdicts differ.
    routed = sum(
        len({verdict for _, verdict in answers}) > 1 and len(set(answers)) == len({who for who, _ in answers})
        for answers in questions.values()
    )
    message = f"{model} changed its verdict on {overall} repeated questions."
    if len(providers) > 1:
        message += f" On {routed} of them it differed only between providers."
    return Flips(model, overall, routed, [ProviderFlips(*each) for each in within.items()], message)


def _flipped(questions: Iterable[list[str]]) -> Rate:
    repeated = [verdicts for verdicts in questions if len(verdicts) > 1]
    return Rate(sum(len(set(verdicts)) > 1 for verdicts in repeated), len(repeated))
