"""Runs many checks, over any number of repositories and commits, here or in worker processes."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from auditor.core.observations import Observation
from auditor.engine.observer import Observer
from auditor.engine.setting import Batch, Place, Setting
from auditor.engine.workers import Workers
from auditor.languages.cache import OutlineCache
from auditor.languages.sources import Sources
from auditor.rules.plan import Check
from auditor.subjects.repository import Repository

Task = tuple[Place, Check]
# Called with the work done and the work in all.
Progress = Callable[[int, int], None]

_REPOSITORIES_OPEN = 8
# Below this many subjects, starting workers costs more than it saves.
_SUBJECTS_WORTH_WORKERS = 100
_CHECKS_WORTH_REMEMBERING = 2000
_BATCHES = 64


class Engine:
    def __init__(self, setting: Setting, workers: Workers | None = None) -> None:
        self.setting = setting
        self._cache = OutlineCache(setting.cache_folder) if setting.cache_folder else None
        self.sources = Sources(self._cache)
        self._workers = workers or Workers()
        self._observers: OrderedDict[Path, Observer] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.sources.outliner.flush()
        self._workers.close()
        self._close_repositories()

    def _close_repositories(self) -> None:
        while self._observers:
            self._observers.popitem()[1].repository.close()

    def observer(self, repo: Path) -> Observer:
        if repo not in self._observers:
            self._observers[repo] = Observer(Repository(repo, self.setting.staged), self.setting, self.sources)
            if len(self._observers) > _REPOSITORIES_OPEN:
                self._observers.popitem(last=False)[1].repository.close()
        self._observers.move_to_end(repo)
        return self._observers[repo]

    def observe(self, place: Place, check: Check) -> Observation:
        return self.observer(place.repo).observe(check, place.commit)

    def observe_all(self, tasks: Sequence[Task], progress: Progress | None = None) -> list[Observation]:
        return self.start(tasks)(progress)

    def second_reading(self, tasks: Sequence[Task], progress: Progress | None = None) -> list[Observation]:
        """A label may change only where this has the same outcome as the first. If not, its detail says why."""
        second = Engine(replace(self.setting, second=True), self._workers)
        second.sources = self.sources
        try:
            return second.observe_all(tasks, progress)
        finally:
            second._close_repositories()

    def start(self, tasks: Sequence[Task]) -> Callable[[Progress | None], list[Observation]]:
        """Set any workers going, and return the function that waits for the observations, in the tasks' order."""
        shares = _share_out(_by_subject(tasks), len(tasks))
        batches = [[(tasks[group[0]][0], [tasks[row][1] for row in group]) for group in share] for share in shares]
        if len(tasks) >= _CHECKS_WORTH_REMEMBERING and self._cache and self._are_fixed({place for place, _ in tasks}):
            from auditor.engine.remembered import Remembered

            answers = Remembered(self._cache, self.setting).answer(batches, self._answer)
        else:
            answers = self._answer(batches)
        return lambda progress: _gather(shares, answers, len(tasks), progress)

    def _are_fixed(self, places: set[Place]) -> bool:
        """Files on disk change, and a shallow clone's past may grow."""
        repos = {place.repo for place in places}
        return all(place.commit for place in places) and not any(
            self.observer(it).repository.is_shallow for it in repos
        )

    def _answer(self, batches: Sequence[Batch]) -> Iterator[list[Observation]]:
        if self._workers.count > 1 and sum(map(len, batches)) >= _SUBJECTS_WORTH_WORKERS:
            # Plain tuples pickle several times faster than named ones.
            plain = ([(place, list(map(tuple, checks))) for place, checks in batch] for batch in batches)
            return self._workers.map(partial(_observe_in_worker, self.setting), plain)
        return map(self.observe_batch, batches)

    def observe_batch(self, batch: Batch) -> list[Observation]:
        found = []
        for place, checks in batch:
            observe = self.observer(place.repo).observe
            found += [observe(check, place.commit) for check in checks]
        self.sources.outliner.flush()
        return found


def _by_subject(tasks: Sequence[Task]) -> list[list[int]]:
    """Rows that read the same files, so that each file is parsed by one process."""
    groups: dict[tuple[Place, str | None], list[int]] = defaultdict(list)
    for row, (place, check) in enumerate(tasks):
        while check.parts:
            check = check.parts[0]
        groups[place, check.subject].append(row)
    return [groups[key] for key in sorted(groups, key=lambda key: (str(key[0].repo), key[1] or ""))]


def _share_out(groups: Sequence[list[int]], total: int) -> list[list[list[int]]]:
    size = max(total // _BATCHES, 1)
    shares: list[list[list[int]]] = []
    room = 0
    for group in groups:
        for start in range(0, len(group), 4 * size):
            if room <= 0:
                shares.append([])
                room = size
            shares[-1].append(group[start : start + 4 * size])
            room -= len(shares[-1][-1])
    return shares


def _gather(
    shares: Sequence[list[list[int]]], answers: Iterator[list[Observation]], total: int, progress: Progress | None
) -> list[Observation]:
    found: dict[int, Observation] = {}
    for share, observations in zip(shares, answers, strict=True):
        found.update(zip((row for group in share for row in group), observations, strict=True))
        if progress:
            progress(len(found), total)
    return [found[row] for row in range(total)]


# A worker keeps its engine, and so the files that it has read, from one batch to the next.
_worker_engine: Engine | None = None


def _observe_in_worker(setting: Setting, batch: list[tuple[Place, list[tuple[Any, ...]]]]) -> list[Observation]:
    global _worker_engine
    if _worker_engine is None or _worker_engine.setting != setting:
        earlier, _worker_engine = _worker_engine, Engine(setting)
        if earlier is not None:
            earlier.close()
            if earlier.setting.cache_folder == setting.cache_folder:
                _worker_engine.sources = earlier.sources
    return _worker_engine.observe_batch([(place, list(map(Check._make, checks))) for place, checks in batch])
