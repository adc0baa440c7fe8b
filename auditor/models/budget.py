"""Limits on one invocation's calls and cost. Every HTTP request, retries included, is admitted here first."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from auditor.results.calls import StopReason

_ROUNDING = 1e-12


class Stop(NamedTuple):
    """Why a run ended early."""

    reason: StopReason
    message: str


class Budget:
    def __init__(self, max_calls: int | None = None, max_cost: float | None = None) -> None:
        self._max_calls = max_calls
        self._max_cost = max_cost
        self.calls = 0
        # None until some call has a known cost.
        self.cost: float | None = None
        self.stop: Stop | None = None
        self._in_flight: list[str] = []
        self._dearest: dict[str, float] = {}
        self._holds = 0
        self._changed = asyncio.Event()
        self._stopped = asyncio.Event()

    def halt(self, reason: StopReason, message: str) -> None:
        """Admit no more calls. Those in flight are paid for, so they finish and are kept."""
        self.stop = self.stop or Stop(reason, message)
        self._stopped.set()
        self._changed.set()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Make new calls wait."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._changed.set()

    async def admit(self, model: str) -> bool:
        while not self.stop:
            if self._max_calls is not None and self.calls >= self._max_calls:
                self.halt(StopReason.MAX_CALLS, f"reached --max-calls {self._max_calls}")
            elif not self._holds and self._affordable(model):
                self.calls += 1
                self._in_flight.append(model)
                return True
            elif not self._holds and not self._in_flight:
                self.halt(
                    StopReason.MAX_COST,
                    f"spent {self.cost or 0:.6g}; another call may pass --max-cost {self._max_cost:g}",
                )
            else:
                self._changed.clear()
                await self._changed.wait()
        return False

    def settle(self, model: str, cost: float | None, answered: bool) -> None:
        self._in_flight.remove(model)
        if cost is not None:
            self.cost = (self.cost or 0.0) + cost
            if answered:
                self._dearest[model] = max(cost, self._dearest.get(model, 0.0))
        elif answered and self._max_cost is not None:
            self.halt(StopReason.COST_UNKNOWN, f"{model} reports no cost, so --max-cost cannot be kept; give --price")
        self._changed.set()

    async def pause(self, seconds: float) -> None:
        """Sleep, but wake when the run stops."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), seconds)

    def _affordable(self, model: str) -> bool:
        """Each call in flight is assumed to cost as much as its model's dearest so far."""
        if self._max_cost is None:
            return True
        if any(flying not in self._dearest for flying in self._in_flight):
            return False  # Wait to learn what that model costs.
        spent = self.cost or 0.0
        reserved = sum(self._dearest.get(name, 0.0) for name in (*self._in_flight, model))
        return spent < self._max_cost and spent + reserved <= self._max_cost + _ROUNDING
