"""Cardholders who are defrauded: they notice late, and only then is anything learned."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

import numpy as np

from ..core.columns import Array, Columns
from ..core.vocabulary import FraudType
from ..fraud.detector import Detector
from .accounts import Accounts
from .clock import Agenda
from .log import Log
from .messages import Payment
from .responses import Response


@dataclass
class Truths(Columns):
    payment_id: Array
    fraud_type: Array
    episode: Array
    reported: Array  # when the victim complains of this attempt: infinite if not yet in sight


class Victims:
    def __init__(self, agenda: Agenda, accounts: Accounts, detector: Detector) -> None:
        self.env, self.agenda, self.accounts, self.detector = agenda.env, agenda, accounts, detector
        self.report_times: dict[int, float] = {}  # by episode
        self._unlabelled: defaultdict[int, list[int]] = defaultdict(list)
        self._log = Log(Truths, "qbqd")
        self._carried = self._log.drain()

    def suffer(self, payment: Payment, fraud_type: int, episode: int, report_delay: float) -> None:
        """Take note of a fraudulent attempt. Only one that is approved shows on a statement."""
        now = self.env.now
        if payment.response is Response.APPROVED and episode not in self.report_times:
            self.report_times[episode] = now + report_delay
            if report_delay < inf:
                self.agenda.add(now + report_delay, self._report, payment, fraud_type, episode)
        reported = self.report_times.get(episode, inf)
        if reported < now:
            self.detector.report(now, [payment.payment_id])
        else:
            self._unlabelled[episode].append(payment.payment_id)
        self._log.add(payment.payment_id, fraud_type, episode, max(reported, now))

    def truths(self, payment_ids: Array) -> Truths:
        """The truth about each of a run of consecutive attempts, which is then forgotten."""
        frauds = Truths.concat([self._carried, self._log.drain()])
        size, first = len(payment_ids), payment_ids[0] if len(payment_ids) else 0
        due = frauds.payment_id < first + size
        frauds, self._carried = frauds.take(due), frauds.take(~due)
        truths = Truths(payment_ids, np.zeros(size, np.int8), np.full(size, -1), np.full(size, inf))
        for name in ("fraud_type", "episode", "reported"):
            getattr(truths, name)[frauds.payment_id - first] = getattr(frauds, name)
        return truths

    def _report(self, payment: Payment, fraud_type: int, episode: int) -> None:
        self.detector.report(self.env.now, self._unlabelled.pop(episode, []))
        in_use = payment.details.number == self.accounts.details[payment.card].number
        if in_use and fraud_type != FraudType.FIRST_PARTY:
            self.accounts.reissue(payment.card, self.env.now)
