"""`validate` on all of BFCL. AUDIT_BENCH_BFCL names its data folder; without it, a made-up one of that size is used."""

import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_items import write
from benchmarks.measure import Command, measure
from benchmarks.rows import GIGABYTE, REPEATS, Row, audit

_FILES, _ROWS_A_FILE = 10, 470
_VALUES = {"string": "Oslo", "integer": 3, "float": 2.5, "boolean": True}


def rows(folder: Path) -> Iterator[Row]:
    published = os.environ.get("AUDIT_BENCH_BFCL")
    data = Path(published) if published else _made_up(folder / "data")
    baseline = Command([sys.executable, Path(__file__).with_name("tool_baseline.py"), data])
    ours, theirs = measure(REPEATS, audit(folder, "validate", data, "--format", "json"), baseline)
    job = "all of BFCL" if published else f"{_FILES * _ROWS_A_FILE:,} questions in BFCL's layout"
    yield Row(f"`validate`, {job}", ours, "a loop of `jsonschema.validate`", theirs.seconds, 3, GIGABYTE)


def _made_up(folder: Path) -> Path:
    chance = random.Random(0)
    (folder / "possible_answer").mkdir(parents=True)
    for file in range(_FILES):
        questions, golds = [], []
        for key in (f"set{file}_{number}" for number in range(_ROWS_A_FILE)):
            functions = [_function(f"{key}_{at}", chance) for at in range(chance.randint(1, 4))]
            name, wanted = functions[0]["name"], functions[0]["parameters"]["properties"]
            accepted = {parameter: [_VALUES[each["type"]]] for parameter, each in wanted.items()}
            questions.append({"id": key, "question": [[{"role": "user", "content": key * 20}]], "function": functions})
            golds.append({"id": key, "ground_truth": [{name: accepted}]})
        write(folder / f"set{file}.json", questions)
        write(folder / f"possible_answer/set{file}.json", golds)
    return folder


def _function(name: str, chance: random.Random) -> dict:
    types = chance.choices(list(_VALUES), k=chance.randint(1, 6))
    properties = {f"p{at}": {"type": each, "description": "word " * 25} for at, each in enumerate(types)}
    return {"name": name, "parameters": {"type": "dict", "properties": properties, "required": ["p0"]}}
