"""Every table of a run. The writer, the reader and the manual all follow these declarations."""

import numpy as np

from ...actors.back_office.accounts import HoldEnd
from ...actors.back_office.clearing import Disposition
from ...actors.back_office.disputes import DisputeOutcome
from ...actors.back_office.ledger import Reason, Step
from ...actors.back_office.movements import MovementKind
from ...actors.messages.events import EventKind
from ...actors.messages.message import HOPS, MessageType
from ...actors.messages.responses import CODES, IS_GOOD
from ...core.columns import Array, Rows
from ...core.orders import COUNTRIES, EMAIL_DOMAINS, Check, Shipping
from ...core.units import DAY
from ...core.vocabulary import (
    AUTHENTICATED,
    BRAND_OF,
    CARD_PRESENT,
    FUNDING_OF,
    Authentication,
    Brand,
    Card,
    Category,
    Channel,
    Decision,
    FraudType,
    Funding,
)
from .schema import (
    BOOL,
    FLOAT,
    FLOAT32,
    INT,
    INT8,
    INT16,
    INT32,
    NAME,
    POSITION,
    TEXT,
    TIME,
    Schema,
    Stored,
    Words,
)


def _since_start(moment: str, meaning: str) -> Stored:
    return FLOAT32(meaning, lambda r, _: (getattr(r, moment) - r.time) * 1000)


def _hop(name: str) -> Stored:
    what = "answer got back to" if name.startswith("back") else "request reached"
    return _since_start(
        name, f"When the {what} the {name.rpartition('_')[2]}, if it had by the end"
    )


def _account(name: str, meaning: str) -> Stored:
    return NAME(meaning, lambda r, run: run.chart.named(getattr(r, name)))


def _decision(rows: Rows, _: object) -> Array:
    unscreened = np.isnan(rows.fraud_score) & (rows.decision == Decision.APPROVE)
    return np.where(unscreened, -1, rows.decision)


def _percentiles(of: str) -> dict[str, Stored]:
    return {f"p{rank}_ms": FLOAT(f"The {rank}th percentile of {of}") for rank in (50, 95, 99)}


_CARD_ID = INT("A row of `cards`. A reissued card keeps its id", "card")
_MERCHANT_ID = INT("A row of `merchants`", "merchant")
_CATEGORY = Words(Category)("What the merchant sells")
COUNTRY = Words(COUNTRIES)
# What a remote checkout collects. Each is null where it does not apply, as at a till.
ORDER = {
    "ip_country": COUNTRY("Where an online payer's internet address seems to be"),
    "address_check": Words(Check)("Whether the billing address is the issuer's"),
    "code_check": Words(Check)("Whether the security code is. A stored card has none"),
    "email_domain": Words(EMAIL_DOMAINS)("That of the payer's email address"),
    "email_age_days": FLOAT32("How long that address has been in use"),
    "shipping": Words(Shipping)("Where any goods go, against the billing address"),
}

PAYMENTS = Schema(
    "an attempt",
    payment_id=INT("Attempts are numbered from 0 in the order that they began"),
    time=TIME("When it began"),
    card_id=_CARD_ID,
    merchant_id=_MERCHANT_ID,
    category=_CATEGORY,
    channel=Words(Channel)("How the card was presented"),
    card_present=BOOL("It was at a till", lambda r, _: CARD_PRESENT[r.channel]),
    card=Words(Card)("The kind of card", lambda r, run: run.product(r.card)),
    funding=Words(Funding)("Its funding", lambda r, run: FUNDING_OF[run.product(r.card)]),
    card_bin=NAME("The first six digits of its number", lambda r, run: run.card_range(r.card)),
    card_country=COUNTRY(
        "Where it was issued", lambda r, run: run.population.cards.country[r.card]
    ),
    amount_minor=INT("The amount asked for; 0 to check a card being put on file"),
    device=INT("The payer's browser or phone, or -1"),
    distance_km=FLOAT32("From the cardholder's home"),
    **ORDER,
    purchase_id=INT("The purchase that it is a try at"),
    source_row=POSITION(
        "The row of a replayed log, from 0; null for any other purchase",
        lambda r, run: run.source_row(r.purchase_id),
    ),
    attempt=INT16("Which try this is, from 1"),
    retried=BOOL("Another try followed"),
    after_sign_up=BOOL("A later charge to a card that was checked and put on file"),
    response_code=Words(CODES)("[The answer](payments.md#response-codes)", "response"),
    approved=BOOL("The code is `00` or `85`", lambda r, _: IS_GOOD[r.response]),
    stand_in=BOOL("The network approved for the issuer"),
    processor=NAME("The one it was sent to, if any", lambda r, run: (r.processor, run.processors)),
    via_backup=BOOL("That was not the first one listed", lambda r, _: r.processor > 0),
    network=Words(Brand)("The card's network", lambda r, run: BRAND_OF[run.product(r.card)]),
    authenticated=BOOL("It passed 3-D Secure", lambda r, _: AUTHENTICATED[r.authentication]),
    authentication=Words(Authentication)("[How that went](payments.md#3-d-secure)"),
    latency_ms=_since_start("finished", "From the start until the answer or the timeout"),
    **{f"{hop}_ms": _hop(hop) for hop in HOPS},
    fraud_score=FLOAT("The model's probability of fraud; null where not scored"),
    decision=Words(Decision)("What the network made of the score", _decision),
    is_fraud=BOOL("The truth, which no actor sees", lambda r, _: r.fraud_type > 0),
    fraud_type=Words(FraudType)("The attack"),
    episode=INT("One attack on one card, or -1"),
    reported=TIME("When it was reported as fraud, rightly or not; null if it never was"),
    fate=Words(Disposition)("What became of it"),
    cleared_minor=INT("The final amount, with any tip"),
    days_to_clear=INT8("The days by which capture was late, which can raise interchange"),
    address_checked=BOOL("Without the check, interchange can be higher"),
    rule=NAME("The interchange rule that matched", lambda r, run: run.rule(r.rule)),
    plan=NAME("The merchant's plan at the time", lambda r, run: run.plan(r.plan)),
    programme=NAME("The card's rewards programme", lambda r, run: run.programme(r.card)),
    direct=BOOL("The merchant dealt with Amex itself"),
    interchange_micro=INT("Interchange on the sale"),
    network_micro=INT("Network fees on the sale, or on an attempt that did not clear"),
    merchant_fee_minor=INT("What the merchant paid for either"),
    rewards_micro=INT("What the sale's rewards cost the issuer"),
    refunded_minor=INT("What was later refunded"),
    dispute=Words(DisputeOutcome)("[How any dispute ended](payments.md#disputes)"),
)

LEDGER = Schema(
    "a ledger line",
    entry_id=INT("The lines of one entry sum to zero"),
    time=TIME("When it was posted"),
    account=_account("account", "[Whose money it is](run-folder.md#accounts)"),
    amount_minor=INT("Positive is money into the account"),
    step=Words(Step)("The part of the day's work"),
    reason=Words(Reason)("A party's profit and loss is its lines by reason"),
    payment_id=INT("The payment, or -1 on an entry that nets many"),
)

MOVEMENTS = Schema(
    "a sale, refund, chargeback or fee, with every party's share",
    payment_id=INT("The payment that it follows from, or -1 for a monthly fee"),
    kind=Words(MovementKind)("An `authorization` never cleared, but bore fees"),
    cleared=TIME("When", lambda r, run: r.day * DAY + run.pricing.settings.cutoff),
    card_id=_CARD_ID,
    merchant_id=_MERCHANT_ID,
    issuer=_account("issuer", "The issuer's account"),
    network=_account("network", "The network's"),
    provider=_account("provider", "That of the acquirer, a facilitator or Amex"),
    partner=_account("partner", "That of the rewards partner"),
    card_minor=INT("Charged to the card"),
    amount_minor=INT("Owed to the merchant"),
    merchant_fee_minor=INT("Paid by the merchant"),
    interchange_micro=INT("Paid to the issuer"),
    network_micro=INT("Paid to the network"),
    gateway_micro=INT("Paid to the gateway"),
    processor_micro=INT("Paid to the processor"),
    sponsor_micro=INT("Paid by a facilitator to its acquirer"),
    rewards_micro=INT("Owed to the cardholder in rewards"),
    partner_micro=INT("Paid to the rewards partner"),
)

HOLDS = Schema(
    "a hold, from the issuers' records",
    payment_id=INT("The payment that it is for"),
    card_id=_CARD_ID,
    amount_minor=INT("What was held"),
    left_minor=INT("The funds still available once it was placed"),
    advised=BOOL("It was placed on the network's advice of a stand-in"),
    placed=TIME("When it began"),
    closed=TIME("When it ended"),
    end=Words(HoldEnd)("How"),
)

EVENTS = Schema(
    "a timeout, a lost message, or a step of a reversal or an advice",
    time=TIME("When"),
    payment_id=INT("The attempt that the message is about"),
    role=NAME("The kind of actor", lambda r, run: run.of_actor(r.actor, "role")),
    actor=NAME("Its name", lambda r, run: run.of_actor(r.actor, "name")),
    message=Words(MessageType)("The kind of message"),
    response_code=Words(CODES)("Null on a request", "response"),
    copy=INT32("Above 0 for a duplicate or a repeat"),
    happening=Words(EventKind)("What befell it"),
)

CARDS = Schema(
    "a card",
    card_id=INT("Its row"),
    number=TEXT("Its latest number, masked"),
    card=Words(Card)("Its kind", "product"),
    issuer=NAME("Its issuer", lambda r, run: (r.issuer, run.population.issuers)),
    country=COUNTRY("Where that is"),
    changes=INT8("How often its number or expiry date changed during the run; -1 if not known"),
    programme=NAME("Its rewards programme", lambda r, run: run.programme(r.card_id)),
    cardholder_id=INT32("Its holder", "cardholder"),
    income_minor=INT("The holder's yearly income"),
    credit_score=INT16("The holder's credit score"),
    limit_minor=INT("The credit limit, or the most that the account keeps"),
    monthly_spend_minor=INT("What its holder was expected to put on it in 30 days"),
    seen_share=FLOAT("The part of its holder's spending, and so of its account, in the run"),
    opening_minor=INT("Its funds at the start", "available_minor"),
    closing_minor=INT("Its funds at the end"),
)

MERCHANTS = Schema(
    "a merchant",
    merchant_id=INT("Its row"),
    name=TEXT("What it is called"),
    category=_CATEGORY,
    mcc=INT16("Its merchant category code"),
    plan=NAME("Its plan at the start", lambda r, run: run.plan(r.plan)),
    monthly_volume_minor=INT("Its true volume, from all its customers"),
    sampled_share=FLOAT("[The part of that](population.md#merchants) which the cardholders bring"),
    has_chip_reader=BOOL("Without one, it is liable for copied cards"),
    uses_3ds=BOOL("It sends every online payment through 3-D Secure"),
    sales=INT("Its sales in the run"),
    sales_minor=INT("Their value"),
    refunds_minor=INT("What it refunded"),
    chargebacks_minor=INT("What it lost to chargebacks"),
    fees_minor=INT("All the fees that it paid"),
    fraud_reports=INT("Its sales that were reported as fraud"),
    chargebacks=INT("Those that were charged back"),
    dispute_ratio=FLOAT("Reports and chargebacks over sales, on all cards"),
    monthly_disputes=FLOAT("Their number in a month, at its true volume"),
    over_threshold=BOOL("It is surely [over Visa's threshold](payments.md#disputes)"),
)

EPISODES = Schema(
    "an attack on one card that had a payment approved",
    episode=INT("As in `payments`"),
    reported=TIME("When its victim reported it; null if they never did"),
)

TIMELINE = Schema(
    "an interval of the run",
    time=TIME("When it begins"),
    seconds=FLOAT("Its length"),
    attempts=INT("The attempts that began in it"),
    approved=INT("Those approved"),
    declined=INT("Those declined"),
    failed=INT("Those that met a system failure"),
    stand_ins=INT("The approvals that were the network's"),
    fraud=INT("The attempts that were fraud"),
    lost_sales=INT("Genuine purchases that were given up"),
    lost_minor=INT("Their value"),
    background=INT("Attempts of the anonymous load"),
    background_failed=INT("Those that met a system failure"),
    **_percentiles("latency"),
)

LOAD = Schema(
    "an actor, in an interval in which a message reached it",
    time=TIME("When the interval begins"),
    actor=TEXT("Its name"),
    role=TEXT("Its kind"),
    messages=INT("Those that arrived"),
    turned_away=INT("Those that it refused or dropped"),
    load=FLOAT("The work that arrived, over its capacity"),
    queue=INT("The most that were waiting"),
    mean_wait_ms=FLOAT("How long those that it served waited"),
    **_percentiles("wait plus service"),
)

MONEY_BY_DAY = Schema(
    "a calendar day",
    time=TIME("The day"),
    authorized_minor=INT("Sales approved on it"),
    cleared_minor=INT("Sales charged to cards"),
    settled_minor=INT("Sales credited to merchants"),
    paid_out_minor=INT("What went to their banks"),
)

SCORES = Schema(
    "a scored attempt, with a column for each [challenger and reason](fraud-models.md)",
    payment_id=INT("The attempt"),
)

TABLES = {
    "payments": PAYMENTS,
    "ledger": LEDGER,
    "movements": MOVEMENTS,
    "holds": HOLDS,
    "events": EVENTS,
    "cards": CARDS,
    "merchants": MERCHANTS,
    "episodes": EPISODES,
    "timeline": TIMELINE,
    "load": LOAD,
    "money": MONEY_BY_DAY,
    "scores": SCORES,
}
