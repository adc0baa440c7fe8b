"""`audit init`: a rule file and a subject map to start from, drawn from a dataset's columns and subjects."""

import difflib
import json
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.observations import Unknowable
from auditor.core.rows import Claim, Kind
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text, resolve_fields, suggest_fields
from auditor.datasets.formats.nested import origins
from auditor.datasets.plain_rows import load_rows
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table, fold
from auditor.engine.view import View
from auditor.files.atomic import refuse_to_overwrite, write_together
from auditor.languages.suffixes import analyser_of, is_code
from auditor.results.rules import InitOutput
from auditor.rules.loader import DEFAULT_PACK, load_rules
from auditor.rules.plan import Plan
from auditor.rules.planner import Planner
from auditor.rules.plugins import packs
from auditor.subjects.patterns import DEFAULT_SUBJECT
from auditor.workflows.opening import looks_like_facts, open_source
from auditor.workflows.subject import SubjectOptions, Workspace

RULE_FILE, SUBJECT_MAP = "audit-rules.yaml", "subjects.yaml"

_MOST_HINTS = 200


def write_starter(source: Path, subject: SubjectOptions, reading: ReadOptions, folder: Path) -> InitOutput:
    targets = {name: folder / name for name in (RULE_FILE, SUBJECT_MAP)}
    for target in targets.values():
        refuse_to_overwrite(target, [source])
    table = read_table(source, reading)
    # Beside a repository, a table of no known layout is taken for facts whose columns want mapping.
    is_unmapped = subject.repo is not None and open_source(table, reading).kind is Kind.FACTS
    if not (is_unmapped or looks_like_facts(table, reading) or reading.label_words):
        return _write_for_rows(table, reading, targets[RULE_FILE])
    named = resolve_fields(table, reading.fields)
    guessed = {column: field for column, field in suggest_fields(table).items() if field not in named.values()}
    fields = {column: field for column, field in guessed.items() if named[column] == column} | dict(reading.fields)
    with Workspace(table, subject, replace(reading, fields=fields)) as workspace:
        pack, plans = _best_pack(workspace.opened.dataset)
        view = workspace.repositories.engine.observer(workspace.repositories.repo).view(
            workspace.repositories.default_place.commit
        )
        commit = workspace.repositories.default_place.commit if subject.rev else None
        files = [member.entry.path for member in view.scope(".").members]
        names = _names_to_map(workspace.opened.dataset, plans, view, files)
    matches = {name: _same_stem(name, files) for name in names}
    unselected = [fact.claim for fact in workspace.opened.dataset.rows if plans[fact.position].rule is None]
    rule_lines = _rule_file(source, pack, fields, reading.records, commit, unselected)
    texts = {RULE_FILE: rule_lines, SUBJECT_MAP: _subject_map(matches, files)}
    write_together({targets[name]: "".join(f"{line}\n" for line in lines).encode() for name, lines in texts.items()})
    return InitOutput(
        dataset=workspace.opened.dataset.identify(),
        repo=str(workspace.repositories.repo),
        rule_file=str(targets[RULE_FILE]),
        subject_map=str(targets[SUBJECT_MAP]),
        pack=pack,
        fields=fields,
        unselected=[claim.id for claim in unselected],
        subjects={name: found if len(found) == 1 else [] for name, found in matches.items()},
    )


def _write_for_rows(table: Table, reading: ReadOptions, target: Path) -> InitOutput:
    """A rule that works as it stands, on the rows as `validate` reads them or else on plain ones."""
    try:
        opened = open_source(table, reading)
        dataset, known = opened.dataset, [file.name for file in opened.rules.files]
    except AuditError:
        dataset, known = load_rows(table, reading), []
    rows = [origin.own for origin in origins(dataset.table)]
    column = max(rows[0], key=lambda name: sum(cell_text(row.get(name)) is not None for row in rows), default="id")
    name, mention = _quoted(column), column.replace("{", "{{").replace("}", "}}")
    condition = f'{name} in row && !(row[{name}] in [null, ""])'.replace("'", "''")
    lines = [f"# Rules for {_quoted(table.name)}. `audit show` prints its rows as they are read.", "version: 2"]
    if reading.fields or reading.records:
        lines += ["dataset:", f"  fields: {_quoted(dict(reading.fields))}", f"  records: {_quoted(reading.records)}"]
    if known:
        lines += [f"# Its layout is recognised, and these packs are added to your rules: {', '.join(known)}."]
    else:
        lines += [
            f"# Its columns are {_quoted(table.columns[:_MOST_HINTS])}.",
            "# With no question or answer, these are plain rows, and only the rules below check them.",
            "layout:",
            "  # rows: row.questions  # where each record holds several",
            "  fields: {}  # such as {id: row.key, question: row.prompt, answer: row.gold.text}",
        ]
    lines += [
        "rules:",
        "  is-filled:  # An example to replace. `audit rules test` runs its cases.",
        f"    assert: '{condition}'",
        f"    message: {_quoted(f'{mention} is empty')}",
        "    tests:",
        f"      - {{row: {{{name}: something}}, expect: pass}}",
        f"      - {{row: {{{name}: null}}, expect: fail}}",
    ]
    write_together({target: "".join(f"{line}\n" for line in lines).encode()})
    return InitOutput(
        dataset=dataset.identify(),
        repo=None,
        rule_file=str(target),
        subject_map=None,
        pack=next(iter(known), None),
        fields=dict(reading.fields),
        unselected=[],
        subjects={},
    )


def _best_pack(dataset: Dataset) -> tuple[str, list[Plan]]:
    """The pack that selects the most facts, and the default among equals."""
    plans = {}
    for name in sorted(packs(), key=lambda name: name != DEFAULT_PACK):
        if (rules := load_rules([name])).derives_labels:
            planner = Planner(rules)
            plans[name] = [planner.plan(fact.claim) for fact in dataset.rows]
    best = max(plans, key=lambda name: sum(plan.rule is not None for plan in plans[name]))
    return best, plans[best]


def _names_to_map(dataset: Dataset, plans: Sequence[Plan], view: View, files: Sequence[str]) -> list[str]:
    """The subjects that are no path in the repository. A missing `a/b.py` is a fact about it, not a name."""
    leaves = (leaf for plan in plans for leaf in plan.check.leaves() if not leaf.is_about_a_path)
    stated = {fact.claim.subject for fact in dataset.rows if fact.claim.subject and plans[fact.position].rule is None}
    names = []
    for subject in stated | {leaf.subject for leaf in leaves}:
        try:
            found = subject is not None and bool(view.scope(subject).members)
        except Unknowable:
            found = False
        is_path = subject is not None and "/" in subject.replace("\\", "/") and is_code(subject.partition("::")[0])
        if not found and (not is_path or _same_stem(subject or "", files)):
            names.append(subject or DEFAULT_SUBJECT)
    return sorted(names)


def _same_stem(name: str, files: Sequence[str]) -> list[str]:
    """Files and folders whose path ends in the name, read as `graph`, `graph.py` or `core.graph`."""
    stem = posixpath.splitext(name)[0] if analyser_of(name) else name
    tail = "/" + fold(stem).replace(".", "/")
    found = {path for path in files if is_code(path) and f"/{posixpath.splitext(path)[0].lower()}".endswith(tail)}
    return sorted(found | {folder for folder in map(posixpath.dirname, files) if f"/{folder.lower()}".endswith(tail)})


def _subject_map(matches: Mapping[str, Sequence[str]], files: Sequence[str]) -> Iterator[str]:
    yield "# Each subject's files: paths, folders, globs or file::Symbol. An empty list leaves its facts unverifiable."
    by_stem = defaultdict(list)
    for path in filter(is_code, files):
        by_stem[posixpath.splitext(posixpath.basename(path))[0]].append(path)
    for position, (name, found) in enumerate(matches.items()):
        if name == DEFAULT_SUBJECT:
            yield f"{name}: []  # for facts that name no subject; [.] is the whole repository"
        elif len(found) == 1:
            yield f"{_quoted(name)}: {_quoted(found)}  # matched by name alone: check it"
        else:
            stems = difflib.get_close_matches(fold(name), by_stem) if position < _MOST_HINTS and not found else []
            hints = [*found, *(path for stem in stems for path in by_stem[stem])][:3]
            yield f"{_quoted(name)}: []" + (f"  # perhaps {_quoted(hints)}" if hints else "")


def _rule_file(
    source: Path,
    pack: str,
    fields: Mapping[str, str],
    records: str | None,
    commit: str | None,
    unselected: Sequence[Claim],
) -> Iterator[str]:
    yield f"# Rules for {_quoted(source.name)}. `audit rules list {RULE_FILE}` shows them with those they extend."
    yield from ("version: 2", f"extends: [{pack}]", f"subjects: {SUBJECT_MAP}")
    yield from [f"commit: {_quoted(commit)}"] if commit else []
    if fields or records:
        yield "dataset:"
        yield from [f"  records: {_quoted(records)}"] if records else []
        yield from ["  fields:  # column: field"] if fields else []
        yield from (f"    {_quoted(column)}: {field}" for column, field in fields.items())
    if unselected:
        example = unselected[0]
        yield from (
            "",
            f"# No rule selects {len(unselected)} of the facts, so they are unverifiable. One of them reads:",
        )
        yield f"#   {_quoted(example.text)}"
        yield "# Say what such a claim means by editing this rule, then check it with `audit rules test`."
        yield from (f"# {line}" for line in _example_rule(example))


def _example_rule(example: Claim) -> list[str]:
    if example.value and example.subject:
        select, truth = "{value: {present: true}}", "{uses: {name: $value, in: $subject}}"
        fact = "{subject: a.py, value: re}"
    else:
        select = r"{claim: {matches: '^(?P<file>\S+) relies on (?P<name>\w+)\.?$'}}"
        truth, fact = "{uses: {name: $name, in: $file}}", "{claim: a.py relies on re.}"
    return [
        "rules:",
        "  my-claims:",
        f"    select: {select}",
        f"    truth: {truth}",
        "    tests:",
        "      really-used:",
        """        files: {a.py: "import re\\nre.compile('a')"}""",
        f"        fact: {fact}",
        '        expect: "true"',
    ]


def _quoted(value: object) -> str:
    """JSON is YAML, and stays on one line."""
    return "".join(
        sign if sign.isprintable() else f"\\U{ord(sign):08x}" for sign in json.dumps(value, ensure_ascii=False)
    )
