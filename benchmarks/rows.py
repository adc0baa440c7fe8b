"""One row of the table, and the command that most rows time."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import RELEASE, Command, Cost, measure

BIN = Path(sys.executable).parent
AUDIT = BIN / "audit"
REPEATS = int(os.environ.get("AUDIT_BENCH_REPEATS", "3"))
GIGABYTE = 1000
_MOST_SLOWDOWN = 1.1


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

    @property
    def slower_than_release(self) -> bool:
        return self.cost.seconds > _MOST_SLOWDOWN * (self.cost.release_seconds or self.cost.seconds)

    def __str__(self) -> str:
        memory = f"{self.cost.megabytes:.0f} MB" if self.cost.megabytes else "-"
        target = f"{self.most_ratio:g}×, {'met' if self.met else 'MISSED'}" if self.most_ratio else "-"
        baseline = f"{self.baseline}: {self.baseline_seconds:.3g} s"
        cells = [self.job, f"{self.cost.seconds:.3g} s", memory, baseline, f"{self.ratio:.2f}×", target]
        if RELEASE:
            then = self.cost.release_seconds
            verdict = ", SLOWER" if self.slower_than_release else ""
            cells.append(f"{then:.3g} s: {self.cost.seconds / then:.2f}×{verdict}" if then else "-")
        return f"| {' | '.join(cells)} |"


def audit(folder: Path, *arguments: object, warm: bool = False) -> Command:
    return Command([AUDIT, *arguments], environment={"AUDIT_CACHE_DIR": str(folder / "cache")}, empty_cache=not warm)


def tenfold(job: str, small: Command, large: Command) -> Row:
    """Ten times the input may cost ten times the time and memory."""
    tenth, whole = measure(1, small, large)
    return Row(job, whole, f"a tenth ({tenth.megabytes:.0f} MB)", tenth.seconds, 10, 10 * tenth.megabytes)
