"""Every table of a run. The writer, the reader and the manual all follow these declarations."""

from typing import NamedTuple

import numpy as np

from ...actors.actor import Actor
from ...actors.back_office.accounts import HoldEnd
from ...actors.back_office.clearing import Disposition
from ...actors.back_office.disputes import DisputeOutcome
from ...actors.back_office.ledger import Chart, Reason, Step
from ...actors.back_office.movements import MovementKind
from ...actors.back_office.pricing import Pricing
from ...actors.messages.events import EventKind
from ...actors.messages.message import HOPS, MessageType
from ...actors.messages.responses import CODES, IS_GOOD
from ...core.columns import Array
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
from ...core.world import Population
from .schema import (
    BOOL,
    FLOAT,
    FLOAT32,
    INT,
    INT8,
    INT16,
    INT32,
    NAME,
    TEXT,
    TIME,
    Schema,
    Stored,
    Words,
)


class Lookups(NamedTuple):
    """What turns the simulation's numbers into names."""

    population: Population
    pricing: Pricing
    processors: list[str]
    actors: list[Actor]

    @property
    def chart(self) -> Chart:
        return self.pricing.chart

    def product(self, card: Array) -> Array:
        return self.population.cards.product[card]

    def plan(self, merchant: Array) -> tuple[Array, list[str]]:
        names = [plan.name for plan in self.pricing.tariff.plans]
        return self.population.merchants.plan[merchant], names

    def programme(self, card: Array) -> tuple[Array, list[str]]:
        names = [programme.name for programme in self.pricing.programmes]
        return self.population.cards.programme[card], names

    def of_actor(self, actor: Array, fact: str) -> tuple[Array, list[str]]:
        facts = [getattr(each, fact) for each in self.actors]
        names = list(dict.fromkeys(facts))
        return np.array([*map(names.index, facts)])[actor], names


def _since_start(moment: str, meaning: str) -> Stored:
    return Stored(FLOAT32, meaning, lambda r, _: (getattr(r, moment) - r.time) * 1000)


def _hop(name: str) -> Stored:
    what = "answer got back to" if name.startswith("back") else "request reached"
    return _since_start(
        name, f"When the {what} the {name.rpartition('_')[2]}, if it had by the end"
    )


def _account(name: str, meaning: str) -> Stored:
    return Stored(NAME, meaning, lambda r, run: run.chart.named(getattr(r, name)))


def _percentiles(of: str) -> dict[str, Stored]:
    return {
        f"p{rank}_ms": Stored(FLOAT, f"The {rank}th percentile of {of}") for rank in (50, 95, 99)
    }


_CARD_ID = Stored(INT, "A row of `cards`. A reissued card keeps its id", "card")
_MERCHANT_ID = Stored(INT, "A row of `merchants`", "merchant")
_CATEGORY = Stored(Words.of(Category), "What the merchant sells")

PAYMENTS = Schema(
    "an attempt",
    {
        "payment_id": Stored(INT, "Attempts are numbered from 0 in the order that they began"),
        "time": Stored(TIME, "When it began"),
        "card_id": _CARD_ID,
        "merchant_id": _MERCHANT_ID,
        "category": _CATEGORY,
        "channel": Stored(Words.of(Channel), "How the card was presented"),
        "card_present": Stored(BOOL, "It was at a till", lambda r, _: CARD_PRESENT[r.channel]),
        "card": Stored(Words.of(Card), "The kind of card", lambda r, run: run.product(r.card)),
        "funding": Stored(
            Words.of(Funding), "Its funding", lambda r, run: FUNDING_OF[run.product(r.card)]
        ),
        "amount_minor": Stored(INT, "The amount asked for; 0 to check a card being put on file"),
        "device": Stored(INT, "The payer's browser or phone, or -1"),
        "distance_km": Stored(FLOAT32, "From the cardholder's home"),
        "purchase_id": Stored(INT, "The purchase that it is a try at"),
        "attempt": Stored(INT16, "Which try this is, from 1"),
        "retried": Stored(BOOL, "Another try followed"),
        "after_sign_up": Stored(BOOL, "A later charge to a card that was checked and put on file"),
        "response_code": Stored(
            Words(CODES), "[The answer](payments.md#response-codes)", "response"
        ),
        "approved": Stored(BOOL, "The code is `00` or `85`", lambda r, _: IS_GOOD[r.response]),
        "stand_in": Stored(BOOL, "The network approved for the issuer"),
        "processor": Stored(
            NAME, "The one it was sent to, if any", lambda r, run: (r.processor, run.processors)
        ),
        "via_backup": Stored(BOOL, "That was not the first choice", lambda r, _: r.processor > 0),
        "network": Stored(
            Words.of(Brand), "The card's network", lambda r, run: BRAND_OF[run.product(r.card)]
        ),
        "authenticated": Stored(
            BOOL, "It passed 3-D Secure", lambda r, _: AUTHENTICATED[r.authentication]
        ),
        "authentication": Stored(
            Words.of(Authentication), "[How that went](payments.md#3-d-secure)"
        ),
        "latency_ms": _since_start("finished", "From the start until the answer or the timeout"),
        **{f"{hop}_ms": _hop(hop) for hop in HOPS},
        "fraud_score": Stored(FLOAT, "The model's probability of fraud; null where not scored"),
        "decision": Stored(
            Words.of(Decision),
            "What the network made of the score",
            lambda r, _: np.where(
                np.isnan(r.fraud_score) & (r.decision == Decision.APPROVE), -1, r.decision
            ),
        ),
        "is_fraud": Stored(BOOL, "The truth, which no actor sees", lambda r, _: r.fraud_type > 0),
        "fraud_type": Stored(Words.of(FraudType), "The attack"),
        "episode": Stored(INT, "One attack on one card, or -1"),
        "fate": Stored(Words.of(Disposition), "What became of it"),
        "cleared_minor": Stored(INT, "The final amount, with any tip"),
        "days_to_clear": Stored(
            INT8, "The days by which capture was late, which can raise interchange"
        ),
        "address_checked": Stored(BOOL, "Without the check, interchange can be higher"),
        "rule": Stored(
            NAME,
            "The interchange rule that matched",
            lambda r, run: (r.rule, [rule.name for rule in run.pricing.tariff.rules]),
        ),
        "plan": Stored(NAME, "The merchant's plan", lambda r, run: run.plan(r.merchant)),
        "programme": Stored(
            NAME, "The card's rewards programme", lambda r, run: run.programme(r.card)
        ),
        "direct": Stored(BOOL, "The merchant dealt with Amex itself"),
        "interchange_micro": Stored(INT, "Interchange on the sale"),
        "network_micro": Stored(
            INT, "Network fees on the sale, or on an attempt that did not clear"
        ),
        "merchant_fee_minor": Stored(INT, "What the merchant paid for either"),
        "rewards_micro": Stored(INT, "What the sale's rewards cost the issuer"),
        "refunded_minor": Stored(INT, "What was later refunded"),
        "dispute": Stored(
            Words.of(DisputeOutcome),
            "[How any dispute ended](payments.md#disputes), for the merchant",
        ),
    },
)

LEDGER = Schema(
    "a ledger line",
    {
        "entry_id": Stored(INT, "The lines of one entry sum to zero"),
        "time": Stored(TIME, "When it was posted"),
        "account": _account("account", "[Whose money it is](run-folder.md#accounts)"),
        "amount_minor": Stored(INT, "Positive is money into the account"),
        "step": Stored(Words.of(Step), "The part of the day's work"),
        "reason": Stored(Words.of(Reason), "A party's profit and loss is its lines by reason"),
        "payment_id": Stored(INT, "The payment, or -1 on an entry that nets many"),
    },
)

MOVEMENTS = Schema(
    "a sale, refund, chargeback or fee, with every party's share",
    {
        "payment_id": Stored(INT, "The payment that it follows from, or -1 for a monthly fee"),
        "kind": Stored(Words.of(MovementKind), "An `authorization` never cleared, but bore fees"),
        "cleared": Stored(TIME, "When", lambda r, run: r.day * DAY + run.pricing.settings.cutoff),
        "card_id": _CARD_ID,
        "merchant_id": _MERCHANT_ID,
        "issuer": _account("issuer", "The issuer's account"),
        "network": _account("network", "The network's"),
        "provider": _account("provider", "That of the acquirer, a facilitator or Amex"),
        "partner": _account("partner", "That of the rewards partner"),
        "card_minor": Stored(INT, "Charged to the card"),
        "amount_minor": Stored(INT, "Owed to the merchant"),
        "merchant_fee_minor": Stored(INT, "Paid by the merchant"),
        "interchange_micro": Stored(INT, "Paid to the issuer"),
        "network_micro": Stored(INT, "Paid to the network"),
        "gateway_micro": Stored(INT, "Paid to the gateway"),
        "processor_micro": Stored(INT, "Paid to the processor"),
        "sponsor_micro": Stored(INT, "Paid by a facilitator to its acquirer"),
        "rewards_micro": Stored(INT, "Owed to the cardholder in rewards"),
        "partner_micro": Stored(INT, "Paid to the rewards partner"),
    },
)

HOLDS = Schema(
    "a hold, from the issuers' records",
    {
        "payment_id": Stored(INT, "The payment that it is for"),
        "card_id": _CARD_ID,
        "amount_minor": Stored(INT, "What was held"),
        "left_minor": Stored(INT, "The funds still available once it was placed"),
        "advised": Stored(BOOL, "It was placed on the network's advice of a stand-in"),
        "placed": Stored(TIME, "When it began"),
        "closed": Stored(TIME, "When it ended"),
        "end": Stored(Words.of(HoldEnd), "How"),
    },
)

EVENTS = Schema(
    "a timeout, a lost message, or a step of a reversal or an advice",
    {
        "time": Stored(TIME, "When"),
        "payment_id": Stored(INT, "The attempt that the message is about"),
        "role": Stored(NAME, "The kind of actor", lambda r, run: run.of_actor(r.actor, "role")),
        "actor": Stored(NAME, "Its name", lambda r, run: run.of_actor(r.actor, "name")),
        "message": Stored(Words.of(MessageType), "The kind of message"),
        "response_code": Stored(Words(CODES), "Null on a request", "response"),
        "copy": Stored(INT32, "Above 0 for a duplicate or a repeat"),
        "happening": Stored(Words.of(EventKind), "What befell it"),
    },
)

CARDS = Schema(
    "a card",
    {
        "card_id": Stored(INT, "Its row"),
        "number": Stored(TEXT, "Its latest number, masked"),
        "card": Stored(Words.of(Card), "Its kind", "product"),
        "issuer": Stored(NAME, "Its issuer", lambda r, run: (r.issuer, run.population.issuers)),
        "programme": Stored(NAME, "Its rewards programme", lambda r, run: run.programme(r.card_id)),
        "cardholder_id": Stored(INT32, "Its holder", "cardholder"),
        "income_minor": Stored(INT, "The holder's yearly income"),
        "credit_score": Stored(INT16, "The holder's credit score"),
        "limit_minor": Stored(INT, "The credit limit, or the most that the account keeps"),
        "opening_minor": Stored(INT, "Its funds at the start", "available_minor"),
        "closing_minor": Stored(INT, "Its funds at the end"),
    },
)

MERCHANTS = Schema(
    "a merchant",
    {
        "merchant_id": Stored(INT, "Its row"),
        "category": _CATEGORY,
        "plan": Stored(NAME, "Its plan", lambda r, run: run.plan(r.merchant_id)),
        "monthly_volume_minor": Stored(INT, "Its true volume, from all its customers"),
        "sampled_share": Stored(FLOAT, "The part of that which the run's cardholders bring"),
        "has_chip_reader": Stored(BOOL, "Without one, it is liable for copied cards"),
        "uses_3ds": Stored(BOOL, "It sends every online payment through 3-D Secure"),
        "sales": Stored(INT, "Its sales in the run"),
        "sales_minor": Stored(INT, "Their value"),
        "refunds_minor": Stored(INT, "What it refunded"),
        "chargebacks_minor": Stored(INT, "What it lost to chargebacks"),
        "fees_minor": Stored(INT, "All the fees that it paid"),
        "fraud_reports": Stored(INT, "Its sales that were reported as fraud"),
        "chargebacks": Stored(INT, "Those that were charged back"),
        "dispute_ratio": Stored(FLOAT, "Reports and chargebacks over sales, on all cards"),
        "monthly_disputes": Stored(FLOAT, "Their number in a month, at its true volume"),
        "over_threshold": Stored(
            BOOL, "It is surely [over Visa's threshold](payments.md#disputes)"
        ),
    },
)

EPISODES = Schema(
    "an attack on one card that had a payment approved",
    {
        "episode": Stored(INT, "As in `payments`"),
        "reported": Stored(TIME, "When its victim reported it; null if they never did"),
    },
)

TIMELINE = Schema(
    "an interval of the run",
    {
        "time": Stored(TIME, "When it begins"),
        "seconds": Stored(FLOAT, "Its length"),
        "attempts": Stored(INT, "The attempts that began in it"),
        "approved": Stored(INT, "Those approved"),
        "declined": Stored(INT, "Those declined"),
        "failed": Stored(INT, "Those that met a system failure"),
        "stand_ins": Stored(INT, "The approvals that were the network's"),
        "fraud": Stored(INT, "The attempts that were fraud"),
        "lost_sales": Stored(INT, "Genuine purchases that were given up"),
        "lost_minor": Stored(INT, "Their value"),
        "background": Stored(INT, "Attempts of the anonymous load"),
        "background_failed": Stored(INT, "Those that met a system failure"),
        **_percentiles("latency"),
    },
)

LOAD = Schema(
    "an actor, in an interval in which a message reached it",
    {
        "time": Stored(TIME, "When the interval begins"),
        "actor": Stored(TEXT, "Its name"),
        "role": Stored(TEXT, "Its kind"),
        "messages": Stored(INT, "Those that arrived"),
        "turned_away": Stored(INT, "Those that it refused or dropped"),
        "load": Stored(FLOAT, "The work that arrived, over its capacity"),
        "queue": Stored(INT, "The most that were waiting"),
        "mean_wait_ms": Stored(FLOAT, "How long those that it served waited"),
        **_percentiles("wait plus service"),
    },
)

MONEY_BY_DAY = Schema(
    "a calendar day",
    {
        "time": Stored(TIME, "The day"),
        "authorized_minor": Stored(INT, "Sales approved on it"),
        "cleared_minor": Stored(INT, "Sales charged to cards"),
        "settled_minor": Stored(INT, "Sales credited to merchants"),
        "paid_out_minor": Stored(INT, "What went to their banks"),
    },
)

SCORES = Schema(
    "a scored attempt, with a column for each [challenger and reason](fraud-models.md)",
    {
        "payment_id": Stored(INT, "The attempt"),
    },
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
