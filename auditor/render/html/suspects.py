"""The section for `audit suspects`: each disputed key with its votes, and the replies behind them."""

from auditor.answers.base import show_answer
from auditor.answers.choice import letter
from auditor.render import suspects as content
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Entry, Section, SourceLine
from auditor.render.html.sections import section
from auditor.render.rates import rate_text
from auditor.results.suspects import Suspect, SuspectsOutput

_TERMS = {
    "score": "From 0 to 1: how strongly the votes speak against the key. It orders the list, and proves nothing.",
    "votes": "How many models gave each answer. Abler models weigh more, and so do categories with many disputes.",
}


@section.register
def suspects(result: SuspectsOutput) -> Section:
    misgraded = [[each.id, each.model, each.arm, content.misgrading(each)] for each in result.misgraded]
    models = [[each.model, each.arm, rate_text(each.agrees), f"{each.ability:.2f}"] for each in result.models]
    kinds = [[each.kind, rate_text(each.disputed), f"{each.prior:.1%}"] for each in result.categories]
    ability = "Ability: the log-odds of a right answer to an item of middling difficulty."
    entries = html.entries(_entry(rank, each) for rank, each in enumerate(result.suspects, 1))
    return Section(
        "Suspect keys",
        content.headline(result),
        "warn" if result.suspects or result.notices else "plain",
        points=[content.CAUTION, content.next_step(result)] if result.suspects else [],
        notices=list(result.notices),
        warnings=list(result.warnings),
        blocks=[
            *html.titled("Likeliest wrong first", entries and html.Terms(_TERMS), entries),
            *html.titled(
                f"{content.MISGRADED}: {result.misgraded_count}",
                html.table(["id", "model", "arm", "answer"], misgraded, 4) if misgraded else None,
            ),
            html.Folded("Models", [html.table(["model", "arm", "agrees with the key", "ability"], models, 2, ability)]),
            html.Folded("Categories", [html.table(["category", "keys outvoted", "assumed wrong"], kinds)]),
        ],
        subject=result.dataset.path,
        identity=html.dataset_identity(result.dataset),
    )


def _entry(rank: int, suspect: Suspect) -> Entry:
    several_arms = len({vote.arm for vote in suspect.answers}) > 1
    replies = [
        SourceLine(
            f"{vote.model}{f' on {vote.arm}' if several_arms else ''}: {show_answer(vote.answer)}",
            [("", vote.reply or "(the log keeps no reply)")],
        )
        for vote in suspect.answers
    ]
    lines = [
        *([f"Passage: {suspect.context}"] if suspect.context else []),
        *(f"{letter(at)}. {text}" for at, text in enumerate(suspect.choices)),
        f"Key: {content.spelt(suspect, suspect.answer)}",
        f"Proposed: {content.spelt(suspect, suspect.proposed)}",
    ]
    footer = f"Number {rank}, score {suspect.score:.2f}. Votes: {content.votes(suspect)}"
    return Entry("suspect", "warn", suspect.id, suspect.question, lines, replies, footer, suspect.kind or "")
