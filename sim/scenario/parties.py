"""The merchants, processors and issuers that a scenario names."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from ...actors.settings import IssuerSettings, ProcessorSettings
from ...core.settings import Settings, one_of
from ...core.units import Cents, Count, Number, Share
from ...core.vocabulary import Category
from ...fees.prices import Price, TypedPrice
from ...fees.rules import Name
from ...fraud.attacks.attack import fits_a_card
from .merging import merge

Table = TypeVar("Table", bound=Settings)


def _check_name(name: str) -> str:
    if not (name := " ".join(name.split())) or name.isdecimal() or not name.isprintable():
        raise ValueError("needs some letters, as a number alone would be taken for a position.")
    return name


def _check_firm(name: str) -> str:
    if ":" in name:
        raise ValueError("cannot hold a colon, which parts the names of accounts. Remove it.")
    return name


def _check_weights(weights: list[float]) -> list[float]:
    if not any(weights):
        raise ValueError("every weight is 0. Raise at least one.")
    return weights


def _check_price(price: Price) -> Price:
    price.check_currency("USD")
    if price.is_negative:
        raise ValueError("cannot be below zero.")
    return price


PartyName = Annotated[str, Field(max_length=60), AfterValidator(_check_name)]
FirmName = Annotated[PartyName, AfterValidator(_check_firm)]
Ticket = Annotated[Cents, Field(gt=0), AfterValidator(fits_a_card)]
Profile = Annotated[list[Annotated[Number, Field(ge=0, le=1e9)]], AfterValidator(_check_weights)]


class NamedMerchant(Settings):
    name: PartyName
    """What it is called."""
    category: Category = Category.RETAIL
    """What it sells."""
    monthly_volume_minor: Annotated[Cents, Field(gt=0, le=10**13)]
    """Its card sales in 30 days, with tips and before refunds. Declined purchases come on top."""
    ticket_minor: Annotated[Ticket, Field(ge=100)]
    """Its mean sale, of $1 or more."""
    percentiles: dict[Annotated[Count, Field(ge=0, le=100)], Ticket] = {}
    """The shape of its amounts, from the 0th percentile to the 100th. They are scaled to the mean.
    Unset, amounts spread and round as in its category."""
    remote_share: Share | None = None
    """The share of its sales that are made online, by phone or by subscription. Unset, it is the
    usual one for its category."""
    subscriptions: Share = 0.0
    """The share of its sales that are monthly charges to a card on file."""
    by_phone: Share = 0.0
    """The share of its sales that are keyed in."""
    credit_share: Share | None = None
    """The share of its sales that are on credit cards. Unset, it is the population's."""
    customers: Annotated[Count, Field(ge=1, le=2_000_000)] | None = None
    """How many people buy there. Unset, each comes three times a month for food, fuel or fares,
    and otherwise every second month."""
    hours: Annotated[Profile, Field(min_length=24, max_length=24)] | None = None
    """A weight for each hour from midnight. Unset, its hours are the usual ones for its kind."""
    weekdays: Annotated[Profile, Field(min_length=7, max_length=7)] | None = None
    """A weight for each day from Monday."""
    plan: Name | None = None
    """Its plan, unless fees.plan puts everyone on one. Unset, it takes one that suits its size."""
    uses_3ds: bool = False
    """Whether it sends every online payment through 3-D Secure. Buyers who give up at a challenge
    come off its monthly_volume, so that a comparison shows them."""
    fraud_pressure: Annotated[Number, Field(ge=0, le=100)] | None = None
    """Its fraud, as a multiple of fraud.rate. Unset, it is 1 for remote sales and 0.1 in person."""
    risk_points: Annotated[Number, Field(ge=-100, le=100)] = 0
    """What issuers add to the risk score of its payments. Seven more double their code 05."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        whole = 1 if self.remote_share is None else self.remote_share
        if self.subscriptions + self.by_phone > whole + 1e-9:
            raise ValueError("subscriptions and by_phone are over its remote_share. Lower them.")
        if self.ticket_minor > self.monthly_volume_minor:
            raise ValueError("its ticket is more than its monthly_volume. Swap or correct them.")
        amounts = [self.percentiles[rank] for rank in sorted(self.percentiles)]
        if amounts and not (self.percentiles.keys() >= {0, 100} and amounts == sorted(amounts)):
            raise ValueError("percentiles: must have a 0 and a 100, and never fall between them.")
        return self

    @property
    def sales_a_month(self) -> float:
        return self.monthly_volume_minor / self.ticket_minor


class NamedProcessor(ProcessorSettings):
    name: FirmName
    """What it is called, and what an incident calls it."""
    price: Annotated[TypedPrice, AfterValidator(_check_price)] = Price()
    """What it adds to the merchant's fee on each sale, as in "0.2% + $0.05"."""


class NamedIssuer(IssuerSettings):
    name: FirmName
    """What it is called. The name of a usual issuer, such as issuer-1 or amex, changes that one."""
    share: Share | None = None
    """A new issuer's share of the Visa and Mastercard cards issued at home. Unset, it is 10%."""
    size: Annotated[str, one_of("large", "small")] | None = None
    """Whether a new issuer is large, so that the debit cap covers it, or small. Unset, large."""


def own_keys(party: Settings) -> dict[str, Any]:
    """Only those that were set, so that the rest go on following the table of its kind."""
    return party.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def inheriting(usual: Table, party: Settings) -> Table:
    """The settings of a kind of actor, with those that one party has of its own."""
    model = type(usual)
    own = {key: value for key, value in own_keys(party).items() if key in model.keys_by_name()}
    return model.model_validate(merge(usual.model_dump(mode="json"), own))
