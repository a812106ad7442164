"""The events of an attempt's messages, read from its hop times, its events and its hold."""

from collections.abc import Iterator
from zlib import crc32

from ...actors.messages.card_numbers import issue, with_error
from ...actors.messages.iso8583 import Fields, IsoAuthorization, repeat_of, reply_to
from ...actors.messages.responses import GOOD, SYSTEM_FAILURES, Response
from ...core.units import YEAR, moment_at
from ...core.vocabulary import BadDetails, Channel
from .events import StoryEvent, along, between, neighbour
from .records import CHAIN, Attempt, Row

# The step for each result of 3-D Secure at the checkout, and whom the issuer deals with in it.
_CHECKOUT_STEPS = {
    "frictionless": ("frictionless", "merchant"),
    "challenged": ("challenge-passed", "cardholder"),
    "failed": ("challenge-failed", "cardholder"),
}


class Messages:
    """The first attempt at a purchase is told hop by hop, and later ones more briskly."""

    def __init__(self, attempt: Attempt, previous: Attempt | None) -> None:
        self.attempt, self.previous, self.payment = attempt, previous, attempt.payment
        self.iso = _authorization(attempt)

    def events(self) -> list[StoryEvent]:
        return [
            *self._request(),
            *self._hold(),
            *self._troubles(),
            *self._answer(),
            *self._follow_up("advice"),
            *self._follow_up("reversal"),
        ]

    def _request(self) -> Iterator[StoryEvent]:
        attempt, start, request = self.attempt, self.payment.time, self.iso.request()
        opening, reached = self._opening(), attempt.reached
        payer = [] if opening in ("charge-on-file", "retry") else ["cardholder"]
        authentication = [*self._authentication()]
        if self.previous and not authentication:
            yield StoryEvent(opening, start, along(*payer, *reached), request)
            return
        yield StoryEvent(opening, start, along(*payer, "merchant"))
        yield from authentication
        for party in reached[1:]:
            is_own = party == "issuer" and attempt.is_closed_loop
            kind = "to-own-issuer" if is_own else f"to-{party}"
            if party == "network" and self.payment.via_backup:
                kind = "to-network-by-backup"
            arrows = along(neighbour(party, -1), party)
            yield StoryEvent(kind, self._arrival(party), arrows, request)

    def _authentication(self) -> Iterator[StoryEvent]:
        """A later attempt on the same card carries the earlier result."""
        payment, result = self.payment, self.payment.authentication
        before = self.previous and self.previous.payment
        is_carried = before and (before.card_id, before.authentication) == (payment.card_id, result)
        if result in _CHECKOUT_STEPS and not is_carried:
            kind, party = _CHECKOUT_STEPS[result]
            yield StoryEvent(kind, payment.time, along(party, "issuer"))

    def _opening(self) -> str:
        payment, previous = self.payment, self.previous
        if previous and previous.payment.card_id != payment.card_id:
            return "other-card"
        if previous and previous.response is Response.AUTHENTICATION_NEEDED:
            return "authenticate"
        if previous and previous.response not in GOOD:
            return "retry" if previous.response in SYSTEM_FAILURES else "retype"
        if payment.channel == Channel.RECURRING.slug:
            return "charge-on-file"
        if not payment.amount_minor:
            return "sign-up"
        return "present-card" if payment.card_present else "give-details"

    def _hold(self) -> Iterator[StoryEvent]:
        if (hold := self.attempt.hold) is None:
            return
        if not hold.advised:
            time = max(hold.placed, self._arrival("issuer"))
            yield StoryEvent("hold", time, along("issuer"), held_minor=hold.amount_minor)
        if hold.end == "expired":
            arrows = along("issuer")
            yield StoryEvent("hold-expired", hold.closed, arrows, held_minor=-hold.amount_minor)

    def _troubles(self) -> Iterator[StoryEvent]:
        for event in self.attempt.events:
            if event.happening == "failed-over":
                yield StoryEvent("failover", event.time, along(event.role))
            elif event.message == "authorization" and (trouble := self._trouble(event)):
                yield trouble

    def _trouble(self, event: Row) -> StoryEvent | None:
        time, party, furthest = event.time, event.role, self.attempt.reached[-1]
        code = event.response_code
        message = self.iso.answer(Response.from_code(code)) if code else self.iso.request()
        match event.happening:
            case "duplicate":
                return StoryEvent("duplicate", time, along("merchant", party), message)
            case "lost" if code:
                arrows = between(self._answerer(party), neighbour(party, -1))
                return StoryEvent("answer-lost", time, arrows, message, lost=True)
            case "lost":
                arrows = along(furthest, neighbour(furthest, 1))
                return StoryEvent("request-lost", time, arrows, message, lost=True)
            case "refused":
                return StoryEvent("refused", time, along(neighbour(party, -1), party), message)
            case "late":
                arrows = between(self._answerer(party), party)
                return StoryEvent("answer-late", time, arrows, message)
            case "timed-out":
                return StoryEvent(f"{party}-timeout", time, along(party))
            case "stood-in":
                return StoryEvent("stand-in", time, along(party))
        return None

    def _answerer(self, seen_by: str) -> str:
        """Where an answer that got as far as `seen_by` came from."""
        gave_up = any(e.role == "network" for e in self._happenings("timed-out"))
        if gave_up:
            return "issuer" if seen_by in ("issuer", "network") else "network"
        return max(self.attempt.reached[-1], seen_by, key=CHAIN.index)

    def _answer(self) -> Iterator[StoryEvent]:
        attempt, response = self.attempt, self.attempt.response
        if response is not Response.NO_ANSWER:
            if response is Response.SYSTEM_OVERLOADED:
                refusals = self._happenings("refused")
                decider = refusals[0].role if refusals else "merchant"
            else:
                decider = self._answerer("merchant")
                yield from self._decision(decider)
            kind = "answer-yes" if response in GOOD else "answer-no"
            arrows = between(decider, "merchant")
            has_code = response is not Response.NOT_AUTHENTICATED
            message = self.iso.answer(response) if has_code else None
            yield StoryEvent(kind, attempt.finished, arrows, message)
        if not self.payment.retried and self.payment.channel != Channel.RECURRING.slug:
            kind = "handover" if response is Response.APPROVED else "no-sale"
            yield StoryEvent(kind, attempt.finished, along("merchant", "cardholder"))

    def _decision(self, decider: str) -> Iterator[StoryEvent]:
        """An approval needs no event of its own, since a hold or a stand-in tells of it."""
        if (response := self.attempt.response) is not Response.APPROVED:
            kind = response.slug
            if decider == "gateway" and response is not Response.NOT_AUTHENTICATED:
                kind = "check-digit-passed" if response in GOOD else "check-digit-failed"
            waits = [event.time for event in self._happenings("timed-out", "refused")]
            yield StoryEvent(kind, max([self._arrival(decider), *waits]), along(decider))

    def _follow_up(self, name: str) -> Iterator[StoryEvent]:
        """A reversal or an advice, with all its repeats folded into one."""
        attempt = self.attempt
        if not (sent := attempt.happenings(name, "sent")):
            return
        [outcome, *_] = attempt.happenings(name, "applied") or attempt.happenings(name, "ignored")
        for sender in dict.fromkeys(event.role for event in sent):
            copies = [event for event in sent if event.role == sender]
            yield from self._copies(name, copies, outcome)

        held_minor = attempt.payment.amount_minor * (outcome.happening == "applied")
        yield StoryEvent(
            f"{name}-{outcome.happening}",
            outcome.time,
            along("issuer"),
            held_minor=held_minor if name == "advice" else -held_minor,
        )
        acknowledged = next(e for e in attempt.happenings(name, "received") if e.response_code)
        message = reply_to(self._message(name, sent[0]))
        arrows = between("issuer", acknowledged.role)
        yield StoryEvent(f"{name}-acknowledged", acknowledged.time, arrows, message)

    def _copies(self, name: str, copies: list[Row], outcome: Row) -> Iterator[StoryEvent]:
        first, whole_way = copies[0], between(copies[0].role, "issuer")
        message = self._message(name, first)
        repeats = [copy for copy in copies[1:] if copy.copy <= outcome.copy]
        is_void = name == "reversal" and self.payment.fate == "voided" and first.role == "merchant"
        if not repeats:
            yield StoryEvent("void" if is_void else name, first.time, whole_way, message)
            return
        if is_void:
            yield StoryEvent("void", first.time, along("merchant"))
        passed = [e.role for e in self.attempt.happenings(name, "received") if not e.copy]
        arrows = between(first.role, neighbour(max([first.role, *passed], key=CHAIN.index), 1))
        # The sender learns of the loss only when its wait runs out.
        yield StoryEvent(f"{name}-lost", repeats[0].time, arrows, message, lost=True)
        yield StoryEvent(f"{name}-repeated", repeats[-1].time, whole_way, repeat_of(message))

    def _message(self, name: str, sent: Row) -> Fields:
        if name == "advice":
            return self.iso.advice()
        return self.iso.reversal(moment_at(sent.time), self.iso.trace + 1)

    def _arrival(self, party: str) -> float:
        return self.attempt.time_of(f"at_{party}") or self.payment.time

    def _happenings(self, *happenings: str) -> list[Row]:
        return self.attempt.happenings("authorization", *happenings)


def _authorization(attempt: Attempt) -> IsoAuthorization:
    """A run keeps no card numbers, so the card's first one is issued again here."""
    payment = attempt.payment
    details = issue(payment.card_bin, payment.card_id, payment.time + 3 * YEAR)
    details = with_error(details, _bad_details(attempt), payment.time)
    return IsoAuthorization(
        number=details.number,
        expires=moment_at(details.expires),
        amount_minor=payment.amount_minor,
        sent=moment_at(payment.time),
        local_time=moment_at(payment.time),
        trace=2 * payment.payment_id + 1,  # the even numbers are for reversals
        mcc=attempt.merchant.mcc,
        channel=Channel.parse(payment.channel),
        terminal="TERM0001" if payment.card_present else "WEB00001",
        merchant_id=payment.merchant_id,
        merchant_name=attempt.merchant.name,
        approval_code=f"{crc32(str(payment.payment_id).encode()):08X}"[:6],
        authenticated=payment.authenticated,
    )


def _bad_details(attempt: Attempt) -> BadDetails:
    if attempt.response is Response.INVALID_NUMBER:
        is_mistyped = attempt.reached[-1] == "gateway"
        return BadDetails.MISTYPED_NUMBER if is_mistyped else BadDetails.UNKNOWN_NUMBER
    return BadDetails.EXPIRED if attempt.response is Response.EXPIRED_CARD else BadDetails.NONE
