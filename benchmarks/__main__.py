"""`python -m benchmarks [JOB...]`. Prints a Markdown table, and exits with 1 when a target is missed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import job_history, job_rescore, job_run, job_validate
from benchmarks.measure import Command, Cost, measure

BIN = Path(sys.executable).parent
AUDIT = BIN / "audit"
REPEATS = int(os.environ.get("AUDIT_BENCH_REPEATS", "3"))
GIGABYTE = 1000
FACTS = 100_000
GREPS = 100


class Row(NamedTuple):
    job: str
    cost: Cost
    baseline: str
    baseline_seconds: float
    most_ratio: float | None = None
    most_megabytes: float = float("inf")

    @property
    def ratio(self) -> float:
        return self.cost.seconds / self.baseline_seconds

    @property
    def met(self) -> bool:
        return self.ratio <= (self.most_ratio or self.ratio) and self.cost.megabytes < self.most_megabytes

    def __str__(self) -> str:
        memory = f"{self.cost.megabytes:.0f} MB" if self.cost.megabytes else "-"
        target = f"{self.most_ratio:g}×, {'met' if self.met else 'MISSED'}" if self.most_ratio else "-"
        baseline = f"{self.baseline}: {self.baseline_seconds:.3g} s"
        return f"| {self.job} | {self.cost.seconds:.3g} s | {memory} | {baseline} | {self.ratio:.2f}× | {target} |"


def audit(folder: Path, *arguments: object, warm: bool = False) -> Command:
    cache = folder / "cache"
    empty = (lambda: None) if warm else (lambda: shutil.rmtree(cache, ignore_errors=True))
    return Command([AUDIT, *arguments], empty, {"AUDIT_CACHE_DIR": str(cache)})


def validate(folder: Path) -> Iterator[Row]:
    repo, dataset = folder / "repo", folder / "facts.json"
    paths = job_validate.copy_standard_library(repo)
    facts = job_validate.write_facts(dataset, repo, paths, FACTS)
    words = ("validate", dataset, "--repo", repo, "--format", "json")
    ruff = Command([BIN / "ruff", "check", "--isolated", "--no-cache", "--select", "F401", repo])
    commands = Command([BIN / "pyflakes", repo]), audit(folder, *words), audit(folder, *words, warm=True), ruff
    (pyflakes, _), cold, warm, native = measure(REPEATS, *commands)
    yield Row(
        f"`validate`, {FACTS:,} facts, {len(paths):,} files, empty cache", cold, "pyflakes", pyflakes, 0.5, GIGABYTE
    )
    yield Row("The same, warm cache", warm, "pyflakes", pyflakes, 0.25)
    yield Row("`ruff check --select F401`, the same files", native, "pyflakes", pyflakes)
    greps = (
        Command(["git", "-C", repo, "grep", "-Fwe", fact["value"], "HEAD", "--", fact["subject"]])
        for fact in facts[:GREPS]
    )
    manual = Cost(sum(cost.seconds for cost in measure(1, *greps)) * FACTS / GREPS, 0)
    yield Row(f"One `git grep` a fact, from a sample of {GREPS}", manual, "pyflakes", pyflakes)


def generate(folder: Path) -> Iterator[Row]:
    clone = os.environ.get("AUDIT_BENCH_SCRAPY")
    if not clone:
        print("generate: skipped; set AUDIT_BENCH_SCRAPY to a clone of scrapy/scrapy", file=sys.stderr)
        return
    job = audit(folder, "generate", "temporal", "--repo", clone, "--count", 1000, "--out", folder / "facts.json")
    log, cost = measure(REPEATS, Command(["git", "-C", clone, "log", "-p", "--", "*.py"]), job)
    yield Row("`generate temporal --count 1000`, scrapy, empty cache", cost, "`git log -p`", log.seconds, 4)


def run(folder: Path) -> Iterator[Row]:
    with job_run.prepared(folder) as job:
        command = Command(job.arguments, job.command, {"AUDIT_CACHE_DIR": str(folder / "cache")})
        cost, bare = measure(REPEATS, command, Command(job.baseline))
    yield Row(f"`run`, {job_run.CALLS:,} calls", cost, "the limit", job_run.LIMIT_SECONDS, 2)
    yield Row("The same calls by bare httpx", bare, "the limit", job_run.LIMIT_SECONDS)


def rescore(folder: Path) -> Iterator[Row]:
    cost, loads = measure(REPEATS, *map(Command, job_rescore.prepare(folder)))
    yield Row("`rescore`, 1,000,000 trials", cost, "`json.loads`", loads.seconds, 3, GIGABYTE)


def start_up(_: Path) -> Iterator[Row]:
    cost, click = measure(10 * REPEATS, Command([AUDIT, "--help"]), Command([sys.executable, "-c", "import click"]))
    yield Row("`audit --help`", cost, "`import click`", click.seconds, 2)


def scale(folder: Path) -> Iterator[Row]:
    def tenfold(job: str, *sizes: Command) -> Row:
        small, large = measure(1, *sizes)
        return Row(job, large, f"a tenth ({small.megabytes:.0f} MB)", small.seconds, 10, 10 * small.megabytes)

    def validating(every: int, count: int) -> Command:
        repo, dataset = folder / f"stdlib-{every}-{count}", folder / f"facts-{every}-{count}.json"
        job_validate.write_facts(dataset, repo, job_validate.copy_standard_library(repo, every), count)
        return audit(folder, "validate", dataset, "--repo", repo, "--format", "json")

    def generating(commits: int) -> Command:
        job_history.build_history(repo := folder / f"history-{commits}", commits, files=100)
        return audit(folder, "generate", "temporal", "--repo", repo, "--count", 500, "--out", folder / "temporal.json")

    def spread(repositories: int) -> Command:
        dataset = job_history.write_spread_facts(folder / f"spread-{repositories}", repositories, 25)
        return audit(folder, "validate", dataset, "--format", "json")

    middle = validating(1, 30_000)
    yield tenfold("Facts: `validate`, 300,000", middle, validating(1, 300_000))
    yield tenfold("Files: `validate`, 30,000 facts over all of them", validating(10, 30_000), middle)
    yield tenfold("Commits: `generate temporal --count 500` on 20,000", generating(2000), generating(20_000))
    yield tenfold("Repositories: `validate`, 10,000 facts over 20, at 500 commits", spread(2), spread(20))


JOBS: dict[str, Callable[[Path], Iterator[Row]]] = {
    job.__name__: job for job in (validate, generate, run, rescore, start_up, scale)
}


def main(names: list[str]) -> int:
    if unknown := set(names) - JOBS.keys():
        raise SystemExit(f"no job {', '.join(sorted(unknown))}; the jobs are {', '.join(JOBS)}")
    print("| Job | Time | Peak memory | Baseline | Ratio | Target |\n|---|---|---|---|---|---|", flush=True)
    missed = False
    for name in names or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            for row in JOBS[name](Path(folder)):
                print(row, flush=True)
                missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
