"""`python -m benchmarks [JOB...]`. Prints a Markdown table, and exits with 1 when a target is missed.

A job is a module `job_NAME.py` whose `rows(folder)` yields its rows.
"""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
from benchmarks.measure import RELEASE

_COLUMNS = ["Job", "Time", "Peak memory", "Baseline", "Ratio", "Target", *(["The release"] if RELEASE else [])]


def main(names: list[str]) -> int:
    modules = (each.name for each in pkgutil.iter_modules(benchmarks.__path__) if each.name.startswith("job_"))
    found = {name.removeprefix("job_"): import_module(f"benchmarks.{name}") for name in modules}
    jobs = {name: module.rows for name, module in found.items() if hasattr(module, "rows")}
    if unknown := set(names) - jobs.keys():
        raise SystemExit(f"no job {', '.join(sorted(unknown))}; the jobs are {', '.join(jobs)}")
    print(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|", flush=True)
    missed = False
    for name in names or jobs:
        with tempfile.TemporaryDirectory() as folder:
            for row in jobs[name](Path(folder)):
                print(row, flush=True)
                missed |= not (row.met and row.met_beside_release)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
