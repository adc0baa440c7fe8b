"""The grid of facts by model and arm, whose cells open their transcripts."""

from collections import Counter
from collections.abc import Iterable, Sequence

from auditor.core import limits
from auditor.core.errors import counted
from auditor.render import transcripts as content
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Block, Dialogue, Grid, GridRow, Said, Section, Tone, Verbatim
from auditor.render.html.sections import section
from auditor.results.transcripts import ShowOutput, Standing, Transcript, Turn

TITLE = "Every answer"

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
_LONGEST_IN_A_CELL = 12
_LONGEST_IN_A_ROW = 300


@section.register
def shown(result: ShowOutput) -> Section:
    counts = Counter(each.standing for each in result.transcripts)
    tally = ", ".join(f"{counts[standing]} {standing}" for standing in Standing if counts[standing])
    headline = f"{len(result.transcripts)} of {counted(result.trials, 'trial')}{tally and ': '}{tally}."
    return Section("Transcripts", headline, blocks=grid(result), subject=result.path)


def grid(result: ShowOutput) -> list[Block]:
    by_id: dict[str, list[Transcript]] = {}
    for each in result.transcripts:
        by_id.setdefault(each.id, []).append(each)
    changed = set(result.changed)
    kept = _that_fit(by_id, changed)
    notes = list(result.notices)
    if len(kept) < len(by_id):
        notes.append(
            f"This grid holds {len(kept):,} of {len(by_id):,} rows, the changed and the most disputed first, since "
            f"a page keeps at most {limits.PAGE_TRIALS:,} trials and {limits.PAGE_TRANSCRIPT_BYTES // limits.MIB} MiB "
            "of their text. `audit show RUN ID` prints any other."
        )
    blocks: list[Block] = list(map(html.Paragraph, notes))
    if kept:
        order = kept if len(kept) < len(by_id) else sorted(by_id, key=lambda key: key not in changed)
        blocks.append(_grid({key: by_id[key] for key in order}, changed))
    return html.titled(TITLE, *blocks)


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
        *(text for each in prompts.values() for text in content.question_fields(each).values()),
        *(text for each in own for _, text in (*content.said(each), *content.answer_fields(each).items())),
    ]
    return sum(len(text.encode(errors="replace")) for text in texts)


def _grid(by_id: dict[str, list[Transcript]], changed: set[str]) -> Grid:
    columns: dict[str, dict[str, None]] = {}
    for own in by_id.values():
        for each in own:
            columns.setdefault(each.model, {})[each.arm] = None
    rows, dialogues, number = list[GridRow](), list[Dialogue](), 0
    for key, own in by_id.items():
        cells: dict[tuple[str, str], list[Said]] = {(model, arm): [] for model in columns for arm in columns[model]}
        by_prompt: dict[tuple[Turn, ...], Dialogue] = {}
        for each in own:
            if each.messages not in by_prompt:
                prompt = [Verbatim(turn.role, turn.content) for turn in each.messages]
                by_prompt[each.messages] = Dialogue(key, dict(content.question_fields(each)), prompt, [])
            said = _said(each, number := number + 1)
            by_prompt[each.messages].replies.append(said)
            cells[each.model, each.arm].append(said)
        dialogues += by_prompt.values()
        claim, label = _clipped(own[0].claim or "", _LONGEST_IN_A_ROW), content.answer_text(own[0].label)
        label = "" if own[0].grades else _clipped(label, 2 * _LONGEST_IN_A_CELL)
        rows.append(GridRow(key, claim, label, list(cells.values()), key in changed or _needs_a_look(own)))
    present = {each.standing for own in by_id.values() for each in own}
    legend = [look for standing, look in _LOOKS.items() if standing in present]
    return Grid({model: list(arms) for model, arms in columns.items()}, rows, dialogues, legend, content.NO_PROMPT)


def _said(transcript: Transcript, number: int) -> Said:
    sign, tone, _ = _LOOKS[transcript.standing]
    fields = content.answer_fields(transcript)
    answer = "" if transcript.answer is None else _clipped(fields["Answer"], _LONGEST_IN_A_CELL)
    parts = [Verbatim(*part) for part in content.said(transcript)]
    name = content.trial_name(transcript)
    return Said(number, name, f"{sign} {answer}".strip(), transcript.standing, tone, dict(fields), parts)


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
