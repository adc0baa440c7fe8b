"""Inputs for gold that is run: SQL on a database of a million rows, and Python tasks of HumanEval's size."""

import json
import random
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import GIGABYTE, REPEATS, Row, audit

_SALES, _SHOPS, _QUESTIONS, _TASKS = 1_000_000, 2_000, 120, 164
_QUERIES = (
    "SELECT count(*) FROM sales WHERE amount > {n} AND year = 2020",
    "SELECT T1.name, sum(T2.amount) FROM shops AS T1 JOIN sales AS T2 ON T1.id = T2.shop "
    "WHERE T2.amount BETWEEN {n} AND {n} + 20 GROUP BY T1.id",
    "SELECT avg(T2.amount) FROM shops AS T1 JOIN sales AS T2 ON T1.id = T2.shop "
    "WHERE T1.city = 'city 7' AND T2.amount < {n}",
    "SELECT name FROM shops WHERE id NOT IN (SELECT shop FROM sales WHERE amount = {n})",
    "SELECT shop FROM sales WHERE amount < {n} GROUP BY shop ORDER BY sum(amount) DESC LIMIT 1",
)
_SQL_LOOP = """import json, sqlite3, sys
database = sqlite3.connect(sys.argv[2])
for row in json.load(open(sys.argv[1])):
    database.execute(row["query"]).fetchall()"""
_PROCESS_LOOP = """import json, subprocess, sys
for task in map(json.loads, open(sys.argv[1])):
    program = f"{task['prompt']}{task['canonical_solution']}\\n{task['test']}\\ncheck({task['entry_point']})"
    subprocess.run([sys.executable, "-c", program], check=True)"""


def rows(folder: Path) -> Iterator[Row]:
    questions, database = write_questions(folder, random.Random(0))
    loop = Command([sys.executable, "-c", _SQL_LOOP, questions, database])
    ours, theirs = measure(REPEATS, audit(folder, "validate", questions, "--format", "json"), loop)
    job = f"`validate`, {_QUESTIONS} gold queries on {_SALES:,} rows"
    yield Row(job, ours, "a `sqlite3` loop", theirs.seconds, 2, GIGABYTE)

    tasks = write_tasks(folder)
    loop = Command([sys.executable, "-c", _PROCESS_LOOP, tasks])
    ours, theirs = measure(REPEATS, audit(folder, "validate", tasks, "--execute", "--format", "json"), loop)
    yield Row(f"`validate --execute`, {_TASKS} Python tasks", ours, "a `python` for each", theirs.seconds, 1, GIGABYTE)


def write_questions(folder: Path, chance: random.Random) -> tuple[Path, Path]:
    (folder / "database").mkdir()
    shops = ((number, f"shop {number}", f"city {number % 50}") for number in range(_SHOPS))
    sales = ((chance.randrange(_SHOPS), chance.randrange(1000), chance.randint(2015, 2024)) for _ in range(_SALES))
    with closing(sqlite3.connect(database := folder / "database/retail.sqlite")) as connection, connection:
        connection.execute("CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT, city TEXT)")
        connection.execute("CREATE TABLE sales (shop INT, amount INT, year INT)")
        connection.executemany("INSERT INTO shops VALUES (?, ?, ?)", shops)
        connection.executemany("INSERT INTO sales VALUES (?, ?, ?)", sales)
    queries = (_QUERIES[number % len(_QUERIES)].format(n=number + 10) for number in range(_QUESTIONS))
    records = [{"db_id": "retail", "question": "Which?", "query": query} for query in queries]
    (folder / "dev.json").write_text(json.dumps(records))
    return folder / "dev.json", database


def write_tasks(folder: Path) -> Path:
    """As in HumanEval, about one task in eight imports `typing`, and each has eight assertions."""
    with (path := folder / "tasks.jsonl").open("w") as file:
        for number in range(_TASKS):
            imports = "from typing import List\n" * (number % 8 == 0)
            example = f"    >>> shifted([1, 2])\n    [{number + 1}, {number + 2}]\n"
            asserts = (f"    assert candidate([{n}, 0]) == [{n + number}, {number}]\n" for n in range(8))
            task = {
                "task_id": f"task/{number}",
                "prompt": f'{imports}def shifted(values):\n    """Add {number} to each.\n{example}    """\n',
                "canonical_solution": f"    return [value + {number} for value in values]\n",
                "test": f"def check(candidate):\n{''.join(asserts)}",
                "entry_point": "shifted",
            }
            print(json.dumps(task), file=file)
    return path
