"""`python -m benchmarks [JOB...]`. Prints a Markdown table, and exits with 1 when a target is missed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import job_history, job_rescore, job_run, job_validate
from benchmarks.measure import Cost, measure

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


def audit(folder: Path, *arguments: object, warm: bool = False) -> Cost:
    cache = folder / "cache"
    empty = (lambda: None) if warm else (lambda: shutil.rmtree(cache, ignore_errors=True))
    return measure([AUDIT, *arguments], REPEATS, empty, {"AUDIT_CACHE_DIR": str(cache)})


def validate(folder: Path) -> Iterator[Row]:
    repo, dataset = folder / "repo", folder / "facts.json"
    paths = job_validate.copy_standard_library(repo)
    facts = job_validate.write_facts(dataset, repo, paths, FACTS)
    pyflakes = measure([BIN / "pyflakes", repo], REPEATS).seconds
    command = ("validate", dataset, "--repo", repo, "--format", "json")
    cold = audit(folder, *command)
    yield Row(
        f"`validate`, {FACTS:,} facts, {len(paths):,} files, empty cache", cold, "pyflakes", pyflakes, 0.5, GIGABYTE
    )
    yield Row("The same, warm cache", audit(folder, *command, warm=True), "pyflakes", pyflakes, 0.25)
    ruff = [BIN / "ruff", "check", "--isolated", "--no-cache", "--select", "F401", repo]
    yield Row("`ruff check --select F401`, the same files", measure(ruff, REPEATS), "pyflakes", pyflakes)
    greps = [
        ["git", "-C", repo, "grep", "-Fw", "-e", fact["value"], "HEAD", "--", fact["subject"]] for fact in facts[:GREPS]
    ]
    manual = Cost(sum(measure(grep, 1).seconds for grep in greps) * FACTS / GREPS, 0)
    yield Row(f"One `git grep` a fact, from a sample of {GREPS}", manual, "pyflakes", pyflakes)


def generate(folder: Path) -> Iterator[Row]:
    clone = os.environ.get("AUDIT_BENCH_SCRAPY")
    if not clone:
        print("generate: skipped; set AUDIT_BENCH_SCRAPY to a clone of scrapy/scrapy", file=sys.stderr)
        return
    log = measure(["git", "-C", clone, "log", "-p", "--", "*.py"], REPEATS).seconds
    cost = audit(folder, "generate", "temporal", "--repo", clone, "--count", 1000, "--out", folder / "facts.json")
    yield Row("`generate temporal --count 1000`, scrapy, empty cache", cost, "`git log -p`", log, 4)


def run(folder: Path) -> Iterator[Row]:
    with job_run.prepared(folder) as job:
        cost = measure(job.arguments, REPEATS, job.command, {"AUDIT_CACHE_DIR": str(folder / "cache")})
        yield Row(f"`run`, {job_run.CALLS:,} calls", cost, "the limit", job_run.LIMIT_SECONDS, 2)
        yield Row("The same calls by bare httpx", measure(job.baseline, REPEATS), "the limit", job_run.LIMIT_SECONDS)


def rescore(folder: Path) -> Iterator[Row]:
    command, baseline = job_rescore.prepare(folder)
    loads = measure(baseline, REPEATS).seconds
    yield Row("`rescore`, 1,000,000 trials", measure(command, REPEATS), "`json.loads`", loads, 3, GIGABYTE)


def start_up(_: Path) -> Iterator[Row]:
    click = measure([sys.executable, "-c", "import click"], 10 * REPEATS).seconds
    yield Row("`audit --help`", measure([AUDIT, "--help"], 10 * REPEATS), "`import click`", click, 2)


def scale(folder: Path) -> Iterator[Row]:
    def tenfold(job: str, small: Cost, large: Cost) -> Row:
        return Row(job, large, f"a tenth ({small.megabytes:.0f} MB)", small.seconds, 10, 10 * small.megabytes)

    def validated(every: int, count: int) -> Cost:
        repo, dataset = folder / f"stdlib-{every}-{count}", folder / "facts.json"
        job_validate.write_facts(dataset, repo, job_validate.copy_standard_library(repo, every), count)
        return audit(folder, "validate", dataset, "--repo", repo, "--format", "json")

    def generated(commits: int) -> Cost:
        job_history.build_history(repo := folder / f"history-{commits}", commits, files=100)
        return audit(folder, "generate", "temporal", "--repo", repo, "--count", 500, "--out", folder / "temporal.json")

    middle = validated(1, 30_000)
    yield tenfold("`validate`, 300,000 facts", middle, validated(1, 300_000))
    yield tenfold("`validate`, 30,000 facts, all the files", validated(10, 30_000), middle)
    yield tenfold("`generate temporal --count 500`, 20,000 commits", generated(2000), generated(20_000))
    few, many = (job_history.write_spread_facts(folder / f"spread-{count}", count, 25) for count in (2, 20))
    costs = (audit(folder, "validate", dataset, "--format", "json") for dataset in (few, many))
    yield tenfold("`validate`, 10,000 facts over 20 repositories and 500 commits", *costs)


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
