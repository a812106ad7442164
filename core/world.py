"""Who lives in a simulated world and what they set out to buy. An id is a row number."""

from dataclasses import dataclass, field
from math import inf, nan

import numpy as np

from .columns import Array, Columns, Filled, usual
from .orders import HOME
from .vocabulary import BadDetails, Channel, FraudType

NEVER_EXPIRES = 7e9  # after the last date on which a run can end


@dataclass
class Cardholders(Columns):
    income_minor: Array  # a year
    credit_score: Array


@dataclass
class Cards(Filled):
    cardholder: Array
    product: Array  # Card
    issuer: Array  # position in Population.issuers
    limit_minor: Array  # the credit limit, or the most that the account keeps
    available_minor: Array  # what can be spent when the run starts
    programme: Array = usual(0, np.int16)  # position among the rewards programmes
    backup: Array = usual(-1, np.int32)  # the card that its holder tries next, or -1
    country: Array = usual(HOME, np.int8)  # of its issuer
    expires: Array = usual(NEVER_EXPIRES)  # as printed before its first change
    monthly_spend_minor: Array = usual(0)  # what its holder is expected to put on it in 30 days
    seen_share: Array = usual(1.0)  # the part of its holder's spending that is in the run
    # A salary or a repayment adds `top_up_minor`, up to the limit, on each day
    # since 1970 for which day % top_up_every_days == top_up_day.
    top_up_minor: Array = usual(0)
    top_up_every_days: Array = usual(1)
    top_up_day: Array = usual(0)


@dataclass
class CardChanges(Columns):
    """Each time that a holder takes a new card into use, in time order, from before the run."""

    time: Array
    card: Array
    kind: Array  # CardChange
    expires: Array  # as printed on the new card


@dataclass
class Merchants(Filled):
    name: Array
    category: Array  # Category
    mcc: Array
    plan: Array  # position in the tariff's plans
    monthly_volume_minor: Array  # from all its customers, of whom the cardholders are a sample
    sampled_share: Array  # what the cardholders are expected to bring, over that volume
    has_chip_reader: Array = usual(True)
    uses_3ds: Array = usual(False)
    risk_points: Array = usual(0.0)  # that issuers add to the score of its payments


@dataclass
class Population:
    cardholders: Cardholders
    cards: Cards
    merchants: Merchants
    issuers: list[str]  # "issuer-1" is the largest; "discover" and "amex" issue their own cards
    card_changes: CardChanges = field(default_factory=lambda: CardChanges(*np.zeros((4, 0), int)))
    # The answer to each row of a replayed log. Such a row's number is its purchase id.
    logged_answers: Array = field(default_factory=lambda: np.zeros(0, np.int8))


@dataclass
class Purchases(Filled):
    """What payers set out to buy, in time order, before any actor has had its say."""

    purchase_id: Array  # int64, the key of every draw about it; it says nothing about fraud
    time: Array  # float64 seconds since 1970
    card: Array
    merchant: Array
    amount_minor: Array  # int64, the amount to authorize
    channel: Array = usual(Channel.CHIP, np.int8)
    device: Array = usual(-1)  # the fingerprint of the payer's browser or phone
    distance_km: Array = usual(nan)  # from the cardholder's home to the till or the device
    flaw: Array = usual(BadDetails.NONE, np.int8)
    details_age: Array = usual(0.0)  # how long ago the card's details were stored or copied
    charge_delay: Array = usual(0.0)  # above 0, the card is put on file and charged this much later

    # The fields of an `Order`.
    ip_country: Array = usual(-1, np.int8)
    address_check: Array = usual(-1, np.int8)
    code_check: Array = usual(-1, np.int8)
    email_domain: Array = usual(-1, np.int8)
    email_age_days: Array = usual(nan, np.float32)
    shipping: Array = usual(-1, np.int8)

    # The truth, which never travels in a message.
    fraud_type: Array = usual(FraudType.NONE, np.int8)
    episode: Array = usual(-1)  # one attack on one card
    # From the episode's first approval until it is reported as fraud, which a genuine purchase
    # can be too, by mistake.
    report_delay: Array = usual(inf)
    report_time: Array = usual(inf)  # when that report comes if nothing is declined
