"""Every table of a run. The writer, the reader and the manual all follow these declarations."""

from typing import NamedTuple

import numpy as np

from ..actors.actor import Actor
from ..actors.back_office.accounts import HoldEnd
from ..actors.back_office.clearing import Fate
from ..actors.back_office.disputes import Outcome
from ..actors.back_office.ledger import Reason, Step
from ..actors.back_office.movements import Kind
from ..actors.back_office.pricing import Pricing
from ..actors.messages.events import Happening
from ..actors.messages.message import HOPS, MessageType
from ..actors.messages.responses import CODES, IS_GOOD
from ..core.columns import Array
from ..core.units import DAY
from ..core.vocabulary import (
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
from ..core.world import Population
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
    Column,
    Schema,
    Words,
)


class Lookups(NamedTuple):
    """What turns the simulation's numbers into names."""

    population: Population
    pricing: Pricing
    processors: list[str]
    actors: list[Actor]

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


def _since_start(moment: str, meaning: str) -> Column:
    return Column(FLOAT32, meaning, lambda r, _: (getattr(r, moment) - r.time) * 1000)


def _hop(name: str) -> Column:
    what = "answer got back to" if name.startswith("back") else "request reached"
    return _since_start(
        name, f"When the {what} the {name.rpartition('_')[2]}, if it had by the end"
    )


def _account(name: str, meaning: str) -> Column:
    return Column(NAME, meaning, lambda r, run: run.pricing.chart.named(getattr(r, name)))


def _percentiles(of: str) -> dict[str, Column]:
    return {
        f"p{rank}_ms": Column(FLOAT, f"The {rank}th percentile of {of}") for rank in (50, 95, 99)
    }


_CARD_ID = Column(INT, "A row of `cards`. A reissued card keeps its id", "card")
_MERCHANT_ID = Column(INT, "A row of `merchants`", "merchant")
_CATEGORY = Column(Words.of(Category), "What the merchant sells")

PAYMENTS = Schema(
    "an attempt",
    {
        "payment_id": Column(INT, "Attempts are numbered from 0 in the order that they began"),
        "time": Column(TIME, "When it began"),
        "card_id": _CARD_ID,
        "merchant_id": _MERCHANT_ID,
        "category": _CATEGORY,
        "channel": Column(Words.of(Channel), "How the card was presented"),
        "card_present": Column(BOOL, "It was at a till", lambda r, _: CARD_PRESENT[r.channel]),
        "card": Column(Words.of(Card), "The kind of card", lambda r, run: run.product(r.card)),
        "funding": Column(
            Words.of(Funding), "Its funding", lambda r, run: FUNDING_OF[run.product(r.card)]
        ),
        "amount_minor": Column(INT, "The amount asked for; 0 to check a card being put on file"),
        "device": Column(INT, "The payer's browser or phone, or -1"),
        "distance_km": Column(FLOAT32, "From the cardholder's home"),
        "purchase_id": Column(INT, "The purchase that it is a try at"),
        "attempt": Column(INT16, "Which try this is, from 1"),
        "retried": Column(BOOL, "Another try followed"),
        "after_sign_up": Column(BOOL, "A later charge to a card that was checked and put on file"),
        "response_code": Column(
            Words(CODES), "[The answer](payments.md#response-codes)", "response"
        ),
        "approved": Column(BOOL, "The code is `00` or `85`", lambda r, _: IS_GOOD[r.response]),
        "stand_in": Column(BOOL, "The network approved for the issuer"),
        "processor": Column(
            NAME, "The one it was sent to, if any", lambda r, run: (r.processor, run.processors)
        ),
        "via_backup": Column(BOOL, "That was not the first choice", lambda r, _: r.processor > 0),
        "network": Column(
            Words.of(Brand), "The card's network", lambda r, run: BRAND_OF[run.product(r.card)]
        ),
        "authenticated": Column(
            BOOL, "It passed 3-D Secure", lambda r, _: AUTHENTICATED[r.authentication]
        ),
        "authentication": Column(
            Words.of(Authentication), "[How that went](payments.md#3-d-secure)"
        ),
        "latency_ms": _since_start("finished", "From the start until the answer or the timeout"),
        **{f"{hop}_ms": _hop(hop) for hop in HOPS},
        "fraud_score": Column(FLOAT, "The model's probability of fraud; null where not scored"),
        "decision": Column(
            Words.of(Decision),
            "What the network made of the score",
            lambda r, _: np.where(
                np.isnan(r.fraud_score) & (r.decision == Decision.APPROVE), -1, r.decision
            ),
        ),
        "is_fraud": Column(BOOL, "The truth, which no actor sees", lambda r, _: r.fraud_type > 0),
        "fraud_type": Column(Words.of(FraudType), "The attack"),
        "episode": Column(INT, "One attack on one card, or -1"),
        "fate": Column(Words.of(Fate), "What became of it"),
        "cleared_minor": Column(INT, "The final amount, with any tip"),
        "days_to_clear": Column(
            INT8, "The days by which capture was late, which can raise interchange"
        ),
        "address_checked": Column(BOOL, "Without the check, interchange can be higher"),
        "rule": Column(
            NAME,
            "The interchange rule that matched",
            lambda r, run: (r.rule, [rule.name for rule in run.pricing.tariff.rules]),
        ),
        "plan": Column(NAME, "The merchant's plan", lambda r, run: run.plan(r.merchant)),
        "programme": Column(
            NAME, "The card's rewards programme", lambda r, run: run.programme(r.card)
        ),
        "direct": Column(BOOL, "The merchant dealt with Amex itself"),
        "interchange_micro": Column(INT, "Interchange on the sale"),
        "network_micro": Column(
            INT, "Network fees on the sale, or on an attempt that did not clear"
        ),
        "merchant_fee_minor": Column(INT, "What the merchant paid for either"),
        "rewards_micro": Column(INT, "What the sale's rewards cost the issuer"),
        "refunded_minor": Column(INT, "What was later refunded"),
        "dispute": Column(
            Words.of(Outcome), "[How any dispute ended](payments.md#disputes), for the merchant"
        ),
    },
)

LEDGER = Schema(
    "a ledger line",
    {
        "entry_id": Column(INT, "The lines of one entry sum to zero"),
        "time": Column(TIME, "When it was posted"),
        "account": _account("account", "[Whose money it is](run-folder.md#accounts)"),
        "amount_minor": Column(INT, "Positive is money into the account"),
        "step": Column(Words.of(Step), "The part of the day's work"),
        "reason": Column(Words.of(Reason), "A party's profit and loss is its lines by reason"),
        "payment_id": Column(INT, "The payment, or -1 on an entry that nets many"),
    },
)

MOVEMENTS = Schema(
    "a sale, refund, chargeback or fee, with every party's share",
    {
        "payment_id": Column(INT, "The payment that it follows from, or -1 for a monthly fee"),
        "kind": Column(Words.of(Kind), "An `authorization` never cleared, but bore fees"),
        "cleared": Column(TIME, "When", lambda r, run: r.day * DAY + run.pricing.settings.cutoff),
        "card_id": _CARD_ID,
        "merchant_id": _MERCHANT_ID,
        "issuer": _account("issuer", "The issuer's account"),
        "network": _account("network", "The network's"),
        "provider": _account("provider", "That of the acquirer, a facilitator or Amex"),
        "partner": _account("partner", "That of the rewards partner"),
        "card_minor": Column(INT, "Charged to the card"),
        "amount_minor": Column(INT, "Owed to the merchant"),
        "merchant_fee_minor": Column(INT, "Paid by the merchant"),
        "interchange_micro": Column(INT, "Paid to the issuer"),
        "network_micro": Column(INT, "Paid to the network"),
        "gateway_micro": Column(INT, "Paid to the gateway"),
        "processor_micro": Column(INT, "Paid to the processor"),
        "sponsor_micro": Column(INT, "Paid by a facilitator to its acquirer"),
        "rewards_micro": Column(INT, "Owed to the cardholder in rewards"),
        "partner_micro": Column(INT, "Paid to the rewards partner"),
    },
)

HOLDS = Schema(
    "a hold, from the issuers' records",
    {
        "payment_id": Column(INT, "The payment that it is for"),
        "card_id": _CARD_ID,
        "amount_minor": Column(INT, "What was held"),
        "left_minor": Column(INT, "The funds still available once it was placed"),
        "advised": Column(BOOL, "It was placed on the network's advice of a stand-in"),
        "placed": Column(TIME, "When it began"),
        "closed": Column(TIME, "When it ended"),
        "end": Column(Words.of(HoldEnd), "How"),
    },
)

EVENTS = Schema(
    "a timeout, a lost message, or a step of a reversal or an advice",
    {
        "time": Column(TIME, "When"),
        "payment_id": Column(INT, "The attempt that the message is about"),
        "role": Column(NAME, "The kind of actor", lambda r, run: run.of_actor(r.actor, "role")),
        "actor": Column(NAME, "Its name", lambda r, run: run.of_actor(r.actor, "name")),
        "message": Column(Words.of(MessageType), "The kind of message"),
        "response_code": Column(Words(CODES), "Null on a request", "response"),
        "copy": Column(INT32, "Above 0 for a duplicate or a repeat"),
        "happening": Column(Words.of(Happening), "What befell it"),
    },
)

CARDS = Schema(
    "a card",
    {
        "card_id": Column(INT, "Its row"),
        "number": Column(TEXT, "Its latest number, masked"),
        "card": Column(Words.of(Card), "Its kind", "product"),
        "issuer": Column(NAME, "Its issuer", lambda r, run: (r.issuer, run.population.issuers)),
        "programme": Column(NAME, "Its rewards programme", lambda r, run: run.programme(r.card_id)),
        "cardholder_id": Column(INT32, "Its holder", "cardholder"),
        "income_minor": Column(INT, "The holder's yearly income"),
        "credit_score": Column(INT16, "The holder's credit score"),
        "limit_minor": Column(INT, "The credit limit, or the most that the account keeps"),
        "opening_minor": Column(INT, "Its funds at the start", "available_minor"),
        "closing_minor": Column(INT, "Its funds at the end"),
    },
)

MERCHANTS = Schema(
    "a merchant",
    {
        "merchant_id": Column(INT, "Its row"),
        "category": _CATEGORY,
        "plan": Column(NAME, "Its plan", lambda r, run: run.plan(r.merchant_id)),
        "monthly_volume_minor": Column(INT, "Its true volume, from all its customers"),
        "sampled_share": Column(FLOAT, "The part of that which the run's cardholders bring"),
        "has_chip_reader": Column(BOOL, "Without one, it is liable for copied cards"),
        "uses_3ds": Column(BOOL, "It sends every online payment through 3-D Secure"),
        "sales": Column(INT, "Its sales in the run"),
        "sales_minor": Column(INT, "Their value"),
        "refunds_minor": Column(INT, "What it refunded"),
        "chargebacks_minor": Column(INT, "What it lost to chargebacks"),
        "fees_minor": Column(INT, "All the fees that it paid"),
        "fraud_reports": Column(INT, "Its sales that were reported as fraud"),
        "chargebacks": Column(INT, "Those that were charged back"),
        "dispute_ratio": Column(FLOAT, "Reports and chargebacks over sales, on all cards"),
        "monthly_disputes": Column(FLOAT, "Their number in a month, at its true volume"),
        "over_threshold": Column(
            BOOL, "It is surely [over Visa's threshold](payments.md#disputes)"
        ),
    },
)

EPISODES = Schema(
    "an attack on one card that had a payment approved",
    {
        "episode": Column(INT, "As in `payments`"),
        "reported": Column(TIME, "When its victim reported it; null if they never did"),
    },
)

TIMELINE = Schema(
    "an interval of the run",
    {
        "time": Column(TIME, "When it begins"),
        "seconds": Column(FLOAT, "Its length"),
        "attempts": Column(INT, "The attempts that began in it"),
        "approved": Column(INT, "Those approved"),
        "declined": Column(INT, "Those declined"),
        "failed": Column(INT, "Those that met a system failure"),
        "stand_ins": Column(INT, "The approvals that were the network's"),
        "fraud": Column(INT, "The attempts that were fraud"),
        "lost_sales": Column(INT, "Genuine purchases that were given up"),
        "lost_minor": Column(INT, "Their value"),
        "background": Column(INT, "Attempts of the anonymous load"),
        "background_failed": Column(INT, "Those that met a system failure"),
        **_percentiles("latency"),
    },
)

LOAD = Schema(
    "an actor, in an interval in which a message reached it",
    {
        "time": Column(TIME, "When the interval begins"),
        "actor": Column(TEXT, "Its name"),
        "role": Column(TEXT, "Its kind"),
        "messages": Column(INT, "Those that arrived"),
        "turned_away": Column(INT, "Those that it refused or dropped"),
        "load": Column(FLOAT, "The work that arrived, over its capacity"),
        "queue": Column(INT, "The most that were waiting"),
        "mean_wait_ms": Column(FLOAT, "How long those that it served waited"),
        **_percentiles("wait plus service"),
    },
)

MONEY_BY_DAY = Schema(
    "a calendar day",
    {
        "time": Column(TIME, "The day"),
        "authorized_minor": Column(INT, "Sales approved on it"),
        "cleared_minor": Column(INT, "Sales charged to cards"),
        "settled_minor": Column(INT, "Sales credited to merchants"),
        "paid_out_minor": Column(INT, "What went to their banks"),
    },
)

SCORES = Schema(
    "a scored attempt, with a column for each [challenger and reason](fraud-models.md)",
    {
        "payment_id": Column(INT, "The attempt"),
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
