"""What the engine, the rule language and the evidence builders need to know of a relation.

A relation is a module in this folder that has `RELATION`. Subclass the protocol to get its defaults.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from auditor.core.observations import FALSE, TRUE, Observation, Proof
from auditor.languages.project import Project
from auditor.languages.search import Focus as Focus
from auditor.languages.source import SourceFile
from auditor.relations.query import Query
from auditor.subjects.patterns import Pattern, SubjectMap
from auditor.subjects.scope import Member, Scope

Options = Mapping[str, object]


class Arguments(Enum):
    """What a rule gives the relation, besides `in`."""

    NAME = auto()  # `name`
    TEXT = auto()  # `text` or `regex`, and `ignore_case`
    QUOTED = auto()  # `text`
    PATTERN = auto()  # `pattern` and `language`
    PATH = auto()  # `path`, which stands in for the subject


class Statement(NamedTuple):
    """What a file says, as a claim of some relation would put it. Evidence shows these, and generators propose them."""

    # The definition that it is about; empty for the file.
    symbol: str
    value: str
    line: int
    # Values of one sort could be mistaken for each other, as two defaults of `timeout` could. None proposes no fact.
    sort: str | None = ""
    # A name in the value whose own definition has a bearing on the claim.
    rests_on: str = ""


class Question(Protocol):
    """One relation's value and subject, as a rule's check holds them."""

    @property
    def op(self) -> str: ...
    @property
    def value(self) -> str: ...
    @property
    def subject(self) -> str | None: ...
    @property
    def options(self) -> Options: ...


class Asked(NamedTuple):
    """A question that one relation puts to another."""

    op: str
    value: str
    subject: str | None
    options: Options


class Site(Protocol):
    """A repository at one commit. Its methods raise Unknowable for a subject that cannot be resolved."""

    @property
    def project(self) -> Project: ...
    @property
    def subjects(self) -> SubjectMap: ...

    def patterns(self, subject: str | None) -> tuple[Pattern, ...]: ...

    def scope(self, subject: str | None) -> Scope: ...

    def query(self, question: Question, symbol: str | None = None) -> Query: ...

    def no_subject(self, question: Question) -> Observation:
        """What to say when the subject's scope is empty."""

    def in_each_file(self, question: Question) -> Observation:
        """The relation's `check` of every file in the subject, combined."""


class Relation(Protocol):
    name: str
    # One line for a model that restates claims. A relation without one is not offered to it.
    meaning: str = ""
    arguments: Arguments = Arguments.NAME
    focus: Focus = Focus.WORDS
    # Whether its value is a name in code, which only an analysed language can resolve.
    resolves_names: bool = False
    # Whether a change to any file may change the outcome, so that the past is asked commit by commit.
    spans_files: bool = False
    # If so, the paths or globs of those that may. The empty path is the whole tree.
    watched: tuple[str, ...] = ("",)
    # Whether it says where a name lives. If so, a missing file makes it false, and history follows the name's moves.
    locates_name: bool = False
    # The kinds of definition that a subject with no file may be taken for, as outlines call them.
    subject_kinds: tuple[str, ...] = ("class", "function", "module")
    # For one that has `statements`: what a list of its values is called, and how a generated claim is worded.
    caption: str = ""
    wording: str = ""
    # The relation that says more about a name which a statement rests on.
    explained_by: str = ""
    # The cases that careful people label differently, each with a phrase. Rule options move them to true or false.
    ambiguities: Mapping[str, str] = {}
    # What to do about each of its own reasons for an unverifiable fact.
    advice: Mapping[str, str] = {}

    @property
    def is_about_a_path(self) -> bool:
        return self.arguments is Arguments.PATH

    def check(self, file: SourceFile, query: Query) -> Observation:
        """What one file shows."""

    def observe(self, site: Site, question: Question) -> Observation:
        """A relation that needs the tree as a whole replaces this."""
        return site.in_each_file(question)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """What lets its observation overrule the label of a sentence. A false has none, unless a relation names one."""
        return Proof.WITNESS if seen.outcome == TRUE and seen.witnesses else None

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        """False where the file is ruled out. History asks this of every version, so the bytes should settle it."""
        return self.check(file, query).outcome != FALSE

    def words_needed(self, value: str, options: Options) -> Sequence[str] | None:
        """A file that has none of these words, in any letter case, need not be asked. None if any file may matter."""
        return None

    def second_names(self, value: str, project: Project) -> Sequence[str]:
        """The words by which a file may bear on the value without spelling it."""
        return ()

    def may_hold_unspelt(self, value: str) -> bool:
        """Whether another module's second name could make it hold. If so, history parses each version of the file."""
        return False

    def mistaken_for(self, value: str) -> str | None:
        """A relation that the claim may mean instead. If that held anywhere in the past, this one is not false."""
        return None

    def read_again(self, file: SourceFile, query: Query, seen: Observation) -> Observation:
        """For the second reading of what is not false: the answer of another parser, with its name as `reader`."""
        again = self.check(file, query._replace(exact=True))
        return again._replace(reader=file.analyser.exact_reader or "") if self.resolves_names else again

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        """For the second reading of a false: the name whose every place it must explain, and what is asked of it."""
        return re.findall(r"\w+", value), self.focus

    def files_read(self, site: Site, question: Question) -> Iterable[Member]:
        """Those that a false rests on."""
        return site.scope(question.subject).members

    def statements(self, file: SourceFile) -> Iterable[Statement]:
        return ()

    def search_term(self, value: str, options: Options) -> str:
        """The name or text that evidence is looked up by."""
        return value
