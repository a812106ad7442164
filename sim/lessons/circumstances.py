"""What was true of an attempt, by name, so that words are used only where they are true."""

from ...actors.messages.responses import WRONG_DETAILS
from ...core.units import moment_at
from .narration import CIRCUMSTANCES
from .outcomes import by_thief, dispute_bearer
from .records import Attempt

_FAR_KM = 100
_DAWN_HOUR = 6


def circumstances(attempt: Attempt) -> set[str]:
    payment, scenario = attempt.payment, attempt.scenario
    refund, write_off = attempt.movement("refund"), attempt.movement("write-off")
    is_tapped_meal = (payment.category, payment.channel) == ("restaurant", "contactless")
    holds = {
        "genuine": not payment.is_fraud,
        "thief": by_thief(payment.cells),
        "wrong-details": attempt.response in WRONG_DETAILS,
        "far-from-home": (payment.distance_km or 0) > _FAR_KM,
        "at-night": moment_at(payment.time).hour < _DAWN_HOUR,
        "three-party": attempt.is_closed_loop,
        "direct": payment.direct,
        "passed-3ds": payment.authenticated,
        "issuer-down": _found_issuer_down(attempt),
        "card-check": not payment.amount_minor,
        "tip-up-front": is_tapped_meal and scenario.lifecycle.tip > 0,
        "cleared": payment.fate == "cleared",
        "flat-price": attempt.sale and not attempt.sale.costs_passed_on,
        "refund-fee-charged": refund and refund.merchant_fee_minor > 0,
        "refund-fee-returned": refund and refund.merchant_fee_minor < 0,
        "too-small": payment.cleared_minor < scenario.disputes.write_off_below_minor,
        "too-late": write_off and write_off.cleared - payment.time > scenario.disputes.window,
        "issuer-bears": dispute_bearer(payment.cells) == "issuer",
    }
    return {name for name in CIRCUMSTANCES if holds[name]} | {payment.category, payment.channel}


def _found_issuer_down(attempt: Attempt) -> bool:
    return any(
        incident.down and incident.hits(event.role, event.actor)
        for event in attempt.happenings("authorization", "lost")
        if event.role == "issuer"
        for incident in attempt.scenario.incidents
    )
