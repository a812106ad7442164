"""Who lives in a simulated world and what they set out to buy. An id is a row number."""

from dataclasses import dataclass

from .columns import Array, Columns


@dataclass
class Cardholders(Columns):
    home_x_km: Array
    home_y_km: Array
    income_minor: Array  # a year
    credit_score: Array


@dataclass
class Cards(Columns):
    cardholder: Array
    product: Array  # Card
    issuer: Array  # position in Population.issuers
    programme: Array  # position among the rewards programmes
    backup: Array  # the card that its holder tries next, or -1
    monthly_spend_minor: Array  # what its holder is expected to put on it in 30 days
    limit_minor: Array  # the credit limit, or the most that the account keeps
    available_minor: Array  # what can be spent when the run starts
    # A salary or a repayment adds `top_up_minor`, up to the limit, on each day
    # since 1970 for which day % top_up_every_days == top_up_day.
    top_up_minor: Array
    top_up_every_days: Array
    top_up_day: Array


@dataclass
class Merchants(Columns):
    category: Array  # Category
    x_km: Array
    y_km: Array
    plan: Array  # position in the tariff's plans
    monthly_volume_minor: Array  # from all its customers, of whom the cardholders are a sample
    sampled_share: Array  # the part of that volume that the cardholders are expected to bring
    has_chip_reader: Array
    uses_3ds: Array


@dataclass
class Population:
    cardholders: Cardholders
    cards: Cards
    merchants: Merchants
    issuers: list[str]  # "issuer-1" is the largest; "discover" and "amex" issue their own cards


@dataclass
class Purchases(Columns):
    """What payers set out to buy, in time order, before any actor has had its say."""

    purchase_id: Array  # int64, the key of every draw about it; it says nothing about fraud
    time: Array  # float64 seconds since 1970
    card: Array
    merchant: Array
    amount_minor: Array  # int64, the amount to authorize
    channel: Array  # Channel
    device: Array  # int64 fingerprint of the payer's browser or phone, or -1
    distance_km: Array  # from the cardholder's home to the till or the device; NaN if recurring
    flaw: Array  # Flaw
    details_time: Array  # when the payer copied the card's details: `time` for a card in hand
    charge_delay: Array  # above 0, the card is put on file now and charged this much later

    # The truth, which never travels in a message.
    fraud_type: Array  # FraudType
    episode: Array  # int64, one attack on one card, or -1
    # From the episode's first approval until the victim reports it: infinite if they never do.
    report_delay: Array
    report_time: Array  # when that report comes if nothing stands in the fraudster's way
