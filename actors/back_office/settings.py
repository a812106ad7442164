"""What follows an approval: capture, refunds, disputes and settlement. Assumed unless marked."""

from typing import Annotated

from pydantic import Field

from ...core.settings import Settings
from ...core.units import DAY, HOUR, Cents, Count, Duration, Micros, Rate, Share, TimeOfDay, at_most

LARGEST_TIP = 0.3

Delay = Annotated[Duration, at_most(365 * DAY)]
SmallFee = Annotated[Micros, Field(ge=0, le=100_000_000)]


class LifecycleSettings(Settings):
    tip: Annotated[Share, Field(le=LARGEST_TIP)] = 0.18
    """The mean tip on a restaurant bill, at most 30% (published: Mastercard's US limit). It is
    added after approval, but a contactless payment includes it up front."""
    tip_spread: Annotated[Share, Field(le=LARGEST_TIP / 2)] = 0.06
    """Tips fall evenly within this much of the mean, or as far as 0% and 30% leave room."""
    fuel_spread: Share = 0.25
    """A fill-up costs within this much of what the pump authorized."""
    hotel_unused: Share = 0.15
    """The part of a hotel's hold that the final bill leaves unused."""
    hotel_nights: Annotated[Count, Field(ge=1, le=30)] = 4
    """The longest stay. A hotel captures at check-out."""
    shipped_next_day: Share = 0.3
    """The share of online sales that are captured a day later, when the goods ship."""
    captured_late: Share = 0.01
    """The share of sales that are captured four days late, which can raise their interchange."""
    no_address_check: Share = 0.03
    """The share of remote sales sent without an address check, which can do the same."""
    voids: Share = 0.003
    """The share of approvals that the merchant cancels within minutes, by a reversal."""
    never_captured: Share = 0.001
    """The share that the merchant forgets, so that the hold expires."""
    refunds: Share | None = None
    """The share of sales that are refunded. Unset, it goes by category and channel: from 0.1% of
    fill-ups to 18% of online retail."""
    partial_refunds: Share = 0.3
    """The share of refunds that return only part of the sale."""
    refund_delay: Delay = 7 * DAY
    """The median time from a sale to its refund."""


class DisputeSettings(Settings):
    rate: Share = 0.0005
    """The share of genuine sales that are disputed, as when goods never arrive."""
    delay: Delay = 25 * DAY
    """The median time from a genuine sale to its dispute."""
    filing: Delay = 3 * DAY
    """The time from a cardholder's complaint to the chargeback."""
    window: Delay = 120 * DAY
    """After this long no chargeback is allowed, and the issuer bears the loss (second-hand)."""
    write_off_below_minor: Cents = 1_000
    """An issuer bears a smaller loss itself, since a chargeback would cost more."""
    contested: Share = 0.35
    """The share of chargebacks that the merchant contests."""
    won: Share = 0.54
    """The share of those that it wins when the cardholder did make the purchase (second-hand)."""
    won_on_fraud: Share = 0.1
    """The share that it wins when a thief did."""
    decision: Delay = 60 * DAY
    """The time from a chargeback to its outcome (second-hand)."""
    threshold: Share = 0.015
    """Fraud reports and chargebacks, as a share of a merchant's card-not-present Visa sales, at
    which Visa steps in (published; the scope is second-hand)."""
    threshold_count: Annotated[Count, Field(ge=0)] = 1_500
    """The merchant must also have this many of them a month, at its true volume (published)."""


class SettlementSettings(Settings):
    cutoff: TimeOfDay = 22 * HOUR
    """When the business day ends and its sales are captured and cleared."""
    payout_days: Annotated[Count, Field(ge=1, le=30)] = 2
    """Business days from clearing to the merchant's payout: 1 is T+1. Members settle on T+1."""
    processor_fee_micro: SmallFee = 20_000
    """What the acquirer pays its processor for each authorization or refund."""
    gateway_fee_micro: SmallFee = 10_000
    """What a merchant's provider pays the gateway for each, unless the merchant pays it."""
    sponsor_rate_ppm: Annotated[Rate, Field(ge=0, le=100_000)] = 500
    """What a payment facilitator pays its acquirer, as a share of each sale."""
    sponsor_fee_micro: SmallFee = 30_000
    """What it also pays for each authorization or refund."""
