"""The events that follow an attempt: capture, clearing, settlement, refunds and disputes."""

from collections import defaultdict
from collections.abc import Iterator

from ...actors.back_office.parties import Account
from .events import Arrow, StoryEvent, along
from .narration import KINDS
from .outcomes import by_thief
from .records import Attempt, Row

# A sale is told fee by fee. Whatever undoes it later is told with its fees folded in.
_UNDOINGS = ("refund", "chargeback", "representment", "write-off")
_PARTS_OF_A_SALE = {
    ("clearing", "sale"): "posting",
    ("clearing", "rewards"): "rewards",
    ("clearing", "partner-share"): "partner-share",
    ("settlement", "sale"): "settlement",
    ("settlement", "interchange"): "interchange",
    ("settlement", "network-fee"): "network-fee",
    ("funding", "sale"): "funding",
    ("funding", "merchant-fee"): "merchant-fee",
    ("funding", "interchange"): "sponsor",
    ("funding", "network-fee"): "sponsor",
    ("funding", "sponsor-fee"): "sponsor",
    ("funding", "processor-fee"): "suppliers",
    ("funding", "gateway-fee"): "suppliers",
    ("funding", "dispute-fee"): "chargeback-funding",
}


def role_of(account: str) -> str:
    return Account.parse(account).party.role.slug


def money_events(attempt: Attempt) -> list[StoryEvent]:
    """Much happens at the same cut-off, and is told in the order of the narration."""
    events = [*_paperwork(attempt), *_bookings(attempt)]
    for event in events:  # an attempt that begins just before the cut-off is waited for
        event.time = max(event.time, attempt.finished)
    return sorted(events, key=lambda event: list(KINDS).index(event.kind))


def _paperwork(attempt: Attempt) -> Iterator[StoryEvent]:
    """What is sent before any money moves."""
    payment, disputes = attempt.payment, attempt.scenario.disputes
    for movement in attempt.movements:
        time, provider = movement.cleared, role_of(movement.provider)
        member = "acquirer" if provider == "facilitator" else provider
        chain = ["merchant", provider, member, "network", "issuer"]
        if movement.kind in ("chargeback", "write-off"):
            kind = "fraud-report" if by_thief(payment.cells) else "complaint"
            yield StoryEvent(kind, time, along("cardholder", "issuer"))
        match movement.kind:
            case "sale":
                yield StoryEvent(_capture(payment), time, along(*chain[:2]))
                if not payment.direct:
                    yield StoryEvent("clearing", time, along(*chain[1:]))
            case "refund" | "representment":
                yield StoryEvent(movement.kind, time, along(*chain))
            case "chargeback":
                yield StoryEvent("chargeback", time, along(*reversed(chain)))
                if payment.dispute == "lost":
                    yield StoryEvent("contest-lost", time + disputes.decision, along(*chain))


def _capture(payment: Row) -> str:
    if payment.cleared_minor == payment.amount_minor:
        return "capture"
    return "capture-with-tip" if payment.category == "restaurant" else "capture-final-amount"


def _bookings(attempt: Attempt) -> Iterator[StoryEvent]:
    groups: defaultdict[tuple[str, float], list[Row]] = defaultdict(list)
    for line in attempt.lines:
        reasons = {o.reason for o in attempt.lines if (o.time, o.step) == (line.time, line.step)}
        kind = _kind(line, reasons)
        is_direct = kind == "merchant-fee" and attempt.payment.direct
        groups["merchant-fee-direct" if is_direct else kind, line.time].append(line)
    for (kind, time), lines in groups.items():
        shown = [line for line in lines if line.reason in _UNDOINGS] or lines
        event = StoryEvent(kind, time, _arrows(attempt, shown), lines=lines)
        event.moved_minor = sum(line.amount_minor for line in shown if line.amount_minor > 0)
        if kind == "posting" and attempt.hold and attempt.hold.end == "posted":
            event.held_minor = -attempt.hold.amount_minor
        yield event


def _kind(line: Row, reasons: set[str]) -> str:
    """`reasons` are those of all the lines that were booked together with this one."""
    if line.step == "payout":
        return "payout"
    if line.reason in _UNDOINGS:
        return f"{line.reason}-{line.step}"
    if "sale" in reasons:
        return _PARTS_OF_A_SALE[line.step, line.reason]
    undoing = next((reason for reason in _UNDOINGS if reason in reasons), None)
    return f"{undoing}-{line.step}" if undoing else "attempt-fees"


def _arrows(attempt: Attempt, lines: list[Row]) -> list[Arrow]:
    provider = role_of(attempt.movements[0].provider)
    if lines[0].step == "payout":
        return along(provider, "merchant")
    arrows = [
        arrow
        for payer in lines
        for payee in lines
        if payer.amount_minor < 0 < payee.amount_minor
        and (payer.step, payer.reason) == (payee.step, payee.reason)
        for arrow in _route(role_of(payer.account), role_of(payee.account), provider)
    ]
    return list(dict.fromkeys(arrows))


def _route(payer: str, payee: str, provider: str) -> list[Arrow]:
    """Banks pay each other through the network, and a merchant deals only with its provider."""
    if {payer, payee} == {"issuer", "acquirer"}:
        return along(payer, "network", payee)
    return along(payer, provider, payee) if "merchant" in (payer, payee) else along(payer, payee)
