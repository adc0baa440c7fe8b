"""Looks through a subject for what it uses in the wider sense."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from auditor.core.observations import (
    AMBIGUOUS,
    FALSE,
    TRUE,
    UNVERIFIABLE,
    Observation,
    Reason,
    Unknowable,
    all_of,
    any_of,
)
from auditor.languages.manifests import NAMES, OPTIONAL_DEPENDENCY
from auditor.languages.search import WHOLE_FILE
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import analyser_of, is_code, suffix_of
from auditor.relations.proof import is_beside_the_product
from auditor.relations.query import ABSENT, FileCheck, Query, spans_of
from auditor.relations.technologies import parts_of
from auditor.relations.wide import ITS_LANGUAGE, MAIN_LANGUAGE, REACHED, THROUGH_CLIENT, clients, settings
from auditor.relations.wide.reach import bases_of, reached_from
from auditor.relations.wide.wanted import used_name
from auditor.subjects.scope import Member

# Of a subject's own source files: the share that makes a language one of its own, and the share that leaves no doubt.
_LEAST_SHARE, _SURE_SHARE = 0.25, 0.8
# The folders of what is not this project at all.
_FOREIGN = re.compile(r"(?:\A|/)(?:node_modules|vendor|third[-_]party|testdata|_*fixtures?_*|examples?|samples?)/")
_RENAMING = ("Cargo.toml", "package.json")
_VERSIONED = re.compile(r"(.+) v?\d[\d.x]*\+?")
_SETTINGS_CODE = re.compile(r"(?:\A|/)\.|\.config\.\w+\Z|\.d\.ts\Z")


class WideSearch:
    def __init__(self, query: Query, exact: FileCheck, is_part: bool) -> None:
        """`exact` says what the code of a file or a symbol itself refers to. A part is one file of many."""
        assert query.project is not None
        self._query, self._project, self._exact = query, query.project, exact
        self._is_part = is_part
        self._wanted = used_name(query)

    def observe(self, members: Sequence[Member], exact: Observation) -> Observation:
        """`exact` is what the narrow meaning gave."""
        wanted = self._wanted
        if wanted.technology.suffixes and not wanted.is_literal:
            return self._language(members)
        # Unquoted, Black is a tool and no colour.
        is_only_a_tool = wanted.technology.is_tool and not wanted.is_quoted and wanted.name != wanted.name.lower()
        if exact.outcome == TRUE and not is_only_a_tool:
            return exact
        seen = any_of(self._sightings(members), ABSENT)
        if seen.outcome == FALSE:
            seen = self._by_parts(members) or seen
        if exact.outcome == TRUE:
            return exact if seen.outcome == TRUE else seen
        if seen.outcome == TRUE:
            return seen
        is_moot = exact.reason in (Reason.NOT_A_NAME, Reason.NO_ANALYSER) and wanted.is_known
        return seen if is_moot or (is_only_a_tool and exact.witnesses) else any_of([exact, seen], exact)

    def may_hold(self, file: SourceFile) -> bool:
        wanted = self._wanted
        is_by_name = settings.is_its_file(file.path, wanted) or suffix_of(file.path) in wanted.technology.suffixes
        if is_by_name or (file.is_analysed and clients.may_reach(file, wanted)):
            return True
        return settings.may_name_tools(file.path)

    def _by_parts(self, members: Sequence[Member]) -> Observation | None:
        def search(name: str) -> Observation:
            return WideSearch(self._query._replace(value=name), self._exact, self._is_part).observe(members, ABSENT)

        wanted = self._wanted
        if parts := parts_of(wanted.name):
            return all_of(map(search, parts), ABSENT)
        versioned = None if wanted.is_known else _VERSIONED.fullmatch(wanted.name)
        if versioned and (seen := search(versioned[1])).outcome == TRUE:
            detail = f"it uses {versioned[1]}, but the version was not checked"
            return Observation(UNVERIFIABLE, Reason.PARTLY_UNDERSTOOD, seen.witnesses, detail)
        return None

    def _sightings(self, members: Sequence[Member]) -> Iterator[Observation]:
        wanted, project = self._wanted, self._project
        top = posixpath.commonpath([posixpath.dirname(each.entry.path) for each in members])
        inside = {each: each.entry.path.removeprefix("" if self._is_part else f"{top}/") for each in members}
        samples = tuple(_sample_projects(inside.values()))
        own = [each for each, path in inside.items() if not _FOREIGN.search(path) and not path.startswith(samples)]
        for member in sorted(own, key=lambda each: (is_beside_the_product(inside[each]), inside[each].count("/"))):
            path, is_beside = member.entry.path, is_beside_the_product(inside[member])
            is_settings = settings.may_name_tools(path) or settings.is_its_file(path, wanted)
            if not is_settings and not analyser_of(path):
                continue
            with suppress(Unknowable):  # The narrow meaning has reported it, and absence proves nothing.
                for seen in self._in_file(project.file(member.entry), member.symbol, is_settings, len(members) == 1):
                    if seen.outcome == TRUE and is_beside and not wanted.technology.is_tool:
                        detail = "only its tests, documents or scripts show it"
                        seen = Observation(AMBIGUOUS, OPTIONAL_DEPENDENCY, seen.witnesses, detail)
                    yield seen

    def _in_file(
        self, file: SourceFile, symbol: str | None, is_settings: bool, is_alone: bool
    ) -> Iterator[Observation]:
        if is_settings and not symbol:
            yield from settings.in_settings(file, self._wanted)
        if not file.is_analysed:
            return
        file = file.code
        spans = spans_of(file, self._query._replace(symbol=symbol)) if symbol else WHOLE_FILE
        yield from filter(None, [clients.in_code(self._project, file, spans, self._wanted)])
        if is_alone:
            yield from self._renamed(file, symbol)
        for ancestor in bases_of(self._project, file, symbol) if symbol else ():
            if f".{ancestor.symbol.name}".endswith(f".{self._wanted.name}"):
                yield Observation(TRUE, REACHED, ancestor.chain, f"it inherits from `{ancestor.written}`")
        for reached in reached_from(self._project, file, symbol) if symbol else ():
            with suppress(Unknowable):
                if seen := self._at(self._project.file_at(reached.symbol.path), reached.symbol.name, reached.is_field):
                    witnesses = tuple(dict.fromkeys((*reached.chain, *seen.witnesses)))
                    yield Observation(TRUE, REACHED, witnesses, f"through `{reached.symbol.name}`")

    def _at(self, file: SourceFile, symbol: str, is_field: bool) -> Observation | None:
        options = {**self._query.options, str(Reason.ANNOTATION_ONLY): TRUE} if is_field else self._query.options
        query = self._query._replace(symbol=symbol, options=options)
        with suppress(Unknowable):
            if (seen := self._exact(file, query)).outcome == TRUE:
                return seen
        return clients.in_code(self._project, file.code, spans_of(file.code, query), self._wanted)

    def _renamed(self, file: SourceFile, symbol: str | None) -> Iterator[Observation]:
        """After `yaml = { package = "serde_yaml" }`, code that has `yaml` uses `serde_yaml`."""
        folders = file.path.split("/")[:-1]
        paths = ("/".join([*folders[:size], name]) for size in range(len(folders) + 1) for name in _RENAMING)
        for manifest in map(self._project.file_at, filter(self._project.snapshot.find, paths)):
            for name, line in settings.renames(manifest, self._wanted):
                spelt = name.replace("-", "_") if manifest.path.endswith(".toml") else name
                seen = self._exact(file, self._query._replace(value=spelt, symbol=symbol))
                if seen.outcome == TRUE:
                    detail = f"{manifest.path} names it `{name}`"
                    yield Observation(TRUE, THROUGH_CLIENT, (manifest.witness(line), *seen.witnesses), detail)

    def _language(self, members: Sequence[Member]) -> Observation:
        code = [each.entry for each in members if is_code(each.entry.path)]
        own = [each for each in code if not is_beside_the_product(each.path) and not _SETTINGS_CODE.search(each.path)]
        own = own or code
        its = [each for each in own if suffix_of(each.path) in self._wanted.technology.suffixes]
        if not its:
            return ABSENT._replace(detail=f"none of its own source files is {self._wanted.name}")
        file, share = self._project.file(its[0]), len(its) / len(own)
        witnesses = (file.witness(settings.first_line(file)),)
        detail = f"{len(its)} of its {len(own)} source files" if len(own) > 1 else "by its suffix"
        if self._is_part:
            return Observation(AMBIGUOUS, ITS_LANGUAGE, witnesses, "a file was in it, but its share was not counted")
        if share < _LEAST_SHARE:
            return Observation(AMBIGUOUS, ITS_LANGUAGE, witnesses, f"only {detail}")
        return Observation(TRUE, MAIN_LANGUAGE if share >= _SURE_SHARE else ITS_LANGUAGE, witnesses, detail)


def _sample_projects(paths: Iterable[str]) -> Iterator[str]:
    """The folders with a manifest of their own that lie inside the tests, and the like."""
    for folder, name in map(posixpath.split, paths):
        if name in NAMES and is_beside_the_product(posixpath.dirname(folder)):
            yield f"{folder}/"
