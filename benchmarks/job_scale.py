"""Each job beside the same job at a tenth of the size."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import job_history, job_items, job_languages, job_rescore, job_validate
from benchmarks.measure import Command
from benchmarks.rows import Row, audit, tenfold, writing


def rows(folder: Path) -> Iterator[Row]:
    def validating(every: int, count: int) -> Command:
        repo, dataset = folder / f"stdlib-{every}-{count}", folder / f"facts-{every}-{count}.json"
        job_validate.write_facts(dataset, repo, job_validate.copy_standard_library(repo, every), count)
        return audit(folder, "validate", dataset, "--repo", repo, "--format", "json")

    def generating(commits: int) -> Command:
        job_history.build_history(repo := folder / f"history-{commits}", commits, files=100)
        return writing(folder, "temporal.json", "generate", "temporal", "--repo", repo, "--count", 500)

    def spread(repositories: int) -> Command:
        dataset = job_history.write_spread_facts(folder / f"spread-{repositories}", repositories, 25)
        return audit(folder, "validate", dataset, "--format", "json")

    def correcting(count: int) -> Command:
        _, _, dataset, *options = validating(10, count).words
        return writing(folder, "corrected.json", "correct", dataset, *options)

    def in_go(files: int) -> Command:
        repo, dataset = folder / f"go-{files}", folder / f"go-{files}.json"
        job_languages.write_project(repo, dataset, job_languages.SHAPES["go"], files, 25 * files)
        return audit(folder, "validate", dataset, "--repo", repo, "--format", "json")

    def comparing(count: int) -> Command:
        (splits := folder / f"splits-{count}").mkdir()
        test, train = job_items.write_splits(splits, count, random.Random(0))
        return audit(folder, "validate", test, "--against", train, "--format", "json")

    middle = validating(1, 30_000)
    yield tenfold("Facts: `validate`, 300,000", middle, validating(1, 300_000))
    yield tenfold("Files: `validate`, 30,000 facts over all of them", validating(10, 30_000), middle)
    yield tenfold("Commits: `generate temporal --count 500` on 20,000", generating(2000), generating(20_000))
    yield tenfold("Repositories: `validate`, 10,000 facts over 20, at 500 commits", spread(2), spread(20))
    yield tenfold("Facts: `correct`, 20,000", correcting(2000), correcting(20_000))
    yield tenfold("Files: `validate`, 20,000 facts over 800 in Go", in_go(80), in_go(800))
    yield tenfold("Items: `validate --against`, 100,000 a side", comparing(10_000), comparing(100_000))
    few, many = (job_rescore.prepare_items(folder / f"trials-{count}", count) for count in (100_000, 1_000_000))
    for name, small, large in zip(("rescore", "suspects"), few, many, strict=False):
        yield tenfold(f"Trials: `{name}`, 1,000,000 on items", Command(small), Command(large))
