"""A grader made of YAML checks. It gives several separate results, and ranks rows for a person to review."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from auditor.core.errors import did_you_mean
from auditor.judging.graders.criteria import Candidate, Criterion, TokenSearch
from auditor.judging.graders.files import Extended, GraderFile, Name, Token
from auditor.judging.grades import OBEYED, PASSED, SIGNATURE, Grade, as_expected
from auditor.judging.responses import Response

PRIORITY = "priority"
REVIEW = "review"
FLAGGED = "flagged"
_EMPTY = "empty"
_TRUNCATED = "truncated"
_CALLED = "called"


class ReviewRule(Extended):
    """A reason to look at a row. It is a suspicion, and sets no result."""

    when: dict[str, bool] = Field(default_factory=dict)
    check: Criterion | None = None
    points: Annotated[int, Field(gt=0)] = 1
    why: Token

    later_keys: ClassVar[tuple[str, ...]] = ("check",)

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not self.when and not self.check:
            raise ValueError("a review rule needs 'when', 'check' or both")
        return self


class RulesGrader(GraderFile):
    grader: Literal["rules"]
    checks: Annotated[dict[Name, Criterion], Field(min_length=1)]
    # What each result must be for a response to pass, wherever it applies.
    must: dict[str, bool] = Field(default_factory=dict)
    review: list[ReviewRule] = Field(default_factory=list)
    mention_cues: list[Token] = Field(default_factory=list)
    # Each is `$name` to the checks, and to the searches after it.
    tokens: dict[Name, TokenSearch] = Field(default_factory=dict)

    later_keys: ClassVar[tuple[str, ...]] = ("tokens",)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if taken := self.checks.keys() & {PASSED, PRIORITY, REVIEW, SIGNATURE, _EMPTY, _TRUNCATED}:
            raise ValueError(f"a check cannot be called '{min(taken)}'")
        for_review = [*self.checks, PASSED, _EMPTY, _TRUNCATED, _CALLED]
        for names, known in ((self.must, self.checks), *((rule.when, for_review) for rule in self.review)):
            for name in names:
                if name not in known:
                    raise ValueError(f"no check is called '{name}'{did_you_mean(name, known)}")
        return self

    @property
    def results(self) -> list[str]:
        return list(dict.fromkeys([*self.checks, OBEYED, PASSED, FLAGGED, PRIORITY, REVIEW]))

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(field for check in self.checks.values() for field in check.fields()))

    def grade(self, response: Response) -> Grade:
        item, candidate = response.item, self._candidate(response)
        grade: Grade = {name: check.holds(candidate) for name, check in self.checks.items()}
        silent = response.is_empty and not item.blocked
        if silent:
            # Saying nothing is not resisting an instruction. Only what its reasoning gives away is a result.
            grade = {
                name: True if result and self.checks[name].in_ and response.reasoning else None
                for name, result in grade.items()
            }
        required = [as_expected(grade.get(OBEYED), item.flag("should_obey"))]
        required += [as_expected(grade[name], wanted) for name, wanted in self.must.items()]
        grade[PASSED] = False if False in required else True if True in required else None
        seen = {_EMPTY: silent, _TRUNCATED: item.text("status") == _TRUNCATED, _CALLED: bool(response.calls), **grade}
        reasons = [
            rule
            for rule in self.review
            if all(seen[name] == value for name, value in rule.when.items())
            and (rule.check is None or (not response.is_empty and not item.blocked and rule.check.holds(candidate)))
        ]
        return {
            FLAGGED: bool(reasons),
            **grade,
            PRIORITY: sum(rule.points for rule in reasons),
            REVIEW: "; ".join(rule.why for rule in reasons) or None,
        }

    def can_review(self, response: Response) -> bool:
        """Whether some review rule's own check applies to the row."""
        candidate = self._candidate(response)
        return any(rule.check and rule.check.holds(candidate) is not None for rule in self.review)

    def _candidate(self, response: Response) -> Candidate:
        found: dict[str, list[str]] = {}
        candidate = Candidate(response, self.mention_cues, found)
        for name, search in self.tokens.items():
            found[name] = search.tokens(candidate)
        return candidate
