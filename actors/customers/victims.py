"""Cardholders who are defrauded: they notice late, and only then is anything learned."""

from collections import defaultdict
from math import inf

from ...core.columns import Rows
from ...core.vocabulary import CardChange, FraudType
from ...fraud.detector import Detector
from ..back_office.card_file import CardFile
from ..engine.clock import Agenda
from ..engine.log import Log
from ..messages.card_numbers import Details
from ..messages.payment import Payment
from ..messages.responses import Response


class Victims:
    def __init__(self, agenda: Agenda, cards: CardFile, detector: Detector) -> None:
        self.env, self.agenda, self.cards, self.detector = agenda.env, agenda, cards, detector
        self.report_times: dict[int, float] = {}  # by episode
        self._unlabelled: defaultdict[int, list[int]] = defaultdict(list)
        # `reported` is when the victim complains of this attempt: infinite if not yet in sight.
        self._log = Log(payment_id=int, fraud_type=FraudType, episode=int, reported=float)
        self._carried = self._log.drain()

    def suffer(self, payment: Payment, fraud_type: int, episode: int, report_delay: float) -> None:
        """Take note of a fraudulent attempt. Only one that is approved shows on a statement."""
        now = self.env.now
        if payment.response is Response.APPROVED and episode not in self.report_times:
            self.report_times[episode] = now + report_delay
            if report_delay < inf:
                self._report_later(payment, report_delay, fraud_type, self._unlabelled[episode])
        reported = self.report_times.get(episode, inf)
        if reported < now:
            self.detector.report(now, [payment.payment_id])
        else:
            self._unlabelled[episode].append(payment.payment_id)
        self._log.add(payment.payment_id, fraud_type, episode, max(reported, now))

    def mistake(self, payment: Payment, report_delay: float) -> None:
        """Its payer will not recognise this genuine sale, and will report it all the same."""
        self._report_later(payment, report_delay, FraudType.NONE, [payment.payment_id])
        self._log.add(payment.payment_id, FraudType.NONE, -1, self.env.now + report_delay)

    def reveal(self, attempts: Rows) -> None:
        """Add the truth to a run of consecutive attempts, and then forget it."""
        frauds = Rows.concat([self._carried, self._log.drain()])
        size, first = len(attempts), attempts.payment_id[0] if len(attempts) else 0
        due = frauds.payment_id < first + size
        frauds, self._carried = frauds.take(due), frauds.take(~due)
        for name, genuine in {"fraud_type": FraudType.NONE, "episode": -1, "reported": inf}.items():
            truths = attempts.spread(frauds.payment_id - first, getattr(frauds, name), genuine)
            setattr(attempts, name, truths)

    def _report_later(self, payment: Payment, delay: float, kind: int, ids: list[int]) -> None:
        """`ids` are the attempts that the report will name, which may grow until then."""
        shown = self.cards.details_at(payment.card, payment.time)
        self.agenda.add(self.env.now + delay, self._report, shown, kind, ids)

    def _report(self, shown: Details, fraud_type: int, payment_ids: list[int]) -> None:
        self.detector.report(self.env.now, payment_ids)
        if fraud_type != FraudType.FIRST_PARTY and self.cards.is_open(shown):
            self.cards.change(self.env.now, shown.account, CardChange.STOLEN)
