"""The providers behind a model at a router such as OpenRouter."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from auditor.models.reply import amount, clean, dig


class Offer(NamedTuple):
    # What --pin-provider takes, and what replies call the provider.
    slug: str | None
    name: str | None
    quantization: str | None
    # None when the listing does not say.
    parameters: list[str] | None
    # Per token.
    prompt_price: float | None
    completion_price: float | None

    def is_pinned_by(self, pin: str) -> bool:
        """`deepinfra` pins all of its variants; `deepinfra/turbo` pins one."""
        slug = self.slug or ""
        return _fold(pin) in (_fold(slug), _fold(slug.partition("/")[0]), _fold(self.name or ""))


def read_offers(listing: Any) -> list[Offer] | None:
    entries = dig(listing, "data", "endpoints")
    if not isinstance(entries, list):
        return None
    return [
        Offer(
            clean(dig(entry, "tag")),
            clean(dig(entry, "provider_name")),
            clean(dig(entry, "quantization")),
            [str(name) for name in names] if isinstance(names := dig(entry, "supported_parameters"), list) else None,
            amount(dig(entry, "pricing", "prompt")),
            amount(dig(entry, "pricing", "completion")),
        )
        for entry in entries
    ]


def pin_holds(pin: str, answered: str, offers: Sequence[Offer] = ()) -> bool:
    """Pins are slugs and replies carry display names, which only the listing ties together when they differ."""
    if "/" in pin and "/" in answered:
        return _fold(pin) == _fold(answered)
    names = {pin.partition("/")[0], *(offer.name or "" for offer in offers if offer.is_pinned_by(pin))}
    return _fold(answered.partition("/")[0]) in map(_fold, names)


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
