"""A merchant's card sales and refunds in one currency, with nothing that identifies a buyer."""

from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any, Self

import numpy as np

from ..core.columns import Array, Columns
from ..core.money import major, minor_digits
from ..core.vocabulary import Card

UNKNOWN = -1


@dataclass
class Tickets(Columns):
    """Sales, a row for each distinct kind. A trait that nobody recorded is `UNKNOWN`."""

    amount_minor: Array
    count: Array
    brand: Array
    funding: Array
    card: Array
    channel: Array
    foreign: Array

    @classmethod
    def of(cls, amount_minor: Array, count: Any = 1, **traits: Array) -> Self:
        """Sales with whichever traits are known, and equal ones counted together."""
        columns = {field.name: UNKNOWN for field in fields(cls)} | traits
        columns |= {"amount_minor": amount_minor, "count": count}
        tickets = cls(**{k: np.broadcast_to(v, len(amount_minor)) for k, v in columns.items()})
        return tickets.pooled(amount_minor)

    def pooled(self, size_class: Array) -> Self:
        """One row, at their mean amount, for the sales that share a size class and all traits."""
        kind = self._kind(size_class)
        _, first, group = np.unique(kind, return_index=True, return_inverse=True)
        pooled = self.take(first)
        pooled.count = np.bincount(group, self.count)
        value = np.bincount(group, self.count * self.amount_minor.astype(float))
        pooled.amount_minor = np.rint(value / pooled.count).astype(np.int64)
        return pooled

    def thinned(self, rows: int = 500) -> Self:
        """About so many rows that stand for these, each for sales that are next in size."""
        if len(self) <= rows:
            return self
        ordered = self.take(np.lexsort((self.amount_minor, self._kind(0))))
        return ordered.pooled(ordered.count.cumsum() * rows // ordered.count.sum())

    def times(self, factor: float) -> Self:
        """So many times as many sales."""
        return replace(self, count=self.count * factor).take(self.count * factor > 0)

    def _kind(self, size_class: Any) -> Array:
        kind = np.asarray(size_class, np.int64)
        for trait in (self.brand, self.funding, self.card, self.channel, self.foreign):
            kind = kind * (len(Card) + 1) + (trait + 1)  # no trait has more values than the card
        return kind

    @property
    def value_minor(self) -> float:
        return float((self.count * self.amount_minor).sum())


@dataclass(frozen=True)
class Fit:
    """The percentage and fixed fee that best explain the fees paid, by least squares."""

    rate: float
    fixed: float  # in major units
    r_squared: float
    is_exact: bool = False  # every fee is this price, but for rounding

    @classmethod
    def of(cls, amount_minor: Array, fee_minor: Array, currency: str) -> Self | None:
        """None unless there are three sales, of more than one size, and some fee."""
        if len(amount_minor) < 3 or np.ptp(amount_minor) == 0 or not fee_minor.any():
            return None
        amounts, fees = amount_minor - amount_minor.mean(), fee_minor - fee_minor.mean()
        rate = float((amounts * fees).sum() / (amounts**2).sum())
        unexplained = ((fees - rate * amounts) ** 2).sum() / (fees**2).sum() if fees.any() else 0
        fixed_minor = float(fee_minor.mean() - rate * amount_minor.mean())
        is_exact = bool(abs(fees - rate * amounts).max() <= 1)
        return cls(
            rate, fixed_minor / 10 ** minor_digits(currency), float(1 - unexplained), is_exact
        )

    def to_dict(self) -> dict[str, float]:
        return {name: round(getattr(self, name), 6) for name in ("rate", "fixed", "r_squared")}


@dataclass(frozen=True)
class KnownFees:
    """The sales whose fee a file gives, where it leaves others blank."""

    count: int
    gross: Decimal
    fees: Decimal


@dataclass(frozen=True)
class Takings:
    currency: str
    sales: Tickets
    refunds: Tickets  # amounts are positive
    fees_paid_minor: int | None  # on the sales; None unless the file gives them all
    fit: Fit | None
    rows_skipped: int = 0
    known_fees: KnownFees | None = None

    @property
    def count(self) -> int:
        return round(self.sales.count.sum())

    @property
    def gross(self) -> Decimal:
        return major(round(self.sales.value_minor), self.currency)

    @property
    def refund_count(self) -> int:
        return round(self.refunds.count.sum())

    @property
    def refund_gross(self) -> Decimal:
        return major(round(self.refunds.value_minor), self.currency)

    @property
    def fees_paid(self) -> Decimal | None:
        return None if self.fees_paid_minor is None else major(self.fees_paid_minor, self.currency)

    def to_dict(self) -> dict[str, Any]:
        totals = ("count", "gross", "refund_count", "refund_gross", "fees_paid", "rows_skipped")
        return {
            "currency": self.currency,
            **{name: getattr(self, name) for name in totals},
            "fit": self.fit and self.fit.to_dict(),
            "known_fees": self.known_fees and vars(self.known_fees),
        }
