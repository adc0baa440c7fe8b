"""The rule file's format. `audit rules schema` prints it as JSON Schema."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from auditor.core.errors import did_you_mean
from auditor.files.config import Regex, Strict
from auditor.languages.suffixes import LANGUAGES
from auditor.relations.registry import ambiguities, built_in_relations
from auditor.relations.relation import Arguments
from auditor.rules.requirements import Requirement
from auditor.rules.selectors import Selector

RULES_VERSION = 1


def _word(value: Any) -> Any:
    """YAML reads an unquoted `true` as a boolean."""
    return str(value).lower() if isinstance(value, bool) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _named(value: Any) -> Any:
    return {value: None} if isinstance(value, str) else value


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
_Expected = Literal["true", "false", "ambiguous", "unverifiable", "unselected", "pass", "fail"]
Files = dict[str, str | None]
_Arguments = dict[str, dict[str, Any] | None]
RowCheck = Annotated[_Arguments, Field(min_length=1, max_length=1), BeforeValidator(_named, _Arguments | str)]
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
    """A small repository, a fact, and what the rule must say about it."""

    history: list[Files] = Field([], description="Earlier commits, oldest first. A null deletes a file.")
    files: Files = {}
    subjects: dict[str, Names] = {}
    fact: dict[str, Any] | None = None
    facts: list[dict[str, Any]] = []
    against: list[dict[str, Any]] = Field([], description="The rows of another dataset, as with --against.")
    expect: Annotated[_Expected, BeforeValidator(_word, _Expected | bool)]
    reason: str | None = None
    witness: str | None = Field(None, description="PATH:LINE of one of the witnesses.")
    message: str | None = Field(None, description="Words that one of the findings says.")

    @model_validator(mode="after")
    def _has_a_fact(self) -> Self:
        if (self.fact is None) == (not self.facts):
            raise ValueError("a case needs either `fact` or `facts`")
        return self


class Rule(Strict):
    description: str = ""
    select: Selector = {}
    says: list[str] = Field([], description="The phrases by which a claim says it, such as `{subject} uses {value}`.")
    occurrence: bool = Field(False, description="A claim that it happens under some condition implies the check.")
    reported_as: dict[Literal["plain", "negated", "past"], str] = Field({}, description="Another name for some forms.")
    truth: CheckSpec | None = Field(None, description="Derives the label.")
    tense: Literal["now", "past"] | None = Field(None, description="`past` when the rule's wording is in the past.")
    assertion: CheckSpec | None = Field(None, alias="assert", description="Must hold for each fact. Never relabels.")
    group_by: Names = []
    require: list[Requirement] = Field([], description="Invariants on each group of rows. They never relabel.")
    check: RowCheck | None = Field(None, description="A general check of rows, and its arguments. It never relabels.")
    severity: Severity = "error"
    message: str = ""
    options: Options = {}
    tests: dict[str, Case] = {}

    @model_validator(mode="after")
    def _one_job(self) -> Self:
        if [bool(self.truth), bool(self.assertion), bool(self.require), bool(self.check)].count(True) != 1:
            raise ValueError("a rule has exactly one of `truth`, `assert`, `require` and `check`")
        if self.says and not self.truth:
            raise ValueError("`says` goes with `truth`")
        if self.group_by and not self.require:
            raise ValueError("`group_by` goes with `require`")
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
    kind: str | None = Field(None, description="What the rows are, when they are not labelled claims.")
    records: str | None = None
    fields: dict[str, str] = Field({}, description="Each of the dataset's own columns, and the field it holds.")
    labelled: bool | None = Field(None, description="False for rows with no claim or label, such as scenarios.")
    answer_fields: Names = Field([], description="Columns that are meant to give the label away.")


class RuleFile(Strict):
    version: Literal[1] = 1
    description: str = ""
    extends: Names = []
    commit: str | None = Field(None, description="The revision to audit, unless the dataset pins one.")
    subjects: dict[str, Names] | str | None = Field(None, description="The subject map, or the path of one.")
    repos: dict[str, str] = Field({}, description="The folder for each value of the `repo` field.")
    dataset: DatasetSpec = Field(default_factory=DatasetSpec.model_construct)
    options: Options = {}
    severity: dict[str, Severity | Literal["off"]] = {}
    rules: dict[str, Rule] = {}
    waivers: list[Waiver] = []
