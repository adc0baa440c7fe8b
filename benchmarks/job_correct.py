"""`correct` beside `validate` on the same input. AUDIT_BENCH_SCRAPY names a clone of scrapy/scrapy."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_validate import commit_all, write_facts
from benchmarks.measure import measure
from benchmarks.rows import REPEATS, Row, audit, writing

_CHANGES = 2000
_TARGET = 4


def rows(folder: Path) -> Iterator[Row]:
    table = folder / "table"
    table.mkdir()
    (table / "table.py").write_text("import re\nROWS = re.I, [\n" + "(1,2,3,4,5,6),\n" * 33_000 + "]\n")
    commit_all(table)
    yield _row(folder, table, "one change in a 0.5 MB table", [_fact("uses", "table.py", "re")])
    if not (clone := os.environ.get("AUDIT_BENCH_SCRAPY")):
        return
    yield _row(folder, Path(clone), f"{_CHANGES:,} changes on Scrapy", _wrong_labels(folder, Path(clone)))
    past = _fact("uses", "scrapy/crawler.py", "six") | {"tense": "past"}
    yield _row(folder, Path(clone), "one past-tense fact", [past])
    chains = [_fact("depends_on", "scrapy/crawler.py", "w3lib"), _fact("depends_on", "scrapy/shell.py", "flask", True)]
    yield _row(folder, Path(clone), "two `depends_on` facts", chains)


def _fact(relation: str, subject: str, value: str, truth: bool = False) -> dict[str, object]:
    return {"id": value, "claim": value, "truth": truth, "relation": relation, "subject": subject, "value": value}


def _wrong_labels(folder: Path, clone: Path) -> list[dict[str, object]]:
    source = folder / "source"
    source.mkdir()
    archive = subprocess.run(["git", "-C", clone, "archive", "HEAD", "scrapy"], capture_output=True, check=True)
    subprocess.run(["tar", "-xC", source], input=archive.stdout, check=True)
    paths = sorted(file.relative_to(source).as_posix() for file in source.rglob("*.py"))
    facts = write_facts(folder / "facts.json", source, paths, _CHANGES)
    return [{**fact, "id": f"F{number}", "truth": not fact["truth"]} for number, fact in enumerate(facts)]


def _row(folder: Path, repo: Path, title: str, facts: list[dict[str, object]]) -> Row:
    (folder / "facts.json").write_text(json.dumps(facts))
    words = (folder / "facts.json", "--repo", repo, "--format", "json")
    correct = writing(folder, "corrected.json", "correct", *words)
    validated, corrected = measure(REPEATS, audit(folder, "validate", *words), correct)
    return Row(f"`correct`, {title}", corrected, "`validate`", validated.seconds, _TARGET)
