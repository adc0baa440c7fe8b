"""What the YAML files of all kinds of grader share."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, SerializerFunctionWrapHandler, StringConstraints, model_serializer

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import fingerprint
from auditor.files.bundled import bundled
from auditor.files.config import Strict

FILE_VERSION = 1
NAME = r"[A-Za-z][A-Za-z0-9_-]*"


def _supported(version: int) -> int:
    if version != FILE_VERSION:
        raise ValueError(f"format {version} needs a newer version of auditor")
    return version


def _as_text(value: Any) -> Any:
    return cell_text(value) if isinstance(value, bool) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Version = Annotated[int, AfterValidator(_supported)]
Token = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_as_text)]
# One token, or a list of them.
Tokens = Annotated[list[Token], BeforeValidator(_as_list)]
Name = Annotated[str, StringConstraints(pattern=f"^{NAME}$")]


class Extended(Strict):
    """A key that came after the first release counts in a fingerprint only where it is written."""

    later_keys: ClassVar[tuple[str, ...]] = ()

    @model_serializer(mode="wrap")
    def _as_written(self, dump: SerializerFunctionWrapHandler) -> Any:
        unwritten = set(self.later_keys) - self.model_fields_set
        return {key: value for key, value in dump(self).items() if key not in unwritten}


class GraderFile(Extended):
    format_version: Version = FILE_VERSION
    description: str = ""

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.model_dump(mode="json", exclude={"description"}))


def shipped_or_file(name: str, folder: str, noun: str, also: tuple[str, ...] = ()) -> Path:
    """A file shipped under `rules/<folder>`, by name, or else the user's own."""
    shipped = {path.stem: path for path in sorted(bundled("rules", folder).glob("*.yaml"))}
    if name in shipped:
        return shipped[name]
    if Path(name).exists() or Path(name).suffix:
        return Path(name)
    names = [*shipped, *also]
    raise AuditError(f"no {noun} '{name}'{did_you_mean(name, names)}; give a YAML file or one of {', '.join(names)}")
