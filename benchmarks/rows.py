"""One row of the table, and the command that most rows time."""

import os
import shutil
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
    # The share of the release's time, and of its memory, that the job may take.
    most_of_release: float | None = None

    @property
    def ratio(self) -> float:
        return self.cost.seconds / self.baseline_seconds

    @property
    def met(self) -> bool:
        return self.ratio <= (self.most_ratio or self.ratio) and self.cost.megabytes < self.most_megabytes

    @property
    def met_beside_release(self) -> bool:
        cost, most = self.cost, self.most_of_release
        if not cost.release_seconds:
            return True
        is_small = most is None or cost.megabytes <= most * cost.release_megabytes
        return is_small and cost.seconds <= (most or _MOST_SLOWDOWN) * cost.release_seconds

    def __str__(self) -> str:
        memory = f"{self.cost.megabytes:.0f} MB" if self.cost.megabytes else "-"
        target = f"{self.most_ratio:g}×, {'met' if self.met else 'MISSED'}" if self.most_ratio else "-"
        baseline = f"{self.baseline}: {self.baseline_seconds:.3g} s"
        cells = [self.job, f"{self.cost.seconds:.3g} s", memory, baseline, f"{self.ratio:.2f}×", target]
        if RELEASE:
            cells.append(self._beside_release() if self.cost.release_seconds else "-")
        return f"| {' | '.join(cells)} |"

    def _beside_release(self) -> str:
        seconds, megabytes, seconds_then, megabytes_then = self.cost
        time = f"{seconds_then:.3g} s: {seconds / seconds_then:.2f}×"
        if self.most_of_release is None:
            return time if self.met_beside_release else f"{time}, SLOWER"
        memory = f"{megabytes_then:.0f} MB: {megabytes / (megabytes_then or megabytes or 1):.2f}×"
        return f"{time}; {memory}; target {self.most_of_release:g}×, {'met' if self.met_beside_release else 'MISSED'}"


def audit(folder: Path, *arguments: object, warm: bool = False) -> Command:
    return Command([AUDIT, *arguments], environment={"AUDIT_CACHE_DIR": str(folder / "cache")}, empty_cache=not warm)


def writing(folder: Path, name: str, *arguments: object) -> Command:
    """Each turn starts with no output. The record of what auditor may replace goes with the emptied cache."""
    out = folder / "out"

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    return audit(folder, *arguments, "--out", out / name)._replace(before=clear)


def tenfold(job: str, small: Command, large: Command) -> Row:
    """Ten times the input may cost ten times the time and memory."""
    tenth, whole = measure(1, small, large)
    return Row(job, whole, f"a tenth ({tenth.megabytes:.0f} MB)", tenth.seconds, 10, 10 * tenth.megabytes)
