"""Text for `audit show`."""

from collections.abc import Iterator
from string import ascii_uppercase

from auditor.core.errors import counted
from auditor.render.terminal import Terminal
from auditor.results.calls import TrialStatus
from auditor.results.transcripts import ShowOutput, Standing, Transcript

NO_PROMPT = "The log does not keep this prompt."
_GRADES = {True: "passed", False: "failed", None: "no grade"}


def render_transcripts(result: ShowOutput, out: Terminal) -> None:
    for each in result.transcripts:
        standing = each.standing
        colour = "green" if standing is Standing.RIGHT else "red" if standing.is_wrong else "yellow"
        out.line((f"=== {each.id}, {trial_name(each)}: ", "bold"), (standing, f"bold {colour}"))
        for name, value in (question_fields(each) | answer_fields(each)).items():
            for number, line in enumerate(value.splitlines()):
                out.line(f"{'' if number else name:<10}{line}")
        if not each.messages:
            out.line((NO_PROMPT, "dim"))
        for title, text in (*((turn.role, turn.content) for turn in each.messages), *said(each)):
            render_turn(title, text, out)
        out.line()
    for notice in result.notices:
        out.line(("! ", "bold red"), notice)
    out.line(f"{len(result.transcripts)} of {counted(result.trials, 'trial')} shown.")


def render_turn(title: str, text: str, out: Terminal) -> None:
    out.line((f"[{title}]", "cyan"))
    for line in text.replace("\r\n", "\n").split("\n"):
        out.line(line.expandtabs(4))


def trial_name(transcript: Transcript) -> str:
    return f"{transcript.model} on {transcript.arm}{f', repeat {transcript.repeat}' if transcript.repeat else ''}"


def answer_text(answer: bool | str | None) -> str:
    return answer if isinstance(answer, str) else "none" if answer is None else str(answer).lower()


def question_fields(transcript: Transcript) -> dict[str, str]:
    choices = (f"{letter}. {text}" for letter, text in zip(ascii_uppercase, transcript.choices, strict=False))
    is_fact = not isinstance(transcript.label, str) and not transcript.choices and not transcript.grades
    fields = {
        "Claim" if is_fact else "Question": transcript.claim or "",
        "Choices": "\n".join(choices),
        "Expected" if transcript.grades else "Label": "" if transcript.label is None else answer_text(transcript.label),
        "Or": "\n".join(map(answer_text, transcript.also_accepted)),
    }
    return {name: value for name, value in fields.items() if value}


def answer_fields(transcript: Transcript) -> dict[str, str]:
    fields = {
        "Answer": "unknown" if transcript.standing is Standing.UNKNOWN else "",
        "Status": "" if transcript.status is TrialStatus.OK else transcript.status,
        "Grades": "; ".join(f"{name}: {_GRADES[passed]}" for name, passed in transcript.grades.items()),
        "Error": transcript.error or "",
    }
    if transcript.answer is not None:
        fields["Answer"] = answer_text(transcript.answer)
    return {name: value for name, value in fields.items() if value}


def said(transcript: Transcript) -> Iterator[tuple[str, str]]:
    """Each part of what came back, under its title."""
    if transcript.reasoning:
        yield "reasoning", transcript.reasoning
    if transcript.reply is not None:
        yield "reply", transcript.reply or "(empty)"
    if transcript.tool_calls:
        yield "tool calls", "\n".join(transcript.tool_calls)
