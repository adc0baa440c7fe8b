"""Each test id names a test that the row's commit has, once its patches are applied."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from auditor.core.errors import abridge, counted
from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.core.observations import Outcome, Unknowable
from auditor.files.config import Strict
from auditor.grounding.finding_tests import TestSearch
from auditor.grounding.patches import Rejected
from auditor.grounding.tree import Tree, Vocabulary
from auditor.quality.code_rows import Ledger, Patcher, columns_among, listed_tests, require_column
from auditor.quality.row_rules import RowRule
from auditor.results.findings import witness_lines

_NOTE = "No test was run: a test that exists may still pass or fail otherwise than its row says."


class Arguments(Strict):
    of: list[str] = Field(min_length=1, description="Fields that list test ids.")
    after: list[str] = Field([], description="Fields whose patches are applied first.")


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    patcher, fields = rule.workspace.shared(Patcher), columns_among(rule, arguments.of)

    def examine(row: Fact) -> Iterator[Finding]:
        require_column(fields, arguments.of)
        try:
            patched = patcher.patched(row, arguments.after)
        except Rejected:
            raise Unknowable("patch-rejected", f"{' or '.join(arguments.after)} does not apply") from None
        search = TestSearch(Tree(patched.project, Vocabulary(())), patched.paths)
        doubts = []
        for field, ids in listed_tests(row, fields).items():
            # An id that is cut inside its parameters still names its function.
            seen = {each.text: search.find(each) for each in ids or () if each.names or not each.fault}
            doubts += [
                f"'{text}': {each.detail}" for text, each in seen.items() if each.outcome is Outcome.UNVERIFIABLE
            ]
            doubts += [f"{field} is not a list of test ids"] if ids is None else []
            if absent := {text: each for text, each in seen.items() if each.outcome is Outcome.FALSE}:
                shown = abridge([f"'{text}' ({each.detail})" for text, each in absent.items()], 3)
                message = f"{row.id}: {field} names {counted(len(absent), 'test')} that cannot be found: {shown}"
                witnesses = witness_lines(dict.fromkeys(each.witness for each in absent.values() if each.witness))
                yield rule.finding(message, [row.id], field=field, witnesses=witnesses, tests=list(absent))
        if doubts:
            raise Unknowable("test-undecided", f"only a run could settle {abridge(doubts, 1)}")

    return rule.workspace.shared(Ledger).check(rule, examine, _NOTE)
