"""Kinds of business, and the mix of cards and ways of paying that each is assumed to see."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from ...core.columns import Array
from ...core.errors import InputError, suggest
from ...core.settings import Settings, read_toml, slug
from ...core.units import Cents, Count, Share
from ...core.vocabulary import Card, Category, Channel

DEFAULT_BUSINESS = "retail"
_SLACK = 1e-9  # shares are floats, so ones that make exactly 100% may add up to a hair more
_CARDS = ("debit", "premium", "commercial", "amex")
_GROUPS = {
    "Debit, premium, business and American Express cards": _CARDS,
    "Online and typed-in sales": ("online", "keyed"),
}


class Mix(Settings):
    """Shares are of the number of sales. Ordinary credit cards and sales in person are the rest."""

    debit: Share = 0.0
    """Debit and prepaid cards."""
    premium: Share = 0.0
    """Premium rewards credit cards."""
    commercial: Share = 0.0
    """Business cards."""
    amex: Share = 0.0
    """American Express."""
    online: Share = 0.0
    """Sales made online."""
    keyed: Share = 0.0
    """Sales for which staff type the card number."""
    foreign: Share = 0.0
    """Cards issued abroad."""
    refunds: Share = 0.0
    """Sales that are refunded."""
    disputes: Count = Field(default=0, ge=0, le=1_000_000)
    """Disputes lost in a month."""
    declines: Count = Field(default=0, ge=0, le=100_000_000)
    """Declined attempts in a month."""

    @model_validator(mode="after")
    def _within_the_whole(self) -> Self:
        for what, group in _GROUPS.items():
            if (total := self._total(group)) > 1 + _SLACK:
                raise ValueError(f"{what} add up to {total:.1%}. Lower them to 100% or less.")
        return self

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """The shares that are not named shrink in proportion, if the named ones need the room."""
        typed = self.check(dict(changes))
        update = {name: getattr(typed, name) for name in typed.model_fields_set}
        for group in _GROUPS.values():
            others = [name for name in group if name not in update]
            room, wanted = max(0, 1 - typed._total(group)), self._total(others)
            if wanted > room:
                update |= {name: getattr(self, name) * room / wanted for name in others}
        return self.model_copy(update=update)

    def for_file(self, online_share: float | None) -> Self:
        """A file's own rows give its refunds, and say so if a card was foreign."""
        channels = {} if online_share is None else {"online": online_share, "keyed": 0.0}
        return self.model_copy(update={"refunds": 0.0, "foreign": 0.0, **channels})

    def _total(self, names: Iterable[str]) -> float:
        return sum(getattr(self, name) for name in names)

    def card_shares(self) -> Array:
        """By `Card`. None is quite zero, so a card that a file names can always be priced."""
        groups = vars(self) | {"ordinary": 1 - self._total(_CARDS)}
        shares = np.zeros(len(Card))
        for group, cards in presets().cards.items():
            shares[list(cards)] = max(groups[group], _SLACK) * np.array(list(cards.values()))
        return shares

    def channel_shares(self) -> Array:
        shares = np.zeros(len(Channel))
        shares[[Channel.ONLINE, Channel.KEYED]] = self.online, self.keyed
        shares[Channel.CHIP] = max(0, 1 - shares.sum())
        return shares


class Business(Settings):
    label: str
    """What its owner would call it."""
    category: Category
    """Its category in the interchange tables."""
    volume_minor: Cents
    """Card sales in a month."""
    ticket_minor: Cents
    """The average sale."""
    spread: float = 0.7
    """The standard deviation of the logarithm of a sale's amount."""
    mix: Mix
    """Who pays, and how."""


class Presets(Settings):
    cards: dict[str, dict[Card, Share]]
    """How each group of cards divides."""
    extremes: dict[str, Mix]
    """The mixes of cards that bound a range."""
    businesses: dict[str, Business]
    """By name."""

    def business(self, name: str) -> Business:
        if (known := slug(name).replace("é", "e")) not in self.businesses:
            raise InputError(
                f'"{name}" is not a kind of business. {suggest(name, self.businesses)}'
            )
        return self.businesses[known]


@cache
def presets() -> Presets:
    path = Path(__file__).with_name("businesses.toml")
    return Presets.check(read_toml(path), path)
