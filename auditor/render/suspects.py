"""Text for `audit suspects`, and the sentences that its page shares."""

from auditor.answers.base import show_answer
from auditor.answers.choice import position_of
from auditor.core.errors import counted
from auditor.render.escape import one_line
from auditor.render.rescore import WIDTH, paragraph
from auditor.render.terminal import Terminal
from auditor.results.suspects import Misgraded, Misgrading, Suspect, SuspectsOutput

CAUTION = "These are suspicions: models share mistakes, so read each one. No label was changed."
MISGRADED = "Right, but marked wrong for their form"

_MOST_MISGRADED = 20
_MOST_CATEGORIES = 5
_REASONS = {
    Misgrading.MARKED_WRONG: "marked wrong",
    Misgrading.MISREAD: "another answer, or none, was extracted",
    Misgrading.SPELLING: "an exact match would fail",
}


def render_suspects(result: SuspectsOutput, out: Terminal) -> None:
    paragraph(out, headline(result))
    for notice in result.notices:
        paragraph(out, notice, "! ", "bold red")
    for rank, each in enumerate(result.suspects, 1):
        out.line()
        out.line((f"{rank}. {each.id}", "bold"), f"  score {each.score:.2f}  votes {votes(each)}")
        out.line(f"   {_short(each.question, 3)}")
        out.line("   key       ", (_short(spelt(each, each.answer), 13), "red"))
        out.line("   proposed  ", (_short(spelt(each, each.proposed), 13), "green"))
    if result.misgraded:
        out.heading(f"{MISGRADED}: {result.misgraded_count}")
        for found in result.misgraded[:_MOST_MISGRADED]:
            paragraph(out, f"{found.id}, {found.model}: {misgrading(found)}", "- ")
        if result.misgraded_count > _MOST_MISGRADED:
            out.line(f"  and {result.misgraded_count - _MOST_MISGRADED} more; see --format json")
    if len(result.categories) > 1 and result.suspects:
        out.heading("Categories with the most doubtful keys")
        for category in result.categories[:_MOST_CATEGORIES]:
            out.line(f"  {category.kind}: {category.disputed} outvoted")
    if result.suspects:
        out.line()
        paragraph(out, CAUTION)
        paragraph(out, next_step(result))


def headline(result: SuspectsOutput) -> str:
    models = counted(len({voter.model for voter in result.models}), "model")
    found = f"The answers of {models} dispute {result.disputed} of the {counted(result.checked, 'key')} that they cover"
    first = f"; the first {len(result.suspects)} follow" if len(result.suspects) < result.disputed else ""
    return f"{found} in {result.dataset.path}{first}."


def next_step(result: SuspectsOutput) -> str:
    if not result.sheet:
        return "To review them, write a sheet with --out SHEET."
    return (
        f"Fill in the decision and the reason in {result.sheet}, then run "
        f"`audit correct {result.dataset.path} --decisions {result.sheet} --out COPY`."
    )


def votes(suspect: Suspect) -> str:
    return ", ".join(f"{answer:.30}: {count}" for answer, count in suspect.votes.items())


def spelt(suspect: Suspect, answer: bool | str) -> str:
    """A choice's letter with its text."""
    if isinstance(answer, str) and answer.isalpha() and 0 <= position_of(answer[:2]) < len(suspect.choices):
        return f"{answer}. {suspect.choices[position_of(answer[:2])].strip()}"
    return show_answer(answer)


def misgrading(found: Misgraded) -> str:
    given = f"{' '.join(found.given.split())!r} for" if found.given else "gave"
    return f"{given} {show_answer(found.answer)} ({_REASONS[found.reason]})"


def _short(text: str, indent: int) -> str:
    words, room = one_line(" ".join(text.split())), WIDTH - indent
    return words if len(words) <= room else f"{words[: room - 1]}…"
