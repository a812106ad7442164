"""The figures by which a log and a simulation are set side by side."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...core.columns import Array, Rows
from ...core.money import major
from ...core.units import DAY, HOUR, MONTH, WEEK
from ...core.vocabulary import CARD_PRESENT, Channel
from ..store.run import Run

CHANNELS = ("in_person", "online", "by_phone", "subscriptions")
_MONEY = "monthly_volume", "median_sale", "mean_sale", "large_sale"


@dataclass(frozen=True)
class Traits:
    """Money is in cents. What a log does not show is None."""

    monthly_volume: float
    median_sale: float
    mean_sale: float
    large_sale: float  # the 90th percentile
    hours: list[float] | None  # shares of the attempts
    weekdays: list[float] | None  # from Monday
    channels: dict[str, float]  # shares of the sales
    approved: float | None
    fraud: float | None

    @classmethod
    def of(cls, attempts: Rows, duration: float, hours: bool, answers: bool, labels: bool) -> Self:
        """`attempts` have a time, channel and amount_minor, and are approved, sold or is_fraud."""
        sales_minor = attempts.amount_minor[attempts.sold]
        median, large = np.percentile(sales_minor, [50, 90]).tolist()
        return cls(
            monthly_volume=float(sales_minor.sum() * MONTH / duration),
            median_sale=median,
            mean_sale=float(sales_minor.mean()),
            large_sale=large,
            hours=hours_of(attempts.time).tolist() if hours else None,
            weekdays=weekdays_of(attempts.time) if duration >= WEEK else None,
            channels=channels_of(attempts.channel[attempts.sold]),
            approved=float(attempts.approved.mean()) if answers else None,
            fraud=float(attempts.is_fraud.mean()) if labels else None,
        )

    @classmethod
    def of_run(cls, run: Run, scale: float) -> Self:
        columns = "time", "channel", "approved", "is_fraud", "cleared_minor"
        rows = run.read("payments", *columns)
        rows.amount_minor, rows.sold = rows.cleared_minor, rows.cleared_minor > 0
        whole = cls.of(rows, run.scenario.duration, hours=True, answers=True, labels=True)
        return replace(whole, monthly_volume=whole.monthly_volume / scale)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {key: major(round(getattr(self, key))) for key in _MONEY}


def hours_of(time: Array) -> Array:
    return np.bincount((time % DAY // HOUR).astype(int), minlength=24) / len(time)


def weekdays_of(time: Array) -> list[float]:
    """Each is a mean over such days, since a period may hold more Mondays than Sundays."""
    day = (time // DAY).astype(int) + 3  # 1970 began on a Thursday
    days = np.bincount(np.arange(day.min(), day.max() + 1) % 7, minlength=7)
    means = np.bincount(day % 7, minlength=7) / days.clip(1)
    return (means / means.sum()).tolist()


def channels_of(channel: Array) -> dict[str, float]:
    remote = (channel == each for each in (Channel.ONLINE, Channel.KEYED, Channel.RECURRING))
    shares = (float(rows.mean()) for rows in (CARD_PRESENT[channel], *remote))
    return dict(zip(CHANNELS, shares, strict=True))
