"""Text for `audit clone`."""

from auditor.core.errors import abridge, counted
from auditor.render.terminal import Terminal
from auditor.results.clone import CloneOutput


def render_clones(result: CloneOutput, out: Terminal) -> None:
    for each in result.repos:
        status = (str(each.status), "green" if each.path else "bold red")
        out.line(status, f"  {each.repo} ({counted(each.rows, 'row')})  {each.path or each.detail}")
        if each.missing_commits:
            out.line("    ", ("lacks", "bold red"), f" {abridge([commit[:12] for commit in each.missing_commits])}")
    there = sum(each.path is not None for each in result.repos)
    out.line((f"{there} of {len(result.repos)} repositories in {result.into}; pass it as --repo.", "bold"))
