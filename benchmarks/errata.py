"""How many of the items that maintainers fixed in git `audit validate` names before the fix.

    python -m benchmarks.errata ERRATA CLONES [--only REPOSITORY] [--missed]

Each line of ERRATA is one fix: its `repo` and `paths`, the commits `before` and `after`, the ids that `changed`, and in
`provable` those whose fault needs no judgement. CLONES is a folder of clones, as `--repo` takes.

Each file is audited with no flag as it was before the fix. An id is named when an error or a warning is about it, other
than those of NOT_A_FAULT. It is cleared when one of those findings is gone after the fix, which shows that the finding
was about what the maintainers changed. A file that is refused names nothing.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import tarfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from click.testing import CliRunner

from auditor.cli.main import main as audit
from auditor.subjects.clones import find_clone

# These name rows by the hundred, and say nothing against any one of them.
NOT_A_FAULT = {"label-leak", "not-checked"}


def inputs(repo: str, path: PurePosixPath) -> tuple[PurePosixPath, list[PurePosixPath]]:
    """For a file that was fixed: the file to audit, and whatever else the audit reads."""
    if path.parent.name == "possible_answer":
        data = path.parent.parent
        return data / path.name, [path, data / "multi_turn_func_doc"]
    if repo == "sierra-research/tau2-bench":
        return path, [path.with_name("db.json")]
    return path, []


def as_table(path: Path) -> Path:
    """Spider's history has its questions only as a listing, which is no table. They are saved in its JSON layout."""
    if path.suffix != ".sql":
        return path
    listed = re.findall(r"(?m)^Question (\d+): +(.*) \|\|\| (.*)\nSQL: +(.*)", path.read_text("utf-8"))
    rows = [dict(zip(("id", "question", "db_id", "query"), each, strict=True)) for each in listed]
    path.with_suffix(".json").write_text(json.dumps(rows))
    return path.with_suffix(".json")


@cache
def findings(clone: Path, repo: str, commit: str, path: str) -> dict[str, set[tuple[str, str]]]:
    """The rule and message of each finding, by id. An id that is a position also goes by `STEM/position`."""
    audited, others = inputs(repo, PurePosixPath(path))
    with TemporaryDirectory() as folder:
        for each in (audited, *others):
            archive = subprocess.run(["git", "-C", clone, "archive", commit, each], capture_output=True, check=False)
            if archive.returncode == 0:
                with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
                    files.extractall(folder, filter="data")
        result = CliRunner().invoke(
            audit, ["validate", str(as_table(Path(folder, audited))), "--format", "json"], catch_exceptions=False
        )
    by_id = defaultdict(set)
    for finding in json.loads(result.stdout)["findings"] if result.exit_code in (0, 1) else ():
        if finding["severity"] != "info" and finding["rule"] not in NOT_A_FAULT:
            for key in finding["ids"]:
                for name in (key, f"{audited.stem}/{key}"):
                    by_id[name].add((finding["rule"], finding["message"].replace(folder, "")))
    return by_id


def replay(fix: dict[str, Any], clone: Path, shows_missed: bool) -> Counter[str]:
    def about(commit: str, key: str) -> set[tuple[str, str]]:
        return {each for path in fix["paths"] for each in findings(clone, fix["repo"], commit, path).get(key, ())}

    changed, provable = set(fix["changed"]), set(fix["provable"])
    named = {key for key in changed | provable if about(fix["before"], key)}
    cleared = {key for key in named if about(fix["before"], key) - about(fix["after"], key)}
    for key in sorted(provable - named) if shows_missed else ():
        print(f"missed: {fix['repo']} {fix['before']} {key}: {', '.join(fix['provable'][key])}", file=sys.stderr)
    return Counter(
        {
            "provable": len(provable),
            "provable named": len(provable & named),
            "provable cleared": len(provable & cleared),
            "changed": len(changed),
            "changed named": len(changed & named),
            "changed cleared": len(changed & cleared),
        }
    )


def table_row(name: str, counts: Counter[str]) -> str:
    cells = [name]
    for kind in ("provable", "changed"):
        found = (counts[f"{kind} {how}"] for how in ("named", "cleared"))
        cells += [str(counts[kind]), *(f"{each} ({each / max(counts[kind], 1):.0%})" for each in found)]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("errata", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", default="", metavar="REPOSITORY", help="part of a repository's name")
    parser.add_argument("--missed", action="store_true", help="list the provable ids that were not named")
    options = parser.parse_args()
    fixes = [json.loads(line) for line in options.errata.read_text("utf-8").splitlines() if line.strip()]
    fixes = [fix for fix in fixes if options.only.casefold() in fix["repo"].casefold()]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for fix in fixes:
        if (clone := find_clone(options.clones, fix["repo"])) is None:
            parser.error(f"{options.clones} holds no clone of {fix['repo']}")
        counts[fix["repo"]] += replay(fix, clone, options.missed)
    print("| Repository | Provable ids | Named | Cleared | Changed ids | Named | Cleared |\n" + "|---" * 7 + "|")
    for name, own in (*counts.items(), ("All", sum(counts.values(), Counter()))):
        print(table_row(name, own))


if __name__ == "__main__":
    main()
