"""What was true of an attempt, by name, so that words are used only where they are true."""

from collections.abc import Callable

from ...actors.messages.responses import WRONG_DETAILS
from ...core.units import moment_at
from ..scenario.schema import Scenario
from .narration import CIRCUMSTANCES
from .outcomes import by_thief, dispute_bearer
from .pricing import sale_quote
from .records import Attempt

_FAR_KM = 100
_DAWN_HOUR = 6


def circumstances(attempt: Attempt, scenario: Scenario) -> set[str]:
    payment = attempt.payment
    met = {name for name in CIRCUMSTANCES if _TESTS[name](attempt, scenario)}
    return met | {payment.category, payment.channel}


def _refund_fee_minor(attempt: Attempt) -> int:
    refund = attempt.movement("refund")
    return refund.merchant_fee_minor if refund else 0


def _has_flat_price(attempt: Attempt, scenario: Scenario) -> bool:
    sale = sale_quote(attempt, scenario)
    return sale is not None and not sale.costs_passed_on


def _has_tip_up_front(attempt: Attempt, scenario: Scenario) -> bool:
    kind = attempt.payment.category, attempt.payment.channel
    return kind == ("restaurant", "contactless") and scenario.lifecycle.tip > 0


def _found_issuer_down(attempt: Attempt, scenario: Scenario) -> bool:
    lost = attempt.happenings("authorization", "lost")
    return any(
        incident.down and incident.hits(event.role, event.actor)
        for event in lost
        if event.role == "issuer"
        for incident in scenario.incidents
    )


def _is_too_late(attempt: Attempt, scenario: Scenario) -> bool:
    write_off = attempt.movement("write-off")
    return bool(write_off and write_off.cleared - attempt.payment.time > scenario.disputes.window)


_TESTS: dict[str, Callable[[Attempt, Scenario], bool]] = {
    "genuine": lambda a, _: not a.payment.is_fraud,
    "thief": lambda a, _: by_thief(a.payment.cells),
    "wrong-details": lambda a, _: a.response in WRONG_DETAILS,
    "far-from-home": lambda a, _: (a.payment.distance_km or 0) > _FAR_KM,
    "at-night": lambda a, _: moment_at(a.payment.time).hour < _DAWN_HOUR,
    "three-party": lambda a, _: a.is_closed_loop,
    "direct": lambda a, _: a.payment.direct,
    "passed-3ds": lambda a, _: a.payment.authenticated,
    "issuer-down": _found_issuer_down,
    "card-check": lambda a, _: not a.payment.amount_minor,
    "tip-up-front": _has_tip_up_front,
    "cleared": lambda a, _: a.payment.fate == "cleared",
    "flat-price": _has_flat_price,
    "refund-fee-charged": lambda a, _: _refund_fee_minor(a) > 0,
    "refund-fee-returned": lambda a, _: _refund_fee_minor(a) < 0,
    "too-small": lambda a, s: a.payment.cleared_minor < s.disputes.write_off_below_minor,
    "too-late": _is_too_late,
    "issuer-bears": lambda a, _: dispute_bearer(a.payment.cells) == "issuer",
}
