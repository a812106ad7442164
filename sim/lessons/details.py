"""What lies behind a story: where the time went, how the fees were set, and the fraud score."""

from itertools import pairwise
from typing import NamedTuple

from ...actors.journal import HOPS
from ...actors.responses import Response
from ...fees.quotes import exact_money
from ..fraud_review.explanation import explain_score
from ..report import formats
from ..results import Run
from .figures import rule_label, sale_quote
from .records import Attempt

_FEE_NAMES = {"merchant_fee": "Merchant fee", "interchange": "Interchange"}


class Detail(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def details(run: Run, attempts: list[Attempt], payment_id: int) -> list[Detail]:
    """The timing is of the attempt that was asked for; the others are of whichever has any."""
    asked = next(attempt for attempt in attempts if attempt.payment.payment_id == payment_id)
    scored = next((a for a in [asked, *attempts] if a.payment.fraud_score is not None), asked)
    return [_timing(asked), _score(run, scored), _fees(run, attempts[-1])]


def _timing(attempt: Attempt) -> Detail:
    payment = attempt.payment
    stops = [
        ("Merchant", 0.0),
        *((hop.rpartition("_")[2], getattr(payment, f"{hop}_ms")) for hop in HOPS),
        ("merchant", payment.latency_ms),
    ]
    made = [(name, since_ms) for name, since_ms in stops if since_ms is not None]
    rows = [
        [f"{here.capitalize()} to {there}", *map(formats.milliseconds, (end - start, end))]
        for (here, start), (there, end) in pairwise(made)
    ]
    if attempt.response is Response.NO_ANSWER:
        rows[-1][0] = "Waiting in vain"
    note = "Each hop is the sender's queue and work, then the link."
    return Detail("Timing by hop", note, ["Hop", "Took", "So far"], rows)


def _score(run: Run, attempt: Attempt) -> Detail:
    title, header = "Fraud score", ["What counted most", "Value", "Push"]
    explained = explain_score(run, attempt.payment.payment_id)
    if explained.decision is None:
        note = "Not scored: the run has no fraud model, or this attempt was never put to it."
        return Detail(title, note, header, [])
    note = (
        f"The network put the chance of fraud at {formats.percent(explained.score)} and chose to"
        f" {explained.decision.slug}. A push is a share of all that moved the score."
    )
    rows = [
        [
            reason.label,
            reason.value,
            f"{abs(reason.share):.0%} {'up' if reason.share > 0 else 'down'}",
        ]
        for reason in explained.reasons
    ]
    return Detail(title, note, header, rows)


def _fees(run: Run, attempt: Attempt) -> Detail:
    title, header = "Fee rules", ["Fee", "Rule", "Arithmetic", "Source"]
    if (sale := sale_quote(attempt, run.scenario)) is None:
        return Detail(title, "Nothing cleared, so no sale was priced.", header, [])
    rows = [
        [
            _FEE_NAMES.get(fee, "Network fee"),
            rule_label(step.rule),
            step.arithmetic,
            ", ".join(str(part) for part in (step.source, step.as_of, step.status) if part),
        ]
        for fee, steps in sale.working.items()
        for step in steps
    ]
    passed_on = f", with {exact_money(sale.costs_passed_on)} of costs passed on"
    note = (
        f"Under the plan {sale.plan}, the merchant paid {formats.money(sale.merchant_fee)}"
        f"{passed_on if sale.costs_passed_on else ''}."
    )
    return Detail(title, note, header, rows)
