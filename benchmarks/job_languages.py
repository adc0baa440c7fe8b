"""`validate` in each language but Python, on a made-up project whose files are shaped like real ones."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import NamedTuple

from benchmarks.job_validate import commit_all
from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row, audit

_FACTS, _FILES, _FUNCTIONS = 20_000, 800, 25
_PARSE = """
import pathlib, sys, ast_grep_py
for file in pathlib.Path(sys.argv[1]).rglob("*" + sys.argv[2]):
    ast_grep_py.SgRoot(file.read_text(), sys.argv[3])
"""
_BODY = """
    // The total may be negative, which the caller reports.
    $let total = $library${dot}measure(count, "step $number");
    if (total > limit && count < $number) {
        record(total, count - 1, "over the limit");
        return $library${dot}shrink(total, limit) + $number;
    }
    $let rest = scale(limit - total, count * 2);
    record(rest, total, "within the limit");
    return rest + total * (count + $number);
"""


class Shape(NamedTuple):
    title: str
    path: str
    file: str
    imported: str
    function: str
    let: str
    dot: str = "."
    owner: str = ""


SHAPES = {
    "typescript": Shape(
        "TypeScript",
        "src/area$area/part$part.ts",
        "$imports\n$functions",
        'import * as $library from "$library";\n',
        "export function $name(count: number, limit: number): number {$body}\n\n",
        "const",
    ),
    "go": Shape(
        "Go",
        "area$area/part$part.go",
        "package area$area\n\n$imports\n$functions",
        'import "example.com/$library"\n',
        "func $name(count int, limit int) int {$body}\n\n",
        "var",
    ),
    "rust": Shape(
        "Rust",
        "src/area$area/part$part.rs",
        "$imports\n$functions",
        "use vendor::$library;\n",
        "pub fn $name(count: i64, limit: i64) -> i64 {$body}\n\n",
        "let",
        "::",
    ),
    "java": Shape(
        "Java",
        "src/area$area/Part$part.java",
        "package area$area;\n\n$imports\npublic class Part$part {\n$functions}\n",
        "import com.example.$library;\n",
        "public int $name(int count, int limit) {$body}\n\n",
        "int",
        owner="Part$part.",
    ),
}


def rows(folder: Path) -> Iterator[Row]:
    for grammar, shape in SHAPES.items():
        repo, dataset = folder / grammar, folder / f"{grammar}.json"
        write_project(repo, dataset, shape)
        parse = Command([sys.executable, "-c", _PARSE, repo, Path(shape.path).suffix, grammar])
        baseline, cold = measure(REPEATS, parse, audit(folder, "validate", dataset, "--repo", repo, "--format", "json"))
        job = f"`validate`, {_FACTS:,} facts, {_FILES} {shape.title} files, empty cache"
        yield Row(job, cold, "parsing them on one core", baseline.seconds, 4)


def write_project(repo: Path, dataset: Path, shape: Shape, files: int = _FILES, facts: int = _FACTS) -> None:
    """Half of the facts are true, so that every file has to be read."""
    chance, libraries = random.Random(0), [f"lib{one}{other}" for one in "abcde" for other in "klmnopqr"]
    rows = []
    for part in range(files):
        place = {"area": part % 20, "part": part}
        path, own = Template(shape.path).substitute(place), chance.sample(libraries, 8)
        names = [f"step{part}x{number}" for number in range(2 * _FUNCTIONS)]
        bodies = (
            Template(_BODY).substitute(let=shape.let, dot=shape.dot, library=own[number % len(own)], number=number)
            for number in range(_FUNCTIONS)
        )
        functions = (
            Template(shape.function).substitute(name=name, body=body) for name, body in zip(names, bodies, strict=False)
        )
        imports = (Template(shape.imported).substitute(library=library) for library in own)
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).write_text(
            Template(shape.file).substitute(place, imports="".join(imports), functions="".join(functions))
        )
        offers = [
            ("defines", Template(shape.owner).substitute(place) + name, at < _FUNCTIONS)
            for at, name in enumerate(names[9:41], 9)
        ]
        for library in [*own, *chance.sample(sorted({*libraries} - {*own}), len(own))]:
            values = {"imports": library, "uses": library, "calls": f"{library}{shape.dot}shrink"}
            offers += [(relation, value, library in own) for relation, value in values.items()]
        for relation, value, truth in chance.sample(offers, facts // files):
            about = {"relation": relation, "subject": path, "value": value}
            rows.append({"claim": f"`{path}` {relation} `{value}`.", "truth": truth, "kind": relation, **about})
    chance.shuffle(rows)
    dataset.write_text(json.dumps([{"id": f"F{number}", **row} for number, row in enumerate(rows)]))
    commit_all(repo)
