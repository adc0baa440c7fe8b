"""What `require` can ask of a group of rows."""

from typing import Self

from pydantic import Field, model_validator

from auditor.files.config import Regex, Strict
from auditor.rules.selectors import Value


class Bounds(Strict):
    min: int = 0
    max: int | None = None


class Occurs(Strict):
    of: list[str] = Field(description="The fields that hold the tokens. A token that ends in * is a stem.")
    matches: Regex | None = Field(None, description="Picks the tokens out of running text. By default a value is one.")
    except_: list[str] = Field([], alias="except", description="Tokens to pass over.")
    in_: list[str] = Field(alias="in", description="The fields to look in, for a whole word in any case.")


class Distance(Strict):
    """In words and punctuation marks added, dropped or replaced. With no bound, each distance is reported."""

    of: list[str]
    min: int | None = None
    max: int | None = None


class Requirement(Strict):
    """Exactly one key."""

    size: int | Bounds | None = Field(None, description="How many rows the group has.")
    same: list[str] | None = Field(None, description="Fields on which the group's rows agree.")
    differ: list[str] | None = Field(None, description="Fields that no two of the group's rows share.")
    present: list[str] | None = Field(None, description="Fields that every row fills.")
    one_of: dict[str, list[Value]] | None = Field(None, description="The vocabulary of each field, where it is filled.")
    spelt_as: dict[str, list[Value]] | None = Field(
        None, description="Known words of each field. Another word is allowed, unless it looks like a slip for one."
    )
    boolean: list[str] | None = Field(None, description="Fields that are true, false or empty, as a label may be.")
    any_present: list[str] | None = Field(None, description="Fields of which every row fills at least one.")
    occurs: Occurs | None = Field(None, description="Tokens in some fields of a row that occur in others.")
    distance: Distance | None = Field(None, description="How far each row's text is from that of the group's first.")

    @property
    def measured(self) -> list[str]:
        """The fields whose text it reads. A misspelt one would let every row pass."""
        kind = self.occurs or self.distance
        return kind.of if kind else self.boolean or []

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1 or getattr(self, next(iter(self.model_fields_set))) is None:
            raise ValueError("a requirement has exactly one key; list several")
        return self
