"""The citations in a dataset's rows, each settled at its row's own commit."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from auditor.core import limits
from auditor.core.errors import AuditError, abridge
from auditor.core.observations import Reason, Unknowable
from auditor.core.rows import FACT_FIELDS, Row
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.markdown import MarkdownTable
from auditor.datasets.table import fold
from auditor.engine.repositories import Repositories
from auditor.engine.setting import Place
from auditor.files.patterns import search
from auditor.grounding.citations import Citation, find_citations
from auditor.grounding.gold import gold_locations, is_empty, is_too_long, looks_like_locations, structure_of
from auditor.grounding.references import ReferenceResolver
from auditor.grounding.removed_words import RemovedWords
from auditor.grounding.resolution import CitationContext, Resolution
from auditor.grounding.tree import Tree, Vocabulary
from auditor.languages.cache import OutlineCache
from auditor.results.code import CodeReference, ReferenceKind

_ROWS_SAMPLED = 50
_RESOLVERS_KEPT = 4


class Cited(NamedTuple):
    row: Row
    field: str
    citation: Citation
    # The text that the citation's offsets count in. Empty where it has none.
    written: str
    is_gold: bool
    is_document: bool
    # Where it stands in the dataset.
    file: str
    line: int | None
    resolution: Resolution
    # Whether a fix gives it its new path.
    is_mended: bool = False

    def reference(self) -> CodeReference:
        citation, resolution = self.citation, self.resolution
        return CodeReference(
            text=citation.text,
            status=resolution.status,
            id=self.row.id,
            line=self.line,
            field=self.field,
            kind=ReferenceKind.SYMBOL if citation.symbol else ReferenceKind.PATH,
            lines=citation.lines,
            path=resolution.path,
            commit=resolution.commit,
            replacement=resolution.new_text,
            detail=resolution.detail,
        )


class _Passage(NamedTuple):
    field: str
    is_gold: bool
    citations: list[Citation]
    written: list[str]


class CitationReaders:
    """One for each choice of fields, since a reader looks through history for all its rows at once."""

    def __init__(self, dataset: Dataset, repositories: Repositories) -> None:
        self._dataset, self._repositories = dataset, repositories
        self.reader = cache(self._new_reader)
        self.gold_fields = cache(partial(_gold_columns, dataset))
        # All that they read.
        self.fields: list[str] = []

    def _new_reader(self, text: Sequence[str], locations: Sequence[str], except_for: Sequence[str]) -> "Reader":
        reader = Reader(self._dataset, self._repositories, text, self.gold_fields(locations), except_for)
        self.fields += [field for field in (*reader.texts, *reader.golds) if field not in self.fields]
        return reader


class Reader:
    def __init__(
        self,
        dataset: Dataset,
        repositories: Repositories,
        text: Sequence[str],
        golds: Sequence[str],
        except_for: Sequence[str],
    ) -> None:
        self._dataset, self._repositories, self._except, self.golds = dataset, repositories, except_for, golds
        named = (field for field in _named(dataset, text) if field not in self.golds)
        self.texts = [field for field in named if not _mostly(_is_diff, _sample(dataset, field))]
        if not self.texts and not self.golds:
            self.texts = [field for field in dataset.columns if any(map(_is_prose, _sample(dataset, field)))]
        if not self.texts and not self.golds:
            raise AuditError(
                f"{dataset.name}: no column holds text or gold locations; its columns are "
                f"{abridge(dataset.table.columns, 30)}. Name one with --field 'COLUMN=text' or --field 'COLUMN=gold'"
            )
        self._passages = {row.position: list(self._read(row)) for row in dataset.rows}
        citations = (each for row in self._passages.values() for passage in row for each in passage.citations)
        self._vocabulary = Vocabulary({word for each in citations for word in each.symbol.split(".")})
        self._removed: dict[Path, RemovedWords] = {}
        self._resolver = lru_cache(_RESOLVERS_KEPT)(self._new_resolver)

    def resolve(self, row: Row) -> list[Cited]:
        """At the row's own commit. Raises Unknowable when that cannot be read."""
        if any(is_too_long(text) for field in (*self.texts, *self.golds) for text in self._texts(row, field)):
            raise Unknowable(
                Reason.FILE_TOO_LARGE, f"a text is over the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB"
            )
        place = self._repositories.place(row.claim)
        file, first_line = self._dataset.table.place(row.position)
        is_document = Path(file).suffix.lower() in MarkdownTable.suffixes
        folder = None
        if is_document:
            folder = posixpath.dirname(
                self._repositories.engine.observer(place.repo).repository.relative(Path(file)) or ""
            )
        cited = []
        for field, is_gold, citations, written in self._passages[row.position]:
            resolutions = self._resolver(place).resolve(citations, CitationContext(folder, is_gold))
            for citation, text, resolution in zip(citations, written, resolutions, strict=True):
                line = citation.line if is_document else first_line
                if not any(search(pattern, citation.text) for pattern in self._except):
                    cited.append(Cited(row, field, citation, text, is_gold, is_document, file, line, resolution))
        return cited

    def _read(self, row: Row) -> Iterator[_Passage]:
        for field in self.texts:
            for text in self._texts(row, field):
                citations = [] if is_too_long(text) else find_citations(text)
                yield _Passage(field, False, citations, [text] * len(citations))
        for field in self.golds:
            cell = row.claim.extra.get(field)
            found = [] if is_too_long(cell) else list(gold_locations(cell))
            yield _Passage(field, True, [each.citation for each in found], [each.written for each in found])

    def _texts(self, row: Row, field: str) -> list[str]:
        cell = row.claim.extra.get(field)
        return [
            each
            for each in (cell if isinstance(cell, list) else [cell])
            if isinstance(each, str) and not _is_diff(each)
        ]

    def _new_resolver(self, place: Place) -> ReferenceResolver:
        observer = self._repositories.engine.observer(place.repo)
        folder = self._repositories.engine.setting.cache_folder
        cache = OutlineCache(folder) if folder else None
        removed = self._removed.setdefault(place.repo, RemovedWords(self._vocabulary, cache))
        return ReferenceResolver(
            observer.repository, Tree(observer.view(place.commit).project, self._vocabulary), removed
        )


def _gold_columns(dataset: Dataset, names: Sequence[str]) -> list[str]:
    """The fields with one of these names, unless they hold prose. Failing those, any whose cells are locations."""
    named = [field for field in _named(dataset, names) if not _mostly(_is_prose, _sample(dataset, field))]
    others = (field for field in dataset.columns if field not in (*FACT_FIELDS, "text"))
    return named or [field for field in others if _mostly(looks_like_locations, _sample(dataset, field))]


def _named(dataset: Dataset, names: Sequence[str]) -> list[str]:
    return [field for field in dataset.columns if any(fnmatchcase(fold(field), fold(name)) for name in names)]


def _sample(dataset: Dataset, field: str) -> list[object]:
    cells = (row.claim.extra.get(field) for row in dataset.rows)
    return list(islice((cell for cell in cells if not is_empty(cell)), _ROWS_SAMPLED))


def _mostly(fits: Callable[[object], bool], cells: Sequence[object]) -> bool:
    return sum(map(fits, cells)) * 2 > len(cells)


def _is_prose(cell: object) -> bool:
    is_text = isinstance(structure_of(cell), str) and " " in str(cell).strip()
    return is_text and not looks_like_locations(cell) and not _is_diff(cell)


def _is_diff(cell: object) -> bool:
    return str(cell).startswith(("diff --git ", "--- a/"))
