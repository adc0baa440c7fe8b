"""`audit show`, and the grid of items by model and arm whose cells open their transcripts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from auditor.answers.choice import letter
from auditor.core import limits
from auditor.core.errors import counted
from auditor.reporting.blocks import (
    Block,
    Blocks,
    Detail,
    Fields,
    Grid,
    GridRow,
    Heading,
    Headline,
    Notice,
    Panel,
    Paragraph,
    Report,
    Tone,
    Trial,
    Verbatim,
    grouped,
)
from auditor.reporting.build import builder
from auditor.results.calls import TrialStatus
from auditor.results.transcripts import ShowOutput, Standing, Transcript, Turn

# A sign as well as a colour, since not everybody can tell the colours apart.
_LOOKS: dict[Standing, tuple[str, Tone, str]] = {
    Standing.RIGHT: ("✓", "good", "right"),
    Standing.WRONG: ("✗", "bad", "wrong"),
    Standing.UNKNOWN: ("?", "warn", "the model could not tell"),
    Standing.DISPUTED: ("±", "warn", "the graders disagree"),
    Standing.INVALID: ("!", "warn", "unreadable or cut off"),
    Standing.BLOCKED: ("⊘", "plain", "blocked by a content filter"),
    Standing.FAILED: ("∅", "plain", "the call failed"),
    Standing.UNSCORED: ("·", "plain", "not scored"),
}
_GRADES = {True: "passed", False: "failed", None: "no grade"}
_LONGEST_IN_A_CELL = 12
_LONGEST_IN_A_ROW = 300


@builder.register
def transcripts(result: ShowOutput) -> Report:
    counts = Counter(each.standing for each in result.transcripts)
    tally = ", ".join(f"{counts[standing]} {standing}" for standing in Standing if counts[standing])
    shown = f"{len(result.transcripts)} of {counted(result.trials, 'trial')} shown"
    blocks = [Detail(grid(result), _one_after_another(result)), Headline(f"{shown}{tally and ': '}{tally}.")]
    return Report("Transcripts", blocks, result.path)


def grid(result: ShowOutput) -> Blocks:
    by_id = grouped((each.id, each) for each in result.transcripts)
    changed = set(result.changed)
    kept = _that_fit(by_id, changed)
    yield Heading("Every answer") if by_id or result.notices else None
    yield from map(Paragraph, result.notices)
    if len(kept) < len(by_id):
        yield Paragraph(
            f"This grid holds {len(kept):,} of {len(by_id):,} rows, the changed and the most disputed first, since "
            f"a page keeps at most {limits.PAGE_TRIALS:,} trials and {limits.PAGE_TRANSCRIPT_BYTES // limits.MIB} MiB "
            "of their text. `audit show RUN ID` prints any other."
        )
    order = kept if len(kept) < len(by_id) else sorted(by_id, key=lambda key: key not in changed)
    yield _grid({key: by_id[key] for key in order}, changed) if kept else None


def _one_after_another(result: ShowOutput) -> Blocks:
    for each in result.transcripts:
        yield Heading(f"=== {each.id}, {_trial_name(each)}: {each.standing}")
        yield Fields(_question(each) | _answer(each))
        yield from (*_prompt(each), *_reply(each))
    yield from map(Notice, result.notices)


def _trial_name(transcript: Transcript) -> str:
    return f"{transcript.model} on {transcript.arm}{f', repeat {transcript.repeat}' if transcript.repeat else ''}"


def _answer_text(answer: bool | str | None) -> str:
    return answer if isinstance(answer, str) else "none" if answer is None else str(answer).lower()


def _question(transcript: Transcript) -> dict[str, str]:
    is_fact = not isinstance(transcript.label, str) and not transcript.choices and not transcript.grades
    label = "" if transcript.label is None else _answer_text(transcript.label)
    return {
        "Claim" if is_fact else "Question": transcript.claim or "",
        "Choices": "\n".join(f"{letter(at)}. {text}" for at, text in enumerate(transcript.choices)),
        "Expected" if transcript.grades else "Label": label,
        "Or": "\n".join(map(_answer_text, transcript.also_accepted)),
    }


def _answer(transcript: Transcript) -> dict[str, str]:
    unanswered = "unknown" if transcript.standing is Standing.UNKNOWN else ""
    return {
        "Answer": unanswered if transcript.answer is None else _answer_text(transcript.answer),
        "Status": "" if transcript.status is TrialStatus.OK else transcript.status,
        "Grades": "; ".join(f"{name}: {_GRADES[passed]}" for name, passed in transcript.grades.items()),
        "Error": transcript.error or "",
    }


def _prompt(transcript: Transcript) -> list[Block]:
    turns: list[Block] = [Verbatim(turn.role, turn.content) for turn in transcript.messages]
    return turns or [Paragraph("The log does not keep this prompt.", "muted")]


def _reply(transcript: Transcript) -> Iterator[Verbatim]:
    if transcript.reasoning:
        yield Verbatim("reasoning", transcript.reasoning)
    if transcript.reply is not None:
        yield Verbatim("reply", transcript.reply or "(empty)")
    if transcript.tool_calls:
        yield Verbatim("tool calls", "\n".join(transcript.tool_calls))


def _that_fit(by_id: dict[str, list[Transcript]], changed: set[str]) -> list[str]:
    """Whole rows only, so that an empty cell always means that nothing was asked."""
    kept, trials, size = list[str](), limits.PAGE_TRIALS, limits.PAGE_TRANSCRIPT_BYTES
    for key, own in sorted(
        by_id.items(), key=lambda row: (row[0] not in changed, -_disputed(row[1]), not _needs_a_look(row[1]))
    ):
        if len(own) <= trials and (needed := _size(own)) <= size:
            kept.append(key)
            trials, size = trials - len(own), size - needed
    return kept


def _disputed(own: Sequence[Transcript]) -> float:
    return sum(each.standing.is_wrong for each in own) / len(own)


def _needs_a_look(own: Iterable[Transcript]) -> bool:
    return any(each.standing.is_wrong or each.standing.is_invalid for each in own)


def _size(own: Sequence[Transcript]) -> int:
    prompts = {each.messages: each for each in own}
    texts = [
        *(turn.content for messages in prompts for turn in messages),
        *(text for each in prompts.values() for text in _question(each).values()),
        *(text for each in own for text in (*(part.text for part in _reply(each)), *_answer(each).values())),
    ]
    return sum(len(text.encode(errors="replace")) for text in texts)


def _grid(by_id: dict[str, list[Transcript]], changed: set[str]) -> Grid:
    columns = grouped(dict.fromkeys((each.model, each.arm) for own in by_id.values() for each in own))
    rows, panels, number = list[GridRow](), list[Panel](), 0
    for key, own in by_id.items():
        cells: dict[tuple[str, str], list[Trial]] = {(model, arm): [] for model in columns for arm in columns[model]}
        by_prompt: dict[tuple[Turn, ...], Panel] = {}
        for each in own:
            if each.messages not in by_prompt:
                by_prompt[each.messages] = Panel(key, Fields(_question(each)), _prompt(each), [])
            trial = _trial(each, number := number + 1)
            by_prompt[each.messages].trials.append(trial)
            cells[each.model, each.arm].append(trial)
        panels += by_prompt.values()
        claim = _clipped(own[0].claim or "", _LONGEST_IN_A_ROW)
        label = "" if own[0].grades else _clipped(_answer_text(own[0].label), 2 * _LONGEST_IN_A_CELL)
        rows.append(GridRow(key, claim, label, list(cells.values()), key in changed or _needs_a_look(own)))
    present = {each.standing for own in by_id.values() for each in own}
    legend = [look for standing, look in _LOOKS.items() if standing in present]
    return Grid(columns, rows, panels, legend)


def _trial(transcript: Transcript, number: int) -> Trial:
    sign, tone, _ = _LOOKS[transcript.standing]
    answer = "" if transcript.answer is None else _clipped(_answer_text(transcript.answer), _LONGEST_IN_A_CELL)
    blocks = [Fields(_answer(transcript)), *_reply(transcript)]
    return Trial(number, _trial_name(transcript), f"{sign} {answer}".strip(), transcript.standing, tone, blocks)


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
