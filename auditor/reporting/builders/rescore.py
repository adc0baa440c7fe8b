"""`audit rescore`, whose blocks are also the heart of a run's."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.reporting.blocks import (
    Block,
    Blocks,
    Bullets,
    Conclusions,
    Detail,
    Folded,
    Heading,
    Headline,
    Notice,
    Paragraph,
    Report,
    Shortened,
    Table,
    Tone,
    grouped,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.builders import score_tables as tables
from auditor.reporting.builders.common import dataset_identity
from auditor.reporting.builders.score_plots import glossary, plots
from auditor.reporting.figures import rate_text
from auditor.results.rescore import JoinMethod, Key, Relabelled, RescoreOutput, Unit

_SENTENCES_IN_TEXT = 20
# Text shows a table of up to so many rows whole, and of a longer one only the start.
_ROWS_IN_TEXT, _ROWS_OF_A_START = 200, 10
_HINT = "`audit rescore --details` lists them"
_MOST_NOISE_LISTED = 3
_EARLIER = (
    "An earlier release made these scores. Its accuracy leaves unread replies out, its repeats are voted, and its "
    "tests take items on one passage as independent. Run `audit rescore` again."
)
_JOINS = {
    JoinMethod.CLAIM: "claims compared",
    JoinMethod.PROMPT: "claims found in its prompts",
    JoinMethod.QUESTION: "questions and choices compared",
    JoinMethod.TASK: "joined by instance id",
    JoinMethod.FINGERPRINT: "dataset fingerprint compared",
    JoinMethod.LINEAGE: "run on an ancestor of the dataset",
    JoinMethod.BASELINE: "run on the baseline",
    JoinMethod.ID: "joined by id alone",
}


@builder.register
def rescoring(result: RescoreOutput) -> Report:
    identity = dataset_identity(result.dataset) | dataset_identity(result.baseline, "Baseline")
    return Report("Rescoring", _blocks(result), abridge([log.path for log in result.logs], 1), identity)


def notices(result: RescoreOutput) -> list[Notice]:
    return [Notice(text, wrap=True) for text in [*result.notices, *[_EARLIER] * (result.method.vote is None)]]


def in_short(result: RescoreOutput) -> Blocks:
    """The text that ends a run."""
    yield from (tables.score_table(result), _harness(result), _folded(result, tables.repeat_table(result)))
    yield from (_unread_samples(result), *_conclusions(result))


def changes(result: RescoreOutput) -> Blocks:
    """Changes of rank that mean nothing come last, and if they are many, in one sentence."""
    firm, noise = ([each.message for each in result.overturned if each.within_noise is own] for own in (False, True))
    yield from (Heading("What changed"), Paragraph(_label_summary(result), wrap=True))
    if _rank_noise(result):
        summed = f"{len(noise)} pairs changed places, with no significant gap before or after. `--details` lists them."
        yield _first_of(Conclusions(firm))
        yield Detail([Folded("Changes of rank within noise", [Bullets(noise)])], [Bullets([summed])], on_request=True)
    else:
        yield _first_of(Conclusions([*firm, *noise]))


def recounts(result: RescoreOutput) -> Block:
    return _first_of(Conclusions([each.message for each in result.recounts], "Errors recounted"))


def _blocks(result: RescoreOutput) -> Blocks:
    scores, ranking = tables.score_table(result), tables.ranking_table(result)
    yield from notices(result)
    tone: Tone = "warn" if result.overturned or result.notices else "plain"
    yield Detail([Headline(_unread(result) + _headline(result), tone)])
    yield Paragraph(_summary(result), wrap=True)
    # After a correction, the ranking before and after is what a reader came for.
    yield replace(ranking, title="Ranking, before and after") if ranking and result.relabelled else None
    yield from (Detail(plots(result)), scores)
    yield Detail([glossary(result, scores.headers, but=("accuracy", "constant"))]) if scores else None
    yield None if result.relabelled else _folded(result, ranking)
    yield from (_harness(result), *changes(result), *_conclusions(result), recounts(result))
    yield from (_folded(result, each) for each in (tables.rate_table(result), tables.repeat_table(result)))
    whole, brief = (_folded(result, tables.breakdown_table(result, each), explained=False) for each in (True, False))
    yield Detail([whole], [brief], on_request=True)
    yield from (_folded(result, tables.comparison_table(result)), _unread_samples(result))
    keys = ([fact.id, _key_change(fact)] for fact in result.relabelled)
    yield Detail([Folded("Labels that differ", [table(["id", "label"], keys, 2)])])
    yield Folded("Logs", [_first_of(Bullets(list(_coverage(result))))])


def _folded(result: RescoreOutput, shown: Table | None, explained: bool = True) -> Block | None:
    if not shown:
        return None
    terms = Detail([glossary(result, shown.headers, but=["accuracy"])]) if explained else None
    most = _ROWS_IN_TEXT if shown.size <= _ROWS_IN_TEXT else _ROWS_OF_A_START
    return Folded(shown.title, [Shortened(replace(shown, title=""), most, _HINT), terms])


def _first_of(whole: Bullets) -> Block:
    return Shortened(whole, _SENTENCES_IN_TEXT, _HINT)


def _conclusions(result: RescoreOutput) -> Blocks:
    """Text shows some of each type, so that a long run of one cannot hide another."""
    for number, own in enumerate(grouped((each.type, each.message) for each in result.conclusions).values()):
        yield _first_of(Conclusions(own, "" if number else "Conclusions"))


def _harness(result: RescoreOutput) -> Block:
    """Disagreements first."""
    scores = [cell.harness for cell in tables.in_rank_order(result.cells) if cell.harness]
    scores.sort(key=lambda score: not score.disagreements)
    return _first_of(Bullets([score.message for score in scores], "Beside the harness's own score"))


def _unread_samples(result: RescoreOutput) -> Block:
    samples = [
        f"{cell.name}, {each.id}: {' '.join(each.reply.split()) or '(empty)'}"
        for cell in result.cells
        for each in cell.unread
    ]
    return Folded("Samples of replies with no readable answer", [_first_of(Bullets(samples))])


def _unread(result: RescoreOutput) -> str:
    names = list(dict.fromkeys(cell.model for cell in result.cells if cell.many_unread))
    what, state = ("tasks", "were not evaluated") if result.unit is Unit.TASK else ("replies", "are unread")
    return f"Over a fifth of the {what} of {abridge(names, 3)} {state}. " if names else ""


def _headline(result: RescoreOutput) -> str:
    cells = result.cells
    if result.relabelled:
        noise = _rank_noise(result)
        changes = len(result.overturned) - noise
        effect = f"{counted(changes, 'change')} to the conclusions" if changes else "no conclusion changes"
        left_out = len({fact.id for fact in result.relabelled if fact.left_out})
        corrected = len({fact.id for fact in result.relabelled if not fact.left_out})
        done = [f"{counted(corrected, 'label')} corrected"] * bool(corrected)
        done += [f"{left_out} left out"] * bool(left_out)
        return f"With {' and '.join(done)}: {effect}{f', and {noise} changes of rank within noise' if noise else ''}."
    scored = [cell for cell in cells if cell.accuracy.n]
    rates = [cell.accuracy for cell in [cell for cell in scored if not cell.baseline] or scored]
    if not rates:
        return f"No {result.unit} was answered, so there is no score."
    rates.sort(key=lambda rate: rate.k / rate.n)
    low, high = rate_text(rates[0]), rate_text(rates[-1])
    models, arms = counted(len({c.model for c in cells}), "model"), counted(len({c.arm for c in cells}), "arm")
    return f"{models} on {arms}: accuracy {low if low == high else f'from {low} to {high}'}."


def _rank_noise(result: RescoreOutput) -> int:
    """How many changes are summed up and not listed."""
    count = sum(change.within_noise for change in result.overturned)
    return count if count > _MOST_NOISE_LISTED else 0


def _summary(result: RescoreOutput) -> str:
    dataset, trials = result.dataset, sum(log.trials for log in result.logs)
    return (
        f"{counted(trials, 'trial')} from {counted(len(result.logs), 'log')}, scored against {dataset.path} "
        f"({counted(dataset.count, result.unit)}, {dataset.fingerprint})."
    )


def _label_summary(result: RescoreOutput) -> str:
    if result.old_labels is None:
        return "The logs store no labels; pass --baseline to see what a correction changed."
    source = result.baseline.path if result.baseline else "those stored in the logs"
    if not result.relabelled:
        return f"No label that these runs used differs from {source}."
    if result.unit is Unit.FACT:
        flips = grouped((_key_change(fact), fact.id) for fact in result.relabelled)
        listed = "; ".join(f"{abridge(ids)} ({flip})" for flip, ids in flips.items())
    else:
        fates = grouped(("left out" if fact.left_out else "given another key", fact.id) for fact in result.relabelled)
        listed = "; ".join(f"{counted(len(ids), result.unit)} {to} ({abridge(ids, 5)})" for to, ids in fates.items())
    return f"Labels that differ from {source}: {listed}.{'' if result.overturned else ' No conclusion changed.'}"


def _key_change(fact: Relabelled) -> str:
    return f"{_shown(fact.before)} -> {'removed' if fact.removed else _shown(fact.after)}"


def _coverage(result: RescoreOutput) -> Iterator[str]:
    """How each log was joined, and the ids that did not pair off."""
    for log in result.logs:
        checked = "mismatch overridden" if log.mismatched else _JOINS[log.join]
        yield f"{log.path}: {log.format}, {counted(log.trials, 'trial')}, {checked}"
    yield from _id_gaps(result)


def _id_gaps(result: RescoreOutput) -> Iterator[str]:
    """Cells with the same gap share a sentence."""
    cells: dict[str, list[str]] = {}
    for cell in result.cells:
        for kind, listed in (("missing", cell.missing), ("extra", cell.extra), ("repeated", cell.repeated)):
            if count := listed.count:
                ids = ", ".join(listed.ids[:10]) + (f" and {count - 10} more" if count > 10 else "")
                cells.setdefault(f"{counted(count, f'{kind} id')} ({ids})", []).append(cell.name)
    return (f"{abridge(names, 3)}: {gap}" for gap, names in cells.items())


def _shown(key: Key) -> str:
    return key if isinstance(key, str) else BOOLEAN.show(key)
