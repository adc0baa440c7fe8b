"""A page of suspects to review, opened from disk in a headless Chromium that is already running."""

import csv
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_items import make_items, write
from benchmarks.measure import Cost
from benchmarks.rows import AUDIT, REPEATS, Row
from tests.render.browser import Browser, find_chromium

_ITEMS, _MODELS = 5000, 10
_MOST_SECONDS = 2.0
_DRAWN = (
    "new Promise(done => requestAnimationFrame(() => setTimeout(() => "
    "done(document.querySelector('.desk b').textContent))))"
)


def rows(folder: Path) -> Iterator[Row]:
    if not (program := find_chromium()):
        return
    page, seconds = _write_page(folder), []
    with Browser(program, folder / "profile") as browser:
        for _ in range(REPEATS):
            browser.open(_blank(folder))
            started = time.perf_counter()
            browser.open(page)
            if (left := browser.evaluate(_DRAWN)) != f"{_ITEMS} of {_ITEMS} left":
                raise SystemExit(f"the page says {left!r}")
            seconds.append(time.perf_counter() - started)
    job = f"Open a page of {_ITEMS:,} suspects, {_MODELS} answers each, {page.stat().st_size / 1e6:.0f} MB"
    yield Row(job, Cost(statistics.median(seconds), 0), "the limit", _MOST_SECONDS, 1)


def _blank(folder: Path) -> Path:
    (page := folder / "blank.html").write_text("")
    return page


def _write_page(folder: Path) -> Path:
    """Nine scripted models of ten dispute every key."""
    items = [{"id": f"q{at}", **each} for at, each in enumerate(make_items(_ITEMS, 4, random.Random(0)))]
    answers, result, page = folder / "answers.csv", folder / "suspects.json", folder / "page.html"
    with answers.open("w", newline="") as stream:
        picks = ([each["id"], *("ABCD"[(each["answer"] + bool(at)) % 4] for at in range(_MODELS))] for each in items)
        csv.writer(stream).writerows([["id", *(f"model-{at}" for at in range(_MODELS))], *picks])
    words = ["suspects", answers, "--facts", write(folder / "items.jsonl", items), "--top", "0", "--format", "json"]
    result.write_bytes(subprocess.run([AUDIT, *words], capture_output=True, check=True).stdout)
    subprocess.run([AUDIT, "report", result, "--out", page], capture_output=True, check=True)
    return page
