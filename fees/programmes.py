"""Rewards programmes, and the lending that stands behind credit cards, as rate files write them."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from ..core.money import MICRO_PER_CENT, MILLION
from ..core.units import (
    DAY,
    Cents,
    Count,
    Duration,
    Micros,
    Number,
    Rate,
    Share,
    format_percent,
    parse_percent,
    whole,
)
from ..core.vocabulary import Category
from .groups import CardNames, CategoryNames, members
from .rules import Name, Sourced, Titled

# Points a dollar. "2x" and "2%" are the same, since cash back is points that cost a cent each.
Earn = Annotated[
    int,
    BeforeValidator(
        lambda value: whole(parse_percent(re.sub(r"[xX×]\s*$", "%", str(value))), 6, value)
    ),
    PlainSerializer(lambda rate_ppm: format_percent(Decimal(rate_ppm).scaleb(-6))),
    Field(ge=0, le=MILLION),
]


class Programme(Titled):
    """A card product as its holder knows it: what it earns, what it costs and who can get it."""

    name: Name
    """What tables call it."""
    earn_ppm: Earn = 0
    """Cash back, as in "2%", or points a dollar, as in "2x"."""
    bonus_earn_ppm: Earn = 0
    """Earned in place of `earn` in the bonus categories."""
    bonus_categories: CategoryNames = ()
    """Where the bonus rate applies. Left out, everywhere."""
    bonus_cap_minor: Cents | None = None
    """The spending in a calendar quarter that can earn the bonus rate."""
    point_cost_micro: Annotated[Micros, Field(ge=0, le=MILLION)] = MICRO_PER_CENT
    """What the issuer pays when a point is redeemed."""
    breakage: Share = 0.0
    """The share of points that are never redeemed."""
    held_for: Annotated[Duration, Field(ge=DAY)] = 90 * DAY
    """The mean time until a point is redeemed or lapses."""
    annual_fee_minor: Cents = 0
    """What the cardholder pays each year."""
    account_cost_minor: Cents = 0
    """The issuer's yearly cost of finding and serving an account, perks included."""
    partner: Name | None = None
    """The co-brand or affinity partner. Left out, one that is paid takes the programme's name."""
    partner_fee_minor: Cents = 0
    """Paid to the partner each year for each account."""
    partner_share_ppm: Annotated[Rate, Field(ge=0, le=MILLION)] = 0
    """Paid to the partner on spending."""
    cards: CardNames = ("credit",)
    """The cards that it is offered on."""
    least_score: Count = 0
    """The lowest credit score that is accepted."""
    least_limit_minor: Cents = 0
    """The lowest credit limit that it is offered with."""
    weight: Annotated[Number, Field(ge=0)] = 1
    """How often it is chosen, against the other programmes open to a card."""

    @property
    def payee(self) -> str | None:
        """The partner's name in the ledger."""
        is_paid = self.partner_fee_minor or self.partner_share_ppm
        return self.partner or (self.name if is_paid else None)

    @property
    def earns_bonus(self) -> list[bool]:
        """By category."""
        offered = bool(self.bonus_categories or self.bonus_earn_ppm)
        return [offered and kind in members(Category, self.bonus_categories) for kind in Category]


class ScoreBand(Sourced):
    """How cardholders with a range of credit scores borrow."""

    name: str
    """What tables call it."""
    least_score: Count
    """The band runs from this score up to the next band."""
    borrowed: Share
    """The mean share of the limit that bears interest."""
    interest: Share
    """The yearly interest on that balance."""
    loss: Share
    """The share of that balance written off each year."""
