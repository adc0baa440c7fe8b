"""The transcripts of a scenario run, each with its grades."""

from collections.abc import Iterator
from pathlib import Path

from auditor.datasets.fields import cell_text
from auditor.datasets.reader import read_table
from auditor.judging.grades import PASSED, grader_names
from auditor.judging.items import Item, read_items
from auditor.judging.responses import counted_trials
from auditor.results.calls import TrialStatus
from auditor.results.transcripts import Standing, Transcript
from auditor.runs.exchanges import exchange_of, stored_prompts
from auditor.runs.folder import MANIFEST, JournalLine, RunFolder, is_asked_again
from auditor.runs.importers.log import expecting_layout


def scenario_transcripts(run: RunFolder, grades_file: Path) -> Iterator[Transcript]:
    with expecting_layout(run.path / MANIFEST):
        scenarios = {scenario["id"]: scenario for scenario in run.manifest["scenarios"]}
        places = {key: place for place, key in enumerate(scenarios)}
        cells = {(cell["model"], cell["arm"]): place for place, cell in enumerate(run.manifest["cells"])}
        rows = sorted(
            counted_trials(run), key=lambda row: (places[row["id"]], cells.get((row["model"], row["arm"]), 0))
        )
    prompts, graded = stored_prompts(run.path), _graded(grades_file)
    for row in rows:
        scenario, said, repeat = scenarios[row["id"]], exchange_of(row, prompts), row.get("repeat", 0)
        grades = _grades(graded.get(f"{row['id']}/{row['model']}/{row['arm']}/{repeat}"), said.reply)
        asked = [turn.content for turn in said.prompt if turn.role == "user"]
        yield Transcript(
            id=row["id"],
            model=row["model"],
            arm=row["arm"],
            repeat=repeat,
            claim=cell_text(scenario.get("prompt")) or next(reversed(asked), None),
            label=cell_text(scenario.get("expected_behavior")),
            status=TrialStatus(row["status"]),
            answer=None,
            standing=_standing(row, set(grades.values()) - {None}),
            grades=grades,
            messages=said.prompt,
            reply=said.reply,
            reasoning=said.reasoning,
            tool_calls=said.tool_calls,
            error=said.error,
        )


def _graded(path: Path) -> dict[str | None, Item]:
    return {item.text("response_id"): item for item in read_items(read_table(path), {})} if path.is_file() else {}


def _grades(item: Item | None, reply: str | None) -> dict[str, bool | None]:
    """A run that was killed before its grading leaves the grades of earlier replies behind."""
    if item is None or cell_text(item.record.get("response")) != cell_text(reply):
        return {}
    return {name: item.flag(f"{name}_{PASSED}") for name in grader_names(item.table.columns)}


def _standing(row: JournalLine, passed: set[bool | None]) -> Standing:
    if is_asked_again(row):
        return Standing.FAILED if row["status"] == TrialStatus.FAILED else Standing.INVALID
    if False in passed:
        return Standing.DISPUTED if True in passed else Standing.WRONG
    if row["status"] == TrialStatus.BLOCKED:
        return Standing.BLOCKED
    return Standing.RIGHT if passed else Standing.UNSCORED
