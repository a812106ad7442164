"""The columns of a run's row-by-row tables, as users see them."""

from typing import Any

import numpy as np

from ..actors.accounts import ClosedHolds, HoldEnd
from ..actors.clearing import Fate, Records
from ..actors.credentials import mask
from ..actors.disputes import Outcome
from ..actors.journal import HOPS
from ..actors.ledger import Chart, Lines, Reason, Step
from ..actors.log import Events, Happening
from ..actors.messages import MessageType
from ..actors.movements import MONEY, Kind, Movements
from ..actors.responses import CODES, IS_GOOD
from ..core.columns import Array
from ..core.units import DAY
from ..core.vocabulary import (
    AUTHENTICATED,
    CARD_PRESENT,
    FUNDING_OF,
    Authentication,
    Card,
    Category,
    Channel,
    Decision,
    FraudType,
    Funding,
)
from .parquet import moments, optional, words
from .system import System

Table = dict[str, Any]


def payments(records: Records, system: System) -> Table:
    def since_start_ms(time: Array) -> Any:
        return optional(((time - records.time) * 1000).astype(np.float32))

    product = system.population.cards.product[records.card]
    scored = ~np.isnan(records.fraud_score)
    return {
        "payment_id": records.payment_id,
        "time": moments(records.time),
        "card_id": records.card,
        "merchant_id": records.merchant,
        "category": words(records.category, Category.slugs()),
        "channel": words(records.channel, Channel.slugs()),
        "card_present": CARD_PRESENT[records.channel],
        "card": words(product, Card.slugs()),
        "funding": words(FUNDING_OF[product], Funding.slugs()),
        "amount_minor": records.amount_minor,
        "device": records.device,
        "distance_km": optional(records.distance_km),
        "purchase_id": records.purchase_id,
        "attempt": records.attempt,
        "retried": records.retried,
        "after_sign_up": records.after_sign_up,
        "response_code": words(records.response, CODES),
        "approved": IS_GOOD[records.response],
        "stand_in": records.stand_in,
        "via_backup": records.via_backup,
        "authenticated": AUTHENTICATED[records.authentication],
        "authentication": words(records.authentication, Authentication.slugs()),
        "latency_ms": since_start_ms(records.finished),
        **{f"{hop}_ms": since_start_ms(getattr(records, hop)) for hop in HOPS},
        "fraud_score": optional(records.fraud_score),
        "decision": words(np.where(scored, records.decision, -1), Decision.slugs()),
        "is_fraud": records.fraud_type != FraudType.NONE,
        "fraud_type": words(records.fraud_type, FraudType.slugs()),
        "episode": records.episode,
        "fate": words(records.fate, Fate.slugs()),
        "cleared_minor": records.cleared_minor,
        "days_to_clear": records.days_to_clear,
        "address_checked": records.address_checked,
        "rule": words(records.rule, [rule.name for rule in system.pricing.tariff.rules]),
        "direct": records.direct,
        "interchange_micro": records.interchange_micro,
        "network_micro": records.network_micro,
        "merchant_fee_minor": records.merchant_fee_minor,
        "rewards_micro": records.rewards_micro,
        "refunded_minor": records.refunded_minor,
        "dispute": words(records.dispute, Outcome.slugs()),
    }


def movements(moved: Movements, system: System) -> Table:
    names, cutoff = system.pricing.chart.names, system.scenario.settlement.cutoff
    return {
        "payment_id": moved.payment_id,
        "kind": words(moved.kind, Kind.slugs()),
        "cleared": moments(moved.day * DAY + cutoff),
        "card_id": moved.card,
        "merchant_id": moved.merchant,
        **{party: words(getattr(moved, party), names) for party in PARTIES},
        **{name: getattr(moved, name) for name in MONEY},
    }


PARTIES = ("issuer", "network", "provider", "partner")


def ledger(lines: Lines, chart: Chart) -> Table:
    # Only the accounts in use are named, since a chart can have millions.
    used = np.zeros(lines.account.max(initial=0) + 1, bool)
    used[lines.account] = True
    names = [chart.name(account) for account in np.flatnonzero(used).tolist()]
    return {
        "entry_id": lines.entry_id,
        "time": moments(lines.time),
        "account": words((used.cumsum() - 1)[lines.account], names),
        "amount_minor": lines.amount_minor,
        "step": words(lines.step, Step.slugs()),
        "reason": words(lines.reason, Reason.slugs()),
        "payment_id": lines.payment_id,
    }


def holds(closed: ClosedHolds) -> Table:
    return {
        "payment_id": closed.payment_id,
        "card_id": closed.card,
        "amount_minor": closed.amount_minor,
        "left_minor": closed.left_minor,
        "advised": closed.advised,
        "placed": moments(closed.time),
        "closed": moments(closed.closed),
        "end": words(closed.end, HoldEnd.slugs()),
    }


def events(logged: Events, system: System) -> Table:
    actors = system.stage.actors
    roles = list(dict.fromkeys(actor.role for actor in actors))
    names = list(dict.fromkeys(actor.name for actor in actors))
    return {
        "time": moments(logged.time),
        "payment_id": logged.payment_id,
        "role": words(np.array([roles.index(a.role) for a in actors])[logged.actor], roles),
        "actor": words(np.array([names.index(a.name) for a in actors])[logged.actor], names),
        "message": words(logged.message, MessageType.slugs()),
        "response_code": words(logged.response, CODES),
        "copy": logged.copy,
        "happening": words(logged.happening, Happening.slugs()),
    }


def cards(system: System) -> Table:
    population, programmes = system.population, system.pricing.programmes
    cards, holders = population.cards, population.cardholders
    return {
        "card_id": np.arange(len(cards)),
        "number": [mask(details.number) for details in system.accounts.details],
        "card": words(cards.product, Card.slugs()),
        "issuer": words(cards.issuer, population.issuers),
        "programme": words(cards.programme, [programme.name for programme in programmes]),
        "cardholder_id": cards.cardholder,
        "income_minor": holders.income_minor[cards.cardholder],
        "credit_score": holders.credit_score[cards.cardholder],
        "limit_minor": cards.limit_minor,
        "opening_minor": cards.available_minor,
        "closing_minor": system.accounts.available_minor,
    }


def merchants(system: System) -> Table:
    merchants = system.population.merchants
    return {
        "merchant_id": np.arange(len(merchants)),
        "category": words(merchants.category, Category.slugs()),
        "plan": words(merchants.plan, [plan.name for plan in system.pricing.tariff.plans]),
        "monthly_volume_minor": merchants.monthly_volume_minor,
        "sampled_share": merchants.sampled_share,
        "has_chip_reader": merchants.has_chip_reader,
        "uses_3ds": merchants.uses_3ds,
    }


def episodes(system: System) -> Table:
    times = system.victims.report_times
    return {
        "episode": np.array(list(times), np.int64),
        "reported": moments(np.array(list(times.values()), float)),
    }
