"""What lies behind a story: where the time went, how the fees were set, and the fraud score."""

from itertools import pairwise
from typing import NamedTuple

from ...actors.messages.message import HOPS
from ...actors.messages.responses import Response
from ...core import formats
from ...core.money import major
from ...core.vocabulary import Decision
from ...fees.working import exact_money
from ..fraud_review.explanation import Unscored, explain_score
from ..report.fees.quote import citation
from ..store.run import Run
from .figures import rule_label
from .records import Attempt

_FEE_NAMES = {"merchant_fee": "Merchant fee", "interchange": "Interchange"}
_DECISIONS: dict[Decision | None, str] = {
    Decision.APPROVE: "chose to let it go on to the issuer",
    Decision.CHALLENGE: "chose to challenge it",
    Decision.DECLINE: "chose to decline it",
}
_SHIPPED = {
    "billing": "The billing address",
    "elsewhere": "Another address",
    "abroad": "Another country",
}
_UNSCORED = {
    Unscored.NO_MODEL: "the run has no fraud model",
    Unscored.NOT_AT_NETWORK: "it ended before it reached the network",
    Unscored.LEARNING: "it is in the first part of the log, from which the model learned",
    Unscored.NO_AMOUNT: "a check of a card asks for no money",
    Unscored.PASSED_CHALLENGE: "it follows a challenge that the payer passed",
    Unscored.BLOCKED_CARD: "its card number was no longer in use",
}


class Detail(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def details(run: Run, attempts: list[Attempt]) -> list[Detail]:
    """Of several attempts, the timing of the first, the first score and the fees of the last."""
    scored = next((a for a in attempts if a.payment.fraud_score is not None), attempts[0])
    found = [_timing(attempts[0]), _score(run, scored), _fees(attempts[-1])]
    if len(attempts) > 1:
        found = [
            detail._replace(note=f"Attempt {attempt.payment.attempt}. {detail.note}")
            for detail, attempt in zip(found, [attempts[0], scored, attempts[-1]], strict=True)
        ]
    return [*found, _order(attempts[0])] if attempts[0].payment.code_check else found


def _order(attempt: Attempt) -> Detail:
    payment, age = attempt.payment, attempt.payment.email_age_days
    values = {
        "Merchant category code": attempt.merchant.mcc,
        "Card's BIN": payment.card_bin,
        "Card's country": payment.card_country,
        "Internet address's country": payment.ip_country,
        "Address check": formats.words(payment.address_check),
        "Security code check": formats.words(payment.code_check),
        "Email domain": payment.email_domain,
        "Email's age": None if age is None else formats.counted(age, "day"),
        "Shipped to": payment.shipping and _SHIPPED[payment.shipping],
    }
    rows = [[name, str(value)] for name, value in values.items() if value]
    note = "What the checkout collected. All of it is made up."
    return Detail("The order", note, ["Field", "Value"], rows)


def _timing(attempt: Attempt) -> Detail:
    payment = attempt.payment
    stops = [
        ("Merchant", 0.0),
        *((hop.rpartition("_")[2], getattr(payment, f"{hop}_ms")) for hop in HOPS),
        ("merchant", payment.latency_ms),
    ]
    made = [(name, since_ms) for name, since_ms in stops if since_ms is not None]
    rows = [
        [_hop(here, there), *map(formats.milliseconds, (end - start, end))]
        for (here, start), (there, end) in pairwise(made)
    ]
    if attempt.response is Response.NO_ANSWER:
        rows[-1][0] = "Waiting in vain"
    note = "Each hop is the sender's queue and work, then the link."
    if "network" in (event.role for event in attempt.happenings("authorization", "timed-out")):
        note += " The network waited for the issuer until its timeout."
    return Detail("Timing by hop", note, ["Hop", "Took", "So far"], rows)


def _hop(here: str, there: str) -> str:
    """An attempt that was stopped, or that the network answered itself, skips some stops."""
    if here.lower() == there:
        return f"{here.capitalize()} and back, turned away"
    if (here, there) == ("issuer", "processor"):
        return "Issuer silent, then network to processor"
    return f"{here.capitalize()} to {there}"


def _score(run: Run, attempt: Attempt) -> Detail:
    title, header = "Fraud score", ["What counted most", "Value", "Push"]
    explained = explain_score(run, attempt.payment.payment_id)
    if explained.unscored:
        return Detail(title, f"Not scored: {_UNSCORED[explained.unscored]}.", header, [])
    note = (
        f"The network put the chance of fraud at {formats.percent(explained.score)} and"
        f" {_DECISIONS[explained.decision]}."
    )
    if explained.reasons:
        note += " A push is a share of all that moved the score."
    elif run.summary["fraud"]["untrained"]:
        note += f" {run.summary['fraud']['untrained']}"
    rows = [
        [
            reason.label,
            reason.value,
            f"{formats.percent(abs(reason.share), 0)} {'up' if reason.share > 0 else 'down'}",
        ]
        for reason in explained.reasons
    ]
    return Detail(title, note, header, rows)


def _fees(attempt: Attempt) -> Detail:
    title, header = "Fee rules", ["Fee", "Rule", "Arithmetic", "Source"]
    if (sale := attempt.sale) is None:
        return Detail(title, "This attempt did not clear, so no sale was priced.", header, [])
    rows = [
        [_FEE_NAMES.get(fee, "Network fee"), rule_label(step.rule), step.arithmetic, citation(step)]
        for fee, steps in sale.working.items()
        for step in steps
    ]
    passed_on = f", with {exact_money(sale.costs_passed_on)} of costs passed on"
    note = (
        f"Under the plan {sale.plan}, the merchant paid {formats.money(sale.merchant_fee)}"
        f"{passed_on if sale.costs_passed_on else ''}."
    )
    if added := major(attempt.payment.merchant_fee_minor) - sale.merchant_fee:
        note += f" Its processor, {attempt.payment.processor}, added {formats.money(added)}."
    return Detail(title, note, header, rows)
