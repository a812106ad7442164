"""The figures that narration can quote, each taken from the run and spelled for reading."""

import re
from collections import Counter
from decimal import Decimal

from ...actors.back_office.accounts import hold_validity
from ...actors.back_office.books import cents
from ...actors.back_office.parties import Party
from ...core import formats
from ...core.units import DAY, HOUR
from ...core.vocabulary import Category, Channel
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ...fees.working import WorkingStep, exact_money
from ..report.tables import minor_money, rate
from .events import StoryEvent
from .money import role_of
from .records import Attempt

Figures = dict[str, str]

_FEES = ("interchange", "network", "processor", "gateway", "sponsor")


def card_label(attempt: Attempt) -> str:
    return attempt.product.label.removesuffix(" regulated").removesuffix(" exempt").title()


def rule_label(name: str) -> str:
    """A rule's name may end in the key of its cards, as "Authorization, visa-credit" does."""
    return re.sub(r", ([a-z]+(?:-[a-z]+)+)$", lambda key: f" ({formats.words(key[1])})", name)


def attempt_figures(attempt: Attempt) -> Figures:
    return _names(attempt) | _answers(attempt) | _money(attempt)


def step_figures(event: StoryEvent, attempt: Attempt) -> Figures:
    """A merchant that wins a dispute is paid a second time, so a payout has its own wait."""
    figures = {"moved": minor_money(event.moved_minor)}
    if event.kind == "payout":
        figures["paid_after"] = _wait(event.time - attempt.payment.time)
    return figures


def total_figures(attempts: list[Attempt]) -> Figures:
    """What each party gained by the end, and for two of them the same as a loss."""
    totals_minor = Counter[str]()
    for line in (line for attempt in attempts for line in attempt.lines):
        totals_minor[role_of(line.account)] += line.amount_minor
    if attempts[-1].is_closed_loop:
        totals_minor["issuer"] = totals_minor["network"]
    roles = ("cardholder", "merchant", "acquirer", "facilitator", "network", "issuer", "partner")
    fees_minor = sum(row.merchant_fee_minor for attempt in attempts for row in attempt.movements)
    return {
        "total_fees": minor_money(fees_minor),
        **{f"{role}_total": minor_money(totals_minor[role]) for role in roles},
        **{f"{role}_loss": minor_money(-totals_minor[role]) for role in ("merchant", "issuer")},
    }


def _names(attempt: Attempt) -> Figures:
    scenario = attempt.scenario
    programmes = {p.name: p.label for p in Rewards(scenario.rewards, scenario.fees).programmes}
    provider = attempt.movements[0].provider if attempt.movements else "acquirer"
    is_acquirer = role_of(provider) == "acquirer"
    return {
        "card": card_label(attempt),
        "network": attempt.product.brand.label,
        "provider": "the acquirer" if is_acquirer else Party.parse(provider).brand,
        "plan": Tariff(scenario.fees).plan(attempt.payment.plan).label,
        "programme": programmes[attempt.card.programme],
    }


def _answers(attempt: Attempt) -> Figures:
    payment, hold, scenario = attempt.payment, attempt.hold, attempt.scenario
    payouts = [line.time for line in attempt.lines if line.step == "payout"]
    kind = Category.parse(payment.category), Channel.parse(payment.channel)
    return {
        "code": payment.response_code,
        "response": attempt.response.label.lower(),
        "latency": formats.milliseconds(payment.latency_ms),
        "score": formats.percent(payment.fraud_score),
        "funds_left": minor_money(hold.left_minor) if hold else formats.DASH,
        "held_for": _wait(hold.closed - hold.placed) if hold else formats.DASH,
        "paid_after": _wait(payouts[0] - payment.time) if payouts else formats.DASH,
        "hold_validity": formats.duration(
            hold_validity(scenario.issuer, attempt.product.brand, *kind)
        ),
        "pos_timeout": formats.duration(scenario.pos.timeout),
        "network_timeout": formats.duration(scenario.network.timeout),
        "stand_in_limit": minor_money(scenario.network.stand_in.limit_minor),
    }


def _working(rules: list[WorkingStep]) -> str:
    """The first rule's arithmetic, and then what each cap or shift made of it."""
    later = (
        f", then {exact_money(sum((r.amount for r in rules[:count]), Decimal()))} ({rule.rule})"
        for count, rule in enumerate(rules[1:], 2)
    )
    return rules[0].arithmetic + "".join(later) if rules else formats.DASH


def _wait(seconds: float) -> str:
    if seconds < DAY:
        return formats.duration(seconds)
    days, hours = divmod(round(seconds / HOUR), 24)
    rest = f" and {formats.counted(hours, 'hour')}" if hours else ""
    return formats.counted(days, "day") + rest


def _money(attempt: Attempt) -> Figures:
    payment, priced = attempt.payment, attempt.movement("sale", "authorization")
    chargeback, refund = attempt.movement("chargeback"), attempt.movement("refund")
    fees = {fee: cents(getattr(priced, f"{fee}_micro", 0)) for fee in _FEES}
    sold_minor, fee_minor = payment.cleared_minor, payment.merchant_fee_minor
    amounts_minor = {
        "amount": payment.amount_minor,
        "final_amount": sold_minor,
        "difference": abs(sold_minor - payment.amount_minor) if sold_minor else 0,
        "interchange": fees.pop("interchange"),
        **{f"{fee}_fee": amount_minor for fee, amount_minor in fees.items()},
        "merchant_fee": fee_minor,
        "net": sold_minor - fee_minor,
        "rewards": cents(payment.rewards_micro),
        "refund": payment.refunded_minor,
        "refund_fee": abs(refund.merchant_fee_minor) if refund else 0,
        "refund_interchange": -cents(refund.interchange_micro) if refund else 0,
        "refund_network_fee": cents(refund.network_micro) if refund else 0,
        "dispute_fee": chargeback.merchant_fee_minor if chargeback else 0,
    }
    rules = attempt.sale.working["interchange"] if attempt.sale else []
    return {
        **{name: minor_money(amount_minor) for name, amount_minor in amounts_minor.items()},
        "fee_rate": rate(Decimal(fee_minor) / sold_minor if sold_minor else None),
        "rule": rule_label(rules[-1].rule) if rules else formats.DASH,
        "interchange_working": _working(rules),
    }
