"""`audit probe`."""

from enum import StrEnum

from auditor.results.base import Output, Part
from auditor.results.calls import Settings


class Aspect(StrEnum):
    REACHABLE = "reachable"
    PIN = "pin"
    PROVIDERS = "providers"
    VERDICT = "verdict"
    REPEATS = "repeats"


class ProbeStep(Part):
    name: Aspect
    # None is a note, which fails nothing.
    ok: bool | None
    message: str


class ListedProvider(Part):
    # What --pin-provider takes, and what replies call the provider.
    slug: str | None
    name: str | None
    quantization: str | None
    # None when the listing does not say.
    parameters: list[str] | None
    # Per token.
    prompt_price: float | None
    completion_price: float | None


class ProbedModel(Part):
    model: str
    ok: bool
    reachable: bool
    pin: str | None
    pin_holds: bool | None
    repeats_agree: bool | None
    answered_by: dict[str, int]
    # None when the endpoint lists none.
    providers: list[ListedProvider] | None
    served_models: list[str]
    system_fingerprints: list[str]
    verdicts: list[str | None]
    replies: list[str | None]
    calls: int
    cost: float | None
    checks: list[ProbeStep]


class ProbeOutput(Output, tag="probe", kw_only=True):
    ok: bool
    settings: Settings
    models: list[ProbedModel]
    warnings: list[str]
