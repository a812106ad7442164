"""Rules as rate files write them: which payments they cover, at what price, on whose word."""

import math
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from ..core.money import MILLION
from ..core.settings import Settings, slug
from ..core.units import Count, Moment, Rate, parse_date, seconds_at
from ..core.vocabulary import Card, Category, Channel, Term
from .groups import CardNames, CategoryNames, members, names_of
from .prices import Price, Sum, TypedPrice

# What a rule accepts in each column that it cares about: a set of values, or (over, up to].
Box = dict[str, frozenset[int] | tuple[float, float]]


class Status(Term):
    """How far a figure can be trusted."""

    PUBLISHED = 0
    SECOND_HAND = 1
    ILLUSTRATION = 2
    ASSUMED = 3


class Event(Term):
    SALE = 0
    REFUND = 1
    DECLINE = 2  # an authorization that never clears


def _parse_day(value: object) -> date:
    return value if type(value) is date else parse_date(value).date()


Name = Annotated[str, AfterValidator(slug), Field(min_length=1, max_length=80)]
Events = Annotated[tuple[str, ...], names_of(Event)]


class Sourced(Settings):
    """Where figures come from. Whatever is left out is taken from the table or file above."""

    source: str | None = None
    """The document that gives the figures."""
    as_of: Annotated[date, BeforeValidator(_parse_day)] | None = None
    """The date on which they were right."""
    status: Status | None = None
    """published, second-hand, illustration or assumed."""

    def under(self, parent: "Sourced") -> Self:
        gaps = [key for key in Sourced.model_fields if getattr(self, key) is None]
        return self.model_copy(update={key: getattr(parent, key) for key in gaps})

    @property
    def provenance(self) -> dict[str, Any]:
        status = None if self.status is None else self.status.slug
        return {"source": self.source, "as_of": self.as_of, "status": status}

    @property
    def citation(self) -> str:
        return ", ".join(str(part) for part in self.provenance.values() if part)


class Titled(Sourced):
    name: Name
    title: str | None = None
    """Its name for people to read."""

    @property
    def label(self) -> str:
        return self.title or self.name


class MerchantScope(Settings):
    """A group of merchants."""

    categories: CategoryNames = ()
    """Merchant categories, such as "fuel" or "not hotel". Left out, all."""
    monthly_volume_over: Sum | None = None
    """Only merchants whose card sales in a month are above this."""
    monthly_volume_up_to: Sum | None = None
    """Only merchants whose card sales in a month are at most this."""

    def box(self, currency: str = "USD") -> Box:
        over, up_to = self.monthly_volume_over, self.monthly_volume_up_to
        return _limits(
            category=members(Category, self.categories) if self.categories else None,
            monthly_volume_minor=_band(over, up_to, currency),
        )

    def prices_typed(self) -> Iterator[Price]:
        return (value for value in vars(self).values() if isinstance(value, Price))

    @model_validator(mode="after")
    def _covers_something(self) -> Self:
        if any(isinstance(v, tuple) and v[0] >= v[1] for v in self.box().values()):
            raise ValueError("has a range that ends before it starts. Swap its two ends.")
        return self


class PaymentScope(MerchantScope):
    """A group of payments: those that meet every condition given."""

    on: Events = ("sale",)
    """Any of sale, refund and decline."""
    cards: CardNames = ()
    """Cards or groups, such as "visa-signature", "premium", "visa debit" or "not amex"."""
    channels: Annotated[tuple[str, ...], names_of(Channel)] = ()
    """Channels, or the groups "present" and "remote"."""
    amount_over: Sum | None = None
    """Only amounts above this."""
    amount_up_to: Sum | None = None
    """Only amounts of at most this."""
    days_to_clear_over: Annotated[Count, Field(ge=0)] | None = None
    """Only sales that took more days than this to clear."""
    address_checked: bool | None = None
    """Only sales with an address check (true), or without one (false)."""
    foreign: bool | None = None
    """Only cards issued abroad (true), or at home (false)."""
    starts: Moment | None = None
    """Only payments from this date on."""

    def box(self, currency: str = "USD") -> Box:
        late, starts = self.days_to_clear_over, self.starts
        return super().box(currency) | _limits(
            card=members(Card, self.cards) if self.cards else None,
            channel=members(Channel, self.channels) if self.channels else None,
            amount_minor=_band(self.amount_over, self.amount_up_to, currency),
            days_to_clear=None if late is None else (late, math.inf),
            address_checked=_flag(self.address_checked),
            foreign=_flag(self.foreign),
            time=starts and (math.nextafter(seconds_at(starts), -math.inf), math.inf),
        )

    def covers(self, event: Event) -> bool:
        return event in members(Event, self.on)

    def meets(self, wanted: Box) -> bool:
        """Whether it covers any of some cards and categories."""
        box = self.box()
        return all(set(box.get(column, some)) & set(some) for column, some in wanted.items())

    @property
    def conditions(self) -> str:
        """In words."""
        given = self.model_dump(mode="json", include=set(PaymentScope.model_fields))
        return "; ".join(
            f"{key.replace('_', ' ')}: {', '.join(value) if isinstance(value, list) else value}"
            for key, value in given.items()
            if value not in (None, [])
        )


class Rule(Sourced, PaymentScope):
    """A price for a group of payments. Where two rules of one fee match, the narrower wins."""

    name: Annotated[str, Field(min_length=1)]
    """What a quote calls the rule."""
    fee: str | None = None
    """The charge that this rule prices. Different charges add up."""
    priority: Count = 0
    """Decides between rules that overlap in part: the higher wins."""
    price: TypedPrice | None = None
    """Such as "1.65% + $0.10", with ", min $0.04" or ", cap $1.10" after it if need be."""
    prices: dict[str, TypedPrice] = {}
    """In place of `price`: a price for each card or group of cards."""

    @field_validator("prices")
    @classmethod
    def _cards_are_known(cls, prices: dict[str, Price]) -> dict[str, Price]:
        members(Card, tuple(map(slug, prices)))
        return prices

    @model_validator(mode="after")
    def _has_one_price(self) -> Self:
        if (self.price is None) == (not self.prices):
            raise ValueError('needs either price = "1.65% + $0.10" or a table of prices by card.')
        if self.prices and self.cards:
            raise ValueError("names its cards in `prices` already. Remove `cards`.")
        return self

    def prices_typed(self) -> Iterator[Price]:
        yield from super().prices_typed()
        yield from self.prices.values()

    @property
    def is_downgrade(self) -> bool:
        return self.days_to_clear_over is not None or self.address_checked is False

    @property
    def rank(self) -> tuple[bool, int]:
        """Of two rules that match, the one of lower rank wins."""
        return not self.is_downgrade, -self.priority

    @property
    def terms(self) -> str:
        return str(self.price)

    def by_card(self) -> list[Self]:
        """The same rule as rules with one price each."""
        changes = [
            {"name": f"{self.name}, {slug(cards)}", "cards": (slug(cards),), "price": price}
            for cards, price in self.prices.items()
        ]
        return [self.model_copy(update=change | {"prices": {}}) for change in changes] or [self]


class Charge(Term):
    """What an adjustment changes."""

    INTERCHANGE = 0
    NETWORK = 1


class Adjustment(Sourced, PaymentScope):
    """A change to the fee that the tables give, in this order: price, scale, add, cap."""

    name: str = ""
    """What a quote calls the change."""
    on: Events = ("sale", "refund")
    """Any of sale, refund and decline."""
    fee: Charge = Charge.INTERCHANGE
    """interchange or network."""
    price: TypedPrice | None = None
    """Charge this in place of the table's price."""
    scale_ppm: Annotated[Rate, Field(ge=0, le=10 * MILLION)] | None = None
    """Multiply the fee by this, such as "80%"."""
    add: TypedPrice | None = None
    """Add this, such as "10bp" or "-0.1% - $0.02". A fee never goes below zero."""
    cap: TypedPrice | None = None
    """Charge no more than this, such as "0.3%"."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if all(change is None for change in (self.price, self.scale_ppm, self.add, self.cap)):
            raise ValueError(
                'changes nothing. Give it price, scale, add or cap, as in add = "10bp".'
            )
        for price in self.prices_typed():
            price.check_currency("USD")
        return self

    @property
    def terms(self) -> str:
        """The change, in words."""
        scale = self.model_dump(mode="json", include={"scale_ppm"})["scale"]
        verbs = "set to", "scaled to", "moved by", "capped at"
        parts = zip(verbs, (self.price, scale, self.add, self.cap), strict=True)
        return ", ".join(f"{verb} {value}" for verb, value in parts if value)


def _limits(**limits: frozenset[int] | tuple[float, float] | None) -> Box:
    return {column: limit for column, limit in limits.items() if limit is not None}


def _flag(value: bool | None) -> frozenset[int] | None:
    return None if value is None else frozenset({int(value)})


def _band(over: Price | None, up_to: Price | None, currency: str) -> tuple[float, float] | None:
    if not (over or up_to):
        return None
    return over.minor(currency) if over else -math.inf, up_to.minor(currency) if up_to else math.inf
