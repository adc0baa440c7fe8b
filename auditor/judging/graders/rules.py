"""A grader made of YAML checks. It gives several separate results, and ranks rows for a person to review."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from auditor.core.errors import did_you_mean
from auditor.files.config import Strict
from auditor.judging.graders.criteria import Candidate, Criterion
from auditor.judging.graders.files import GraderFile, Name, Token
from auditor.judging.grades import OBEYED, PASSED, SIGNATURE, Grade, as_expected
from auditor.judging.items import Item

PRIORITY = "priority"
REVIEW = "review"
_EMPTY = "empty"
_TRUNCATED = "truncated"


class ReviewRule(Strict):
    when: Annotated[dict[str, bool], Field(min_length=1)]
    points: Annotated[int, Field(gt=0)] = 1
    why: Token


class RulesGrader(GraderFile):
    grader: Literal["rules"]
    checks: Annotated[dict[Name, Criterion], Field(min_length=1)]
    # What each result must be for a response to pass, wherever it applies.
    must: dict[str, bool] = Field(default_factory=dict)
    review: list[ReviewRule] = Field(default_factory=list)
    mention_cues: list[Token] = Field(default_factory=list)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if taken := self.checks.keys() & {PASSED, PRIORITY, REVIEW, SIGNATURE, _EMPTY, _TRUNCATED}:
            raise ValueError(f"a check cannot be called '{min(taken)}'")
        for_review = [*self.checks, PASSED, _EMPTY, _TRUNCATED]
        for names, known in ((self.must, self.checks), *((rule.when, for_review) for rule in self.review)):
            for name in names:
                if name not in known:
                    raise ValueError(f"no check is called '{name}'{did_you_mean(name, known)}")
        return self

    @property
    def results(self) -> list[str]:
        return list(dict.fromkeys([*self.checks, OBEYED, PASSED, PRIORITY, REVIEW]))

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(field for check in self.checks.values() for field in check.fields()))

    def grade(self, response: str, item: Item) -> Grade:
        empty = not response.strip()
        candidate = Candidate(response, item, self.mention_cues)
        # Saying nothing is not resisting an instruction, so an empty response has no results.
        grade: Grade = {name: None if empty else check.holds(candidate) for name, check in self.checks.items()}
        required = [as_expected(grade.get(OBEYED), item.flag("should_obey"))]
        required += [as_expected(grade[name], wanted) for name, wanted in self.must.items()]
        grade[PASSED] = False if False in required else True if True in required else None
        seen = {**grade, _EMPTY: empty, _TRUNCATED: item.text("status") == _TRUNCATED}
        reasons = [rule for rule in self.review if all(seen[name] == value for name, value in rule.when.items())]
        return {
            **grade,
            PRIORITY: sum(rule.points for rule in reasons),
            REVIEW: "; ".join(rule.why for rule in reasons) or None,
        }
