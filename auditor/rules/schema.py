"""The rule file's format. `audit rules schema` prints it as JSON Schema."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, create_model, model_validator

from auditor.core.errors import did_you_mean
from auditor.core.rows import FACT_FIELDS, ITEM_FIELDS, Kind
from auditor.files.config import Regex, Strict
from auditor.languages.suffixes import LANGUAGES
from auditor.relations.registry import ambiguities, built_in_relations
from auditor.relations.relation import Arguments
from auditor.rules.selectors import Selector

RULES_VERSION = 2


def _word(value: Any) -> Any:
    """YAML reads an unquoted `true` as a boolean."""
    return str(value).lower() if isinstance(value, bool) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | bool) else value


def _numbered(cases: Any) -> Any:
    return {str(number): case for number, case in enumerate(cases, 1)} if isinstance(cases, list) else cases


def _known_fields(fields: dict[str, str]) -> dict[str, str]:
    for name in fields:
        if name not in (known := dict.fromkeys((*ITEM_FIELDS, *FACT_FIELDS))):
            raise ValueError(f"no field '{name}'{did_you_mean(name, known) or '; they are ' + ', '.join(known)}")
    return fields


def _known_ambiguities(options: dict[str, str]) -> dict[str, str]:
    for reason in options:
        if reason not in ambiguities():
            hint = did_you_mean(reason, ambiguities()) or f"; they are {', '.join(ambiguities())}"
            raise ValueError(f"'{reason}' is no ambiguous case{hint}")
    return options


def _known_language(language: str) -> str:
    if language not in LANGUAGES:
        raise ValueError(f"unknown language '{language}'{did_you_mean(language, LANGUAGES)}")
    return language


Severity = Literal["error", "warning", "info"]
Names = Annotated[list[str], BeforeValidator(_listed, list[str] | str)]
_Outcome = Literal["true", "false", "ambiguous"]
Options = Annotated[
    dict[str, Annotated[_Outcome, BeforeValidator(_word, _Outcome | bool)]], AfterValidator(_known_ambiguities)
]
_Expected = Literal["true", "false", "ambiguous", "unverifiable", "unselected", "pass", "fail", "not-checked"]
Files = dict[str, str | None]
Cel = Annotated[str, BeforeValidator(_word, str | bool)]
Cels = Annotated[list[Cel], BeforeValidator(_listed, list[Cel] | Cel)]
_KIND = "For a definition, what it must be, such as class or property. Empty for any."


class InSubject(Strict):
    subject: str = Field("$subject", alias="in", description="A path, folder, glob, file::Symbol or mapped name.")


class Named(InSubject):
    name: str
    kind: str = Field("", description=_KIND)


class Text(InSubject):
    text: str | None = None
    regex: str | None = None
    ignore_case: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.text is None) == (self.regex is None):
            raise ValueError("give either `text` or `regex`")
        return self


class Quoted(InSubject):
    text: str


class Syntax(InSubject):
    pattern: str
    language: Annotated[str, AfterValidator(_known_language)] | None = None


class Location(Strict):
    path: str


class Holds(InSubject):
    """A relation named by a field or capture, or one that a package adds."""

    relation: str
    value: str = "$value"
    kind: str = Field("", description=_KIND)
    abbreviated: bool = Field(False, description="`in` comes from prose, where a path may lack its first folders.")


class At(Strict):
    rev: str
    check: "CheckSpec | None" = Field(None, description="By default, the fact's own claim in the present tense.")


class EachCase(Strict):
    matches: Regex | None = None
    check: "CheckSpec"


class Each(Strict):
    """One check for every item of a list field. The first case that matches `$item` gives it."""

    of: str
    need: Literal["all", "any"] = "all"
    cases: list[EachCase] = Field(min_length=1)


_ARGUMENTS = {
    Arguments.NAME: Named,
    Arguments.TEXT: Text,
    Arguments.QUOTED: Quoted,
    Arguments.PATTERN: Syntax,
    Arguments.PATH: Location,
}

if TYPE_CHECKING:
    _Relations = Strict
else:
    # One key for each relation, so that a new one needs no line here.
    _keys = {name: (_ARGUMENTS[each.arguments] | str | None, None) for name, each in built_in_relations().items()}
    _Relations = create_model("Relations", __base__=Strict, **_keys)


class CheckSpec(_Relations):
    """Exactly one key."""

    holds: Holds | None = None
    all: list["CheckSpec"] | None = Field(None, min_length=1)
    any: list["CheckSpec"] | None = Field(None, min_length=1)
    not_: "CheckSpec | None" = Field(None, alias="not")
    ever: "CheckSpec | None" = None
    at: At | None = None
    each: Each | None = None
    unknown: str | None = Field(
        None, description="Always unverifiable, for this reason. It marks what no check covers."
    )

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1 or getattr(self, next(iter(self.model_fields_set))) is None:
            raise ValueError("a check has exactly one key; combine several with `all` or `any`")
        return self


class Case(Strict):
    """Rows, perhaps a small repository, and what the rule must say about them."""

    row: dict[str, Any] | None = None
    rows: list[dict[str, Any]] = []
    fact: dict[str, Any] | None = Field(None, description="A row that is a claim about code.")
    facts: list[dict[str, Any]] = []
    parent: dict[str, Any] | None = Field(None, description="The record that holds the rows, for a nested layout.")
    data: dict[str, Any] = Field({}, description="What each side file holds.")
    history: list[Files] = Field([], description="Earlier commits, oldest first. A null deletes a file.")
    files: Files = {}
    subjects: dict[str, Names] = {}
    expect: Annotated[_Expected, BeforeValidator(_word, _Expected | bool)]
    fixed: dict[str, Any] | None = Field(None, description="The new value of each field that the rule fixes.")
    reason: str | None = None
    witness: str | None = Field(None, description="PATH:LINE of one of the witnesses.")
    message: str | None = Field(None, description="Words that one of the findings says.")

    @model_validator(mode="after")
    def _has_a_row(self) -> Self:
        if [self.row is not None, self.fact is not None, bool(self.rows), bool(self.facts)].count(True) != 1:
            raise ValueError("a case needs either `row` or `rows`")
        return self

    @property
    def records(self) -> list[dict[str, Any]]:
        return self.rows or self.facts or [self.row or self.fact or {}]


class Assertion(Strict):
    """One of several things that a rule asserts. What it leaves out is the rule's."""

    that: Cel
    message: str | None = None
    severity: Severity | None = None
    field: str | None = None


_Asserted = Annotated[
    Annotated[Cel, Tag("expression")] | Annotated[list[Assertion], Tag("several")] | Annotated[CheckSpec, Tag("code")],
    Discriminator(lambda given: {dict: "code", list: "several"}.get(type(given), "expression")),
]
_Cases = dict[str, Case]


class Rule(Strict):
    description: str = ""
    when: Cel | None = Field(None, description="The rows that it is about.")
    each: Cel | None = Field(None, description="A list. The rule is about each element, as `it`.")
    group_by: Cels = Field([], description="The rule is about each group of `rows` that agree on this.")
    asserted: _Asserted | None = Field(None, alias="assert", description="What must hold. It never relabels a fact.")
    message: str = Field("", description="What is wrong. An expression in braces is replaced by its value.")
    advice: str = Field("", description="What to do about it.")
    note: str = Field("", description="What it leaves open, even for a row that passes. The report says so.")
    field: str | None = Field(None, description="The field that a finding is about.")
    severity: Severity = "error"
    fix: dict[str, Cel] = Field({}, description="The right value of each field, for `audit correct`.")
    reported_as: str | dict[Literal["plain", "negated", "past"], str] = Field(
        {}, description="Another name for its findings, or for some forms of its phrases."
    )
    select: Selector = Field({}, description="The claims about code that it is about.")
    says: list[str] = Field([], description="The phrases by which a claim says it, such as `{subject} uses {value}`.")
    occurrence: bool = Field(False, description="A claim that it happens under some condition implies the check.")
    truth: CheckSpec | None = Field(None, description="Derives the label.")
    tense: Literal["now", "past"] | None = Field(None, description="`past` when the rule's wording is in the past.")
    options: Options = {}
    tests: Annotated[_Cases, BeforeValidator(_numbered, _Cases | list[Case])] = {}

    @property
    def assertion(self) -> CheckSpec | None:
        """Where it asserts a relation about code."""
        return self.asserted if isinstance(self.asserted, CheckSpec) else None

    @property
    def computes(self) -> bool:
        """Whether it asserts expressions."""
        return isinstance(self.asserted, str | list)

    @property
    def names_by_form(self) -> Mapping[Any, str]:
        return {} if isinstance(self.reported_as, str) else self.reported_as

    @property
    def other_names(self) -> list[str]:
        return [self.reported_as] if isinstance(self.reported_as, str) else list(self.reported_as.values())

    @model_validator(mode="after")
    def _one_job(self) -> Self:
        if bool(self.truth) == bool(self.asserted):
            raise ValueError("a rule has exactly one of `assert` and `truth`")
        if self.says and not self.truth:
            raise ValueError("`says` goes with `truth`")
        if self.computes and self.select:
            raise ValueError("`select` goes with a relation about code; choose the rows with `when`")
        if not self.computes and (keys := self.model_fields_set & {"when", "each", "group_by", "fix"}):
            raise ValueError(f"`{min(keys)}` goes with an `assert` that is an expression")
        if isinstance(self.reported_as, str) and not self.computes:
            raise ValueError("`reported_as` takes a name for each form of the phrases")
        if self.group_by and self.fix:
            raise ValueError("a `fix` is for one row, so it cannot go with `group_by`")
        return self


class Waiver(Strict):
    rule: str | None = None
    ids: Names = []
    id: str | None = None
    field: str | None = None
    reason: str = Field(pattern=r"\S")

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not (self.rule or self.ids or self.id):
            raise ValueError("a waiver needs `rule`, `ids` or both")
        return self


class DatasetSpec(Strict):
    kind: Kind | None = Field(None, description="What the rows are. By default, their layout tells.")
    noun: str | None = Field(None, description="What reports call one row.")
    records: str | None = None
    fields: dict[str, str] = Field({}, description="Each of the dataset's own columns, and the field it holds.")
    columns: dict[str, Names] = Field({}, description="The names that each field usually has, the likeliest first.")
    answer_fields: Names = Field([], description="Columns that are meant to give the label away.")
    when: Cel | None = Field(None, description="For a pack: it is added to any set of items that passes this.")


class Join(Strict):
    file: str = Field(description="Inside the dataset's folder. {name} and {stem} are those of the dataset's file.")
    by: str = Field("id", description="The column that both files have, or `position`.")
    to: str | None = Field(None, description="The other file's name for that column, if it has its own.")
    many: bool = Field(False, description="A record gains the list of all its records there.")


class Layout(Strict):
    """How records become rows."""

    description: str = Field("", description="How reports say that the file was read.")
    when: Cel | None = Field(None, description="For a pack: it is chosen for records that pass this.")
    join: dict[str, Join] = Field({}, description="Each record gains its record of another file, under this name.")
    rows: Cels = Field([], description="The list of rows that a record holds; several, for several levels.")
    fields: Annotated[dict[str, Cel], AfterValidator(_known_fields)] = {}


class RuleFile(Strict):
    version: Literal[1, 2] = 2
    description: str = ""
    extends: Names = []
    layout: Layout | None = None
    data: dict[Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")], str] = Field(
        {}, description="Side files inside the dataset's folder, each a variable of that name."
    )
    commit: str | None = Field(None, description="The revision to audit, unless the dataset pins one.")
    subjects: dict[str, Names] | str | None = Field(None, description="The subject map, or the path of one.")
    repos: dict[str, str] = Field({}, description="The folder for each value of the `repo` field.")
    technologies: dict[str, dict[Literal["also", "code", "files", "commands", "words"], Names]] = Field(
        {}, description="What shows that a project uses each technology, besides the shipped table."
    )
    dataset: DatasetSpec = Field(default_factory=DatasetSpec.model_construct)
    options: Options = {}
    severity: dict[str, Severity | Literal["off"]] = {}
    rules: dict[str, Rule] = {}
    waivers: list[Waiver] = []
