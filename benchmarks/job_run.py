"""The `run` job: 2,000 calls at 50 ms, 32 at once, on loopback, with the gate, the journal and the final scores.

    with prepared(folder) as job:
        time(job.command()), time(job.baseline)

Run as a script with a URL, this file is the baseline: the same number of calls through httpx and nothing else.
"""

import asyncio
import contextlib
import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row

FILES, FACTS_PER_FILE, FUNCTIONS_PER_FILE = 50, 10, 40
ARMS = ("none", "anchors", "file", "graph")
CALLS = FILES * FACTS_PER_FILE * len(ARMS)
LATENCY, CONCURRENCY = 0.05, 32
# No client can be faster.
LIMIT_SECONDS = CALLS * LATENCY / CONCURRENCY
MODULES = ("json", "re", "math", "time", "shlex", "textwrap", "random", "string")


def rows(folder: Path) -> Iterator[Row]:
    with prepared(folder) as job:
        command = Command(job.arguments, job.command, {"AUDIT_CACHE_DIR": str(folder / "cache")})
        cost, bare = measure(REPEATS, command, Command(job.baseline))
    yield Row(f"`run`, {CALLS:,} calls", cost, "the limit", LIMIT_SECONDS, 2)
    yield Row("The same calls by bare httpx", bare, "the limit", LIMIT_SECONDS)


class Job(NamedTuple):
    arguments: list[str]
    out: Path
    baseline: list[str]

    def command(self):
        """Call it before each timing: it removes the last run, which would otherwise be resumed."""
        shutil.rmtree(self.out, ignore_errors=True)
        return self.arguments


@contextlib.contextmanager
def prepared(folder):
    """Write the inputs into an empty folder, and keep the scripted server up."""
    write_inputs(folder)
    serve = [sys.executable, str(Path(__file__).with_name("model_server.py")), "--latency", str(LATENCY)]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            arguments = [sys.executable, "-m", "auditor", "run", folder / "facts.json", "--repo", folder / "repo"]
            arguments += [word for arm in ARMS for word in ("--arm", arm)]
            arguments += ["--model", "scripted", "--base-url", url, "--concurrency", CONCURRENCY]
            arguments += ["--out", folder / "run"]
            yield Job(list(map(str, arguments)), folder / "run", [sys.executable, __file__, url])
        finally:
            server.terminate()


def write_inputs(folder):
    from auditor.subjects.builder import PlannedCommit, build_repository

    chance, files, facts = random.Random(0), {}, []
    for number in range(FILES):
        path, modules = f"app/part_{number}.py", chance.sample(MODULES, len(MODULES))
        used = modules[: len(modules) // 2]
        lines = [*(f"import {module}" for module in used), f"from app import part_{(number + 1) % FILES} as onward"]
        for step in range(FUNCTIONS_PER_FILE):
            lines += ["", "", f"def step_{step}(value):", f"    result = {used[step % len(used)]}.apply(value)"]
            lines.append(f"    return onward.step_{step}(result)")
        files[path] = "\n".join(lines) + "\n"
        steps = chance.sample(range(2 * FUNCTIONS_PER_FILE), FACTS_PER_FILE - len(modules))
        claims = [("uses", module, module in used) for module in modules]
        claims += [("defines", f"step_{step}", step < FUNCTIONS_PER_FILE) for step in steps]
        facts += [
            {
                "claim": f"{path} {relation} {value}",
                "truth": truth,
                "relation": relation,
                "subject": path,
                "value": value,
            }
            for relation, value, truth in claims
        ]
    chance.shuffle(facts)
    build_repository(folder / "repo", [PlannedCommit("Add the parts", files)])
    (folder / "facts.json").write_text(json.dumps([{"id": f"F{row}", **fact} for row, fact in enumerate(facts)]))


async def bare_calls(url):
    import httpx

    body = {"model": "scripted", "messages": [{"role": "user", "content": "x" * 1000}]}
    remaining, tls = iter(range(CALLS)), httpx.create_ssl_context()

    async def work():
        async with httpx.AsyncClient(verify=tls, trust_env=False) as client:
            for _ in remaining:
                (await client.post(f"{url}/chat/completions", json=body)).raise_for_status().json()

    await asyncio.gather(*(work() for _ in range(CONCURRENCY)))


if __name__ == "__main__":
    asyncio.run(bare_calls(sys.argv[1]))
