"""`audit suspects`: each disputed key with its votes, and the replies behind them."""

import shlex

from auditor.answers.base import show_answer
from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import CHOICE, position_of
from auditor.answers.text import TEXT
from auditor.core.errors import counted
from auditor.reporting.blocks import (
    NAME_ONLY,
    Block,
    Blocks,
    Bullets,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Fields,
    Folded,
    Glossary,
    Heading,
    Headline,
    Item,
    Notice,
    Paragraph,
    Report,
    Shortened,
    Source,
    SourceLine,
    grouped,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.builders.calls import DRY_RUN, call_notices, estimate_text
from auditor.reporting.builders.common import dataset_identity
from auditor.reporting.builders.review import Desk, options, record_cells
from auditor.reporting.figures import rate_text
from auditor.results.rows import NamedRow
from auditor.results.suspects import Fault, LooksLike, Misgraded, Misgrading, ReviewStatus, Suspect, SuspectsOutput

_MISGRADED_IN_TEXT = 20
_CATEGORIES_IN_TEXT = 5
_REASONS = {
    Misgrading.MARKED_WRONG: "marked wrong",
    Misgrading.MISREAD: "another answer, or none, was extracted",
    Misgrading.SPELLING: "an exact match would fail",
}
_TERMS = {
    "score": "From 0 to 1: how strongly the votes speak against the key. It orders the list, and proves nothing.",
    "votes": "How many models gave each answer. Abler models weigh more.",
    "looks like": "A wrong key if the models agree on another answer. If they split, the item is unclear or just hard.",
}
_LOOKS = {LooksLike.WRONG_KEY: "looks like a wrong key", LooksLike.UNCLEAR: "looks unclear, or hard"}
_NO_OPINION = {
    ReviewStatus.MISQUOTED: "set aside: its quote is not in the item",
    ReviewStatus.UNREADABLE: "its reply could not be read",
    ReviewStatus.CUT_OFF: "its prompt or reply was cut off",
    ReviewStatus.UNANSWERED: "no reply",
}


@builder.register
def suspects(result: SuspectsOutput) -> Report:
    return Report("Suspect keys", _blocks(result), result.dataset.path, dataset_identity(result.dataset))


def _blocks(result: SuspectsOutput) -> Blocks:
    yield Headline(_headline(result), "warn" if result.suspects or result.notices else "plain", wrap=True)
    yield from (Notice(text, wrap=True) for text in result.notices)
    entries = (_entry(rank, each, _in_brief(each)) for rank, each in enumerate(result.suspects, 1))
    yield Detail(_to_review(result), [Entries(entries, spaced=True, clipped=not result.reviewer)])
    if result.misgraded:
        yield Heading(f"Right, but marked wrong for their form: {result.misgraded_count}")
        yield Shortened(Bullets(list(map(_misgrading, result.misgraded))), _MISGRADED_IN_TEXT)
    models = ([each.model, each.arm, rate_text(each.agrees), f"{each.ability:.2f}"] for each in result.models)
    ability = "Ability: the log-odds that it agrees with a key."
    yield Detail(
        [Folded("Models", [table(["model", "arm", "agrees with the key", "ability"], models, 2, "", ability)])]
    )
    if len(result.categories) > 1 and result.suspects:
        kinds = [[each.kind, rate_text(each.disputed), f"{each.prior:.1%}"] for each in result.categories]
        shown = Shortened(table(["category", "outvoted", "look like wrong keys"], kinds), _CATEGORIES_IN_TEXT)
        yield Folded("Categories with the most doubtful keys", [shown])
    if result.reviewer and result.reviewer.estimate:
        yield from map(Conclusion, (estimate_text(result.reviewer.estimate), DRY_RUN))
    elif result.suspects:
        caution = "These are suspicions: models share mistakes, so read each one. No label was changed."
        yield from (Conclusion(caution, wrap=True), Detail((), [Conclusion(_next_step(result), wrap=True)]))
    yield from call_notices(result.reviewer.run if result.reviewer else None)


def _headline(result: SuspectsOutput) -> str:
    first = f"; the first {len(result.suspects)} follow" if len(result.suspects) < result.disputed else ""
    reviewer, path = result.reviewer, result.dataset.path
    if reviewer and not result.logs:
        items = f"{counted(reviewer.items, result.unit)} in {path}"
        if reviewer.estimate:
            return f"{reviewer.model} would read {items}."
        return f"{reviewer.model} reviewed {result.checked} of {items}, and finds fault with {result.disputed}{first}."
    models = counted(len({voter.model for voter in result.models}), "model")
    found = f"The answers of {models} dispute {result.disputed} of the {counted(result.checked, 'key')} that they cover"
    faults = [each.review.fault is not Fault.NONE for each in result.suspects if each.review]
    read = (
        f" {reviewer.model} reviewed {len(faults)}, and finds fault with {sum(faults)}." if reviewer and faults else ""
    )
    return f"{found} in {path}{first}.{read}"


def _next_step(result: SuspectsOutput) -> str:
    if not result.sheet:
        return "To review them, put the JSON on a page with `audit report`, or write a sheet with --out SHEET."
    words = result.correct_with or [result.dataset.path]
    return (
        f"Fill in the decision and the reason in {result.sheet}, then run "
        f"`audit correct {shlex.join([*words, '--decisions', result.sheet])} --out COPY`."
    )


def _to_review(result: SuspectsOutput) -> Blocks:
    desk, rows = Desk(result.dataset, result.correct_with), {row.id: row for row in result.rows}
    entries = [
        desk.attach(_entry(rank, each, ()), [_item(each, rows.get(each.id))])
        for rank, each in enumerate(result.suspects, 1)
    ]
    yield desk.decisions()
    if result.suspects and result.models:
        yield from (Heading("Most doubtful first"), Glossary(_TERMS))
    yield Entries(entries)


def _item(suspect: Suspect, row: NamedRow | None) -> Item:
    """The output of an earlier release has no rows."""
    guessed = CHOICE if suspect.choices else BOOLEAN if isinstance(suspect.answer, bool) else TEXT
    answer_type, accepted = (row and row.answer_type) or guessed.name, suspect.accepted or [suspect.answer]
    several_arms = len({vote.arm for vote in suspect.answers}) > 1
    replies = [
        SourceLine(
            f"{vote.model}{f' on {vote.arm}' if several_arms else ''}: {show_answer(vote.answer)}",
            vote.reply or "(the log keeps no reply)",
        )
        for vote in suspect.answers
    ]
    voters = grouped(dict.fromkeys((show_answer(vote.answer), vote.model) for vote in suspect.answers))
    body: list[Block] = [Fields({"solution": suspect.solution, **_opinion(suspect)})]
    if replies:
        body.append(Folded(f"Each model's answer and reply ({len(replies)})", [Source(replies)]))
    return Item(
        suspect.id,
        answer_type,
        " or ".join(map(show_answer, accepted)),
        options(answer_type, suspect.choices, accepted, row.labels if row else (), voters),
        passage=suspect.context or "",
        question=suspect.question,
        body=body,
        record=list(record_cells(row)) if row else [],
    )


def _in_brief(suspect: Suspect) -> Blocks:
    key = " or ".join(_spelt(suspect, each) for each in suspect.accepted or [suspect.answer])
    proposed = None if suspect.proposed is None else _spelt(suspect, suspect.proposed)
    return [
        Paragraph(" ".join(suspect.question.split())),
        Fields({"key": key, "proposed": proposed, **_opinion(suspect)}),
    ]


def _entry(rank: int, suspect: Suspect, body: Blocks) -> Entry:
    votes = ", ".join(f"{answer:.30}: {count}" for answer, count in suspect.votes.items())
    looks = _LOOKS[suspect.looks_like] if suspect.looks_like else ""
    # With no votes the reviewer chose it, and being hard was no reason.
    text = (
        looks.removesuffix(", or hard")
        if suspect.score is None
        else f"score {suspect.score:.2f}  votes {votes}  {looks}".rstrip()
    )
    status = f"{suspect.looks_like.replace('-', ' ')}?" if suspect.looks_like else "suspect"
    facets: dict[str, list[str | None]] = {
        "category": [suspect.kind],
        "reviewer": [suspect.review.fault if suspect.review else None],
    }
    return Entry(status, "warn", f"{rank}. {suspect.id}", text, body, facets=facets, form=NAME_ONLY)


def _opinion(suspect: Suspect) -> dict[str, str]:
    review = suspect.review
    if review is None:
        return {"reviewer": _NO_OPINION[suspect.review_status]} if suspect.review_status in _NO_OPINION else {}
    fault = "no fault" if review.fault is Fault.NONE else review.fault
    answer = f"; its answer is {review.proposed}" if review.proposed else ""
    return {"reviewer": f"{fault}{answer}", "quote": review.quote, "reason": review.reason}


def _spelt(suspect: Suspect, answer: bool | str) -> str:
    """A choice's letter with its text."""
    if isinstance(answer, str) and answer.isalpha() and 0 <= position_of(answer[:2]) < len(suspect.choices):
        return f"{answer}. {suspect.choices[position_of(answer[:2])]}"
    return show_answer(answer)


def _misgrading(found: Misgraded) -> str:
    given = f"{found.given!r} for" if found.given else "gave"
    return f"{found.id}, {found.model}: {given} {show_answer(found.answer)} ({_REASONS[found.reason]})"
