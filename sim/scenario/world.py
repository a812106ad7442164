"""The `[population]` and `[traffic]` tables of a scenario."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ...core.settings import Settings
from ...core.units import DAY, Cents, Count, Duration, Number, Share, When, at_most
from ...core.vocabulary import Category
from ...fraud.attacks.attack import Categories, fits_a_card
from ...fraud.attacks.settings import AttackSettings

MOST_AT_ONCE = 5_000_000  # purchases in a day, or fraud attempts in a week
CARDHOLDERS_A_MERCHANT = 10

Weight = Annotated[Number, Field(ge=0, le=1_000_000)]


class Weights(Settings):
    """Weights that count only in proportion to one another."""

    @model_validator(mode="after")
    def _has_weight(self) -> Self:
        if not any(vars(self).values()):
            raise ValueError("every weight is 0. Raise at least one.")
        return self

    def shares(self) -> list[float]:
        weights = vars(self).values()
        return [weight / sum(weights) for weight in weights]


class Brands(Weights):
    visa: Weight = 52
    """Visa's weight among credit cards, and against Mastercard among debit cards (assumed)."""
    mastercard: Weight = 24
    """Mastercard's weight (assumed)."""
    discover: Weight = 4
    """Discover's weight, in credit cards only (assumed)."""
    amex: Weight = 20
    """American Express's weight, in credit cards only (assumed)."""


class CreditTiers(Weights):
    basic: Weight = 20
    """Visa Traditional, Mastercard Core and Discover Core, for the lowest scores (assumed)."""
    rewards: Weight = 27
    """Visa Rewards, Mastercard Enhanced and Discover Core (assumed)."""
    premium: Weight = 25
    """Visa Signature, Mastercard World and Discover Premium (assumed)."""
    elite: Weight = 22
    """Visa Signature Preferred and Infinite, World Elite and Discover Premium (assumed)."""
    business: Weight = 6
    """Commercial cards (assumed)."""


class PopulationSettings(Settings):
    cardholders: Count = Field(default=10_000, ge=1, le=2_000_000)
    """How many people pay by card. Named merchants add more if they need more customers."""
    merchants: Annotated[Count, Field(ge=0, le=200_000)] | None = None
    """How many made-up merchants they pay, besides any named ones. Unset, one for every ten
    cardholders, and at least 1,000."""
    issuers: Count = Field(default=8, ge=2, le=100)
    """Banks that issue Visa and Mastercard cards. The debit cap covers the larger half."""
    credit_share: Share = 0.54
    """The share of payments made by credit card (second-hand: the 2024 US consumer diary)."""
    regulated_debit: Share = 0.65
    """The share of debit cards from banks that the debit cap covers (assumed)."""
    stretched: Share = 0.3
    """The share of cardholders whose funds barely cover their spending (assumed)."""
    uses_3ds: Share = 0.15
    """The share of merchants that send every online payment through 3-D Secure (assumed)."""
    foreign_cards: Share = 0.015
    """The share of cardholders whose cards were issued abroad (assumed)."""
    card_turnover: Share = 0.25
    """The share of cards that expire, are lost or close in a year. With those that are replaced
    after fraud it comes to about 30% (published: Visa)."""
    brands: Brands = Brands()
    """The mix of card brands."""
    credit_tiers: CreditTiers = CreditTiers()
    """The mix of credit cards. Higher tiers go to higher credit scores and incomes."""

    @property
    def merchant_count(self) -> int:
        usual = max(1_000, self.cardholders // CARDHOLDERS_A_MERCHANT)
        return usual if self.merchants is None else self.merchants


class Surge(Settings):
    start: When
    """When it begins: a date, or a time after the start of the run."""
    duration: Duration = Field(gt=0)
    """How long it lasts."""
    multiplier: Number = Field(ge=1, le=1_000)
    """How many times the usual number of purchases people make."""
    categories: Categories = []
    """The kinds of merchant that it reaches. Empty means all."""


class GroupDeal(Settings):
    start: When
    """When sign-ups open: a date, or a time after the start of the run."""
    duration: Annotated[Duration, Field(gt=0), at_most(90 * DAY)] = 3 * DAY
    """How long sign-ups stay open. Every card is charged when they close."""
    share: Share = 0.1
    """The share of cardholders who sign up."""
    price_minor: Annotated[Cents, Field(gt=0), AfterValidator(fits_a_card)] = 4_000
    """What each of them is charged."""
    category: Category = Category.ENTERTAINMENT
    """The kind of merchant that offers the deal."""


class TrafficSettings(Settings):
    payments_a_month: Number = Field(default=30, ge=0.001, le=1_000)
    """Purchases that the average cardholder sets out to make in 30 days, before any retry."""
    remote_share: Share = 0.28
    """The share made online, by phone or by subscription (assumed; 21% in the 2019 diary)."""
    mistyped_number: Share = 0.015
    """The share of typed card numbers that fail the Luhn check (assumed)."""
    unknown_number: Share = 0.005
    """The share that pass it but belong to no open account (assumed)."""
    expired_card: Share = 0.005
    """The share of typed expiry dates that are an old card's (assumed)."""
    wrong_code: Share = 0.02
    """The share of typed security codes that are wrong (assumed)."""
    surges: list[Surge] = Field(default=[], max_length=100)
    """Periods of extra shopping, each a [[traffic.surges]] table."""
    group_deals: list[GroupDeal] = Field(default=[], max_length=100)
    """Offers that take a card now and charge it later, each a [[traffic.group_deals]] table."""
    scale: Annotated[Number, Field(gt=0, le=1_000_000)] = 1
    """Multiplies the volume and the customers of every named merchant."""

    file: Path | None = None
    """A [log of your own](replay.md) to replay, in place of drawn purchases."""
    digest: str | None = None
    """The log's SHA-256, which a run records so that it notices if the log is changed."""
    columns: dict[str, str] = {}
    """The log's column for a role, where its name does not show it, as in { amount = "gross" }."""
    answers: dict[str, str] = {}
    """Answers to any questions that reading the log raises."""
    day_first: bool | None = None
    """Whether 01/02/2026 in the log is in February."""
    time_unit: Annotated[Duration, Field(gt=0)] | None = None
    """How long one step is, if the log counts time in steps."""
    encoding: str | None = None
    """The log's encoding, if it is not UTF-8, UTF-16 or Windows-1252."""
    category: Category = Category.RETAIL
    """What the log's merchants sell, where it does not say."""
    label_delay: Annotated[Duration, at_most(120 * DAY)] = 7 * DAY
    """How long after a payment that the log labels as fraud its report arrives (assumed)."""
    training_share: Annotated[Share, Field(gt=0, lt=1)] = 0.4
    """The first part of a replay, in which the model only learns. It is judged on the rest."""

    @model_validator(mode="after")
    def _flaws_fit(self) -> Self:
        if self.mistyped_number + self.unknown_number + self.expired_card + self.wrong_code > 1:
            raise ValueError(
                "mistyped_number, unknown_number, expired_card and wrong_code add up to over 100%."
                " Lower one."
            )
        return self


def check_size(daily: float, traffic: TrafficSettings, fraud: AttackSettings) -> None:
    """A day's purchases and a week's fraud are each drawn at once, so each must fit in memory."""

    def days(duration: float, most: float) -> float:
        return min(2.5 * duration / DAY, most)  # the busiest hour holds 2.5 average ones

    surging = sum((surge.multiplier - 1) * days(surge.duration, 1) for surge in traffic.surges)
    if daily * (1 + surging) > MOST_AT_ONCE:
        raise ValueError(
            f"asks for more than the limit of {MOST_AT_ONCE:,} purchases in a day. Lower"
            " population.cardholders, traffic.payments_a_month, the surges' multipliers or the"
            " named merchants' volumes."
        )
    usual = max(tactics.rate / (1 - tactics.rate) * 7 for _, tactics in fraud.eras(0))
    waves = sum(wave.rate / (1 - wave.rate) * days(wave.duration, 7) for wave in fraud.waves)
    if daily * (usual + waves) > MOST_AT_ONCE:
        raise ValueError(
            f"asks for more than the limit of {MOST_AT_ONCE:,} fraud attempts in a week. Lower"
            " population.cardholders, fraud.rate or the waves' rates."
        )
