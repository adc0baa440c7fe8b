"""Fields that list the ids of tests."""

from collections.abc import Iterator, Sequence

from auditor.checks.patches import Patcher
from auditor.core.errors import abridge, counted
from auditor.core.findings import Finding, fault
from auditor.core.observations import Outcome, Unknowable
from auditor.datasets.cells import cell_list
from auditor.datasets.fields import cell_text
from auditor.grounding.finding_tests import TestSearch
from auditor.grounding.patches import Rejected
from auditor.grounding.runner_ids import TestId, read_test_ids
from auditor.grounding.tree import Tree, Vocabulary
from auditor.rules.selectors import field_of
from auditor.rules.variables import Current


def well_formed_tests(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """Each field is a list of ids that a test runner could have printed."""
    for field, ids in _listed(current, fields).items():
        if ids is None:
            yield fault(f"{field} is not a list of test ids", field=field, advice="write it as a JSON list of texts")
        elif faulty := [each for each in ids if each.fault]:
            shown = abridge([f"'{each.text}' {each.fault}" for each in faulty], 2)
            message = f"{field} has {counted(len(faulty), 'malformed id')}: {shown}"
            yield fault(message, field=field, tests=[each.text for each in faulty])


def tests_exist(
    fields: Sequence[str], after: Sequence[str] = (), *, current: Current, patcher: Patcher
) -> Iterator[Finding]:
    """Each id names a test that the row's commit has, once the patches in the fields `after` are applied."""
    listed = _listed(current, fields)
    try:
        patched = patcher.patched(current.row, after)
    except Rejected:
        raise Unknowable("patch-rejected", f"{' or '.join(after)} does not apply") from None
    search = TestSearch(Tree(patched.project, Vocabulary(())), patched.paths)
    doubts = []
    for field, ids in listed.items():
        # An id that is cut inside its parameters still names its function.
        seen = {each.text: search.find(each) for each in ids or () if each.names or not each.fault}
        doubts += [f"'{text}': {each.detail}" for text, each in seen.items() if each.outcome is Outcome.UNVERIFIABLE]
        doubts += [f"{field} is not a list of test ids"] if ids is None else []
        if absent := {text: each for text, each in seen.items() if each.outcome is Outcome.FALSE}:
            shown = abridge([f"'{text}' ({each.detail})" for text, each in absent.items()], 3)
            message = f"{field} names {counted(len(absent), 'test')} that cannot be found: {shown}"
            witnesses = list(dict.fromkeys(each.witness for each in absent.values() if each.witness))
            yield fault(message, field=field, witnesses=witnesses, tests=list(absent))
    if doubts:
        raise Unknowable("test-undecided", f"only a run could settle {abridge(doubts, 1)}")


def _listed(current: Current, fields: Sequence[str]) -> dict[str, list[TestId] | None]:
    """Each field's ids; None for a cell that is no list of texts."""
    cells = {field: field_of(current.row, field) for field in current.some_of(fields)}
    lists = {field: [] if cell_text(cell) is None else cell_list(cell) for field, cell in cells.items()}
    texts = {
        field: each for field, each in lists.items() if each is not None and all(isinstance(id, str) for id in each)
    }
    ids = iter(read_test_ids([text for each in texts.values() for text in each]))
    return {field: [next(ids) for _ in texts[field]] if field in texts else None for field in cells}
