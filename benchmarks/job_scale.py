"""Each job beside the same job at a tenth of the size."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import job_history, job_validate
from benchmarks.measure import Command
from benchmarks.rows import Row, audit, tenfold


def rows(folder: Path) -> Iterator[Row]:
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
