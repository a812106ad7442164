"""Running totals of what was attempted and how it was answered."""

from collections import Counter
from typing import Any

import numpy as np

from ....actors.back_office.clearing import Disposition
from ....actors.engine.meter import Histogram, Intervals
from ....actors.messages.events import EventKind
from ....actors.messages.message import MessageType
from ....actors.messages.responses import IS_GOOD, IS_SYSTEM_FAILURE, Response
from ....core.columns import Array, Rows
from ....core.money import major
from ....core.vocabulary import CARD_PRESENT, Decision, FraudType
from ....fraud.metrics import Confusion, share

_SERIES = [
    *("attempts", "approved", "declined", "failed", "stand_ins", "fraud"),
    *("lost_sales", "lost_minor", "background", "background_failed"),
]


class TrafficTally:
    def __init__(self, intervals: Intervals) -> None:
        self.intervals = intervals
        self.series = {name: np.zeros(intervals.count + 1, np.int64) for name in _SERIES}
        self.latency = Histogram(intervals.count + 1)
        self.longest_ms = 0.0
        self.responses, self.lost, self.lost_minor = np.zeros((3, len(Response)), np.int64)
        self.confusion = self.confusion_minor = Confusion()
        self.counts: Counter[str] = Counter()

    def add(self, records: Rows) -> None:
        good, genuine = IS_GOOD[records.response], records.fraud_type == FraudType.NONE
        failed, lost = IS_SYSTEM_FAILURE[records.response], genuine & ~good & ~records.retried
        stood_in, interval = good & records.stand_in, self.intervals.of(records.time)
        self._count(interval, attempts=slice(None), approved=good, declined=~good & ~failed)
        self._count(interval, failed=failed, stand_ins=stood_in, fraud=~genuine, lost_sales=lost)
        np.add.at(self.series["lost_minor"], interval[lost], records.amount_minor[lost])
        self._add_waits(interval, records)
        self.responses += np.bincount(records.response, minlength=len(Response))
        self.lost += np.bincount(records.response[lost], minlength=len(Response))
        np.add.at(self.lost_minor, records.response[lost], records.amount_minor[lost])

        present, first = CARD_PRESENT[records.channel], records.attempt == 1
        groups = {
            "card_present": genuine & present,
            "remote": genuine & ~present,
            "first_attempt": genuine & first,
            "final": genuine & ~records.retried,
            "sign_ups": first & (records.amount_minor == 0),
            "later_charges": records.after_sign_up & ~records.retried,
        }
        for name, rows in groups.items():
            self.counts[name] += int(np.count_nonzero(rows))
            self.counts[f"{name} approved"] += int(np.count_nonzero(rows & good))
        self.counts["stand_in_minor"] += int(records.amount_minor[stood_in].sum())
        paid = records.response == Response.APPROVED
        self.counts["fraud approved"] += int(np.count_nonzero(paid & ~genuine))
        self.counts["via_backup"] += int(np.count_nonzero(records.processor > 0))
        self.counts["voids"] += int(np.count_nonzero(records.fate == Disposition.VOIDED))
        self._add_verdicts(records, ~genuine)

    def add_background(self, outcomes: Rows) -> None:
        interval, failed = self.intervals.of(outcomes.time), IS_SYSTEM_FAILURE[outcomes.response]
        self._count(interval, background=slice(None), background_failed=failed)
        self._add_waits(interval, outcomes)

    def add_events(self, events: Rows) -> None:
        sent = (events.happening == EventKind.SENT) & (events.copy == 0)
        self.counts["reversals"] += int((sent & (events.message == MessageType.REVERSAL)).sum())
        self.counts["duplicates"] += int((events.happening == EventKind.DUPLICATE).sum())

    def timeline(self) -> Rows:
        percentiles = self.latency.percentiles_ms(np.arange(self.intervals.count))
        return Rows(
            time=self.intervals.times,
            seconds=self.intervals.lengths,
            **{name: column[:-1] for name, column in self.series.items()},
            **{name: column.clip(max=self.longest_ms) for name, column in percentiles.items()},
        )

    def summary(self) -> dict[str, Any]:
        total = {name: int(column.sum()) for name, column in self.series.items()}
        everything = self.series["attempts"] + self.series["background"]
        counts, intervals = self.counts, self.intervals
        return {
            "payments": total["attempts"],
            "approved": total["approved"],
            "approval_rate": share(total["approved"], total["attempts"]),
            "genuine_approval": {
                name: share(counts[f"{name} approved"], counts[name])
                for name in ("card_present", "remote", "first_attempt", "final")
            },
            "throughput": {
                "background": total["background"],
                "mean_per_second": int(everything[:-1].sum()) / (intervals.end - intervals.start),
                "peak_per_second": float((everything[:-1] / intervals.lengths).max()),
                "interval_seconds": intervals.step,
            },
            "latency": no_longer_than(self.longest_ms, overall(self.latency)),
            "responses": [
                {
                    "code": response.code,
                    "name": response.label,
                    "count": int(self.responses[response]),
                    "lost_sales": int(self.lost[response]),
                    "lost_amount": major(self.lost_minor[response]),
                }
                for response in Response
                if self.responses[response]
            ],
            "lost_sales": {
                "count": total["lost_sales"],
                "amount": major(total["lost_minor"]),
                "to_failures": int(self.lost[IS_SYSTEM_FAILURE].sum()),
                "to_failures_amount": major(self.lost_minor[IS_SYSTEM_FAILURE].sum()),
            },
            "failures": {
                "rate": share(total["failed"] + total["background_failed"], int(everything.sum())),
                "failed": total["failed"],
                "timeouts": int(self.responses[Response.NO_ANSWER]),
                "stand_ins": total["stand_ins"],
                "stand_in_amount": major(counts["stand_in_minor"]),
                "reversals": counts["reversals"] - counts["voids"],  # a void is no failure
                **{name: counts[name] for name in ("duplicates", "via_backup")},
            },
            "voids": counts["voids"],
            "card_on_file": {
                "sign_ups": counts["sign_ups"],
                "later_charges": counts["later_charges"],
                "later_charges_failed": counts["later_charges"] - counts["later_charges approved"],
            },
        }

    def fraud_summary(self) -> dict[str, Any]:
        return {
            "attempts": int(self.series["fraud"].sum()),
            "approved": self.counts["fraud approved"],
            "confusion": vars(self.confusion),
            "confusion_amount": {cell: major(n) for cell, n in vars(self.confusion_minor).items()},
            "rates": self.confusion.rates(),
            **{name: self.counts[name] for name in _VERDICTS},
        }

    def _count(self, interval: Array, **rows: Array | slice) -> None:
        for name, chosen in rows.items():
            self.series[name] += np.bincount(interval[chosen], minlength=self.intervals.count + 1)

    def _add_waits(self, interval: Array, outcomes: Rows) -> None:
        seconds = outcomes.finished - outcomes.time
        self.latency.add(interval, seconds)
        self.longest_ms = max(self.longest_ms, round(1000 * float(seconds.max(initial=0)), 1))

    def _add_verdicts(self, records: Rows, fraud: Array) -> None:
        scored, flagged = ~np.isnan(records.fraud_score), records.decision != Decision.APPROVE
        self.confusion += Confusion.of(fraud[scored], flagged[scored])
        self.confusion_minor += Confusion.of(fraud, flagged, records.amount_minor * scored)
        declined, challenged = (
            records.decision == d for d in (Decision.DECLINE, Decision.CHALLENGE)
        )
        abandoned = challenged & ~records.retried
        verdicts = declined, challenged, declined & ~fraud, abandoned & ~fraud
        self.counts.update(
            dict(zip(_VERDICTS, (int(rows.sum()) for rows in verdicts), strict=True))
        )


_VERDICTS = ("declined", "challenged", "false_declines", "abandoned_challenges")


def no_longer_than(limit_ms: float, waits: dict[str, float | None]) -> dict[str, float | None]:
    """Timeouts all fall in one bucket, whose far edge is later than any till waited."""
    return {name: ms and min(ms, limit_ms) for name, ms in waits.items()}


def overall(histogram: Histogram) -> dict[str, float | None]:
    percentiles = {name: float(value[0]) for name, value in histogram.percentiles_ms().items()}
    return {name: None if np.isnan(ms) else round(ms, 1) for name, ms in percentiles.items()}
