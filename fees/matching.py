"""Finding each payment's rule, for a whole batch at once.

For every value of every column, a set of bits says which rules accept it. A payment's rule is the
lowest bit that all of its columns leave standing, so the cost hardly grows with the rules.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.columns import Array
from ..core.money import minor_digits
from ..core.vocabulary import Card, Category, Channel
from .prices import Price
from .rules import Box, Event, Rule

TERMS = {"card": Card, "category": Category, "channel": Channel}  # the columns that hold words
_UNBOUNDED = 2**62


@dataclass
class Dimension:
    """One column, cut into the cells that the rules tell apart."""

    column: str
    edges: Array | None  # the top of each band, where the column is a quantity
    accepts: Array  # by cell and rule

    @classmethod
    def of(cls, column: str, boxes: Sequence[Box]) -> "Dimension":
        limits = [box.get(column) for box in boxes]
        if any(isinstance(limit, tuple) for limit in limits):
            bands = np.array([limit or (-math.inf, math.inf) for limit in limits])
            edges, (low, high) = np.array(sorted(set(bands[np.isfinite(bands)]))), bands.T
            tops = np.append(edges, math.inf)[:, None]
            return cls(column, edges, (low < tops) & (tops <= high))
        # A last cell stands for every value that no rule names.
        size = len(TERMS.get(column, ())) or max(max(limit) for limit in limits if limit) + 2
        accepts = np.tile([limit is None for limit in limits], (int(size), 1))
        for rule, limit in enumerate(limits):
            accepts[np.fromiter(limit or (), int), rule] = True
        return cls(column, None, accepts)

    def cells(self, values: Array) -> Array:
        if self.edges is None:
            return values.astype(np.intp, copy=False)
        return np.searchsorted(self.edges, values)


def axes_of(boxes: Sequence[Box]) -> list[Dimension]:
    columns = dict.fromkeys(column for box in boxes for column in box)
    return [Dimension.of(column, boxes) for column in columns]


class Matcher:
    """Picks the first box that holds each row."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._count = len(boxes)
        self._words = self._count // 64 + 1
        self._axes = [(axis, self._pack(axis.accepts)) for axis in axes_of(boxes)]

    def _pack(self, accepts: Array) -> Array:
        """Bits by word and cell. Those past the last box are set, and mean no match."""
        padded = np.ones((len(accepts), self._words * 64), bool)
        padded[:, : self._count] = accepts
        return np.packbits(padded, axis=1, bitorder="little").view("<u8").T.copy()

    def first(self, columns: Mapping[str, Array], size: int) -> Array:
        """Each row's box, or the number of boxes where none holds it."""
        if not self._axes:
            return np.zeros(size, np.intp)
        standing = np.full((self._words, size), 2**64 - 1, np.uint64)
        for axis, bits in self._axes:
            standing &= bits.take(axis.cells(columns[axis.column]), axis=1, mode="clip")
        zeros = np.bitwise_count(~standing & (standing - 1))  # trailing, so 64 in an empty word
        found = zeros[0].astype(np.intp)
        for word in range(1, self._words):
            found += (found == word * 64) * zeros[word]
        return found


@dataclass(frozen=True)
class Entry:
    """A rule with one price, ready to be matched."""

    rule: Rule
    box: Box
    currency: str = "USD"

    @property
    def price(self) -> Price:
        return self.rule.price or Price()


def entries_of(rules: Sequence[Rule], currency: str = "USD") -> list[Entry]:
    """One file's rules in the order in which they win: by rank, then the narrower."""
    entries = [Entry(r, r.box(currency), currency) for rule in rules for r in rule.by_card()]
    breadth = np.zeros(len(entries))
    for axis in axes_of([entry.box for entry in entries]):
        breadth += axis.accepts.sum(axis=0)
    order = sorted(range(len(entries)), key=lambda i: (entries[i].rule.rank, breadth[i]))
    return [entries[i] for i in order]


class PriceColumns:
    """Prices as arrays. Results are exact, in millionths of a minor unit."""

    def __init__(self, prices: Sequence[tuple[Price, str]]) -> None:
        def terms(price: Price, currency: str) -> tuple[int, ...]:
            scale, low, high = 10 ** minor_digits(currency), price.minimum_micro, price.cap_micro
            low = -_UNBOUNDED if low is None else low * scale
            high = _UNBOUNDED if high is None else high * scale
            return price.rate_ppm, price.fixed_micro * scale, low, high

        rows = np.array([terms(*price) for price in prices], np.int64)
        self._rate, self._fixed, self._low, self._high = rows.T.copy()
        self._bounded = bool((abs(rows[:, 2:]) < _UNBOUNDED).any())

    def exact(self, which: Array | int, amount_minor: Array) -> Array:
        fee = amount_minor * self._rate.take(which) + self._fixed.take(which)
        if self._bounded:
            return np.minimum(np.maximum(fee, self._low.take(which)), self._high.take(which))
        return fee


class RuleTable:
    """The rules of one charge. A payment that matches none pays nothing."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._matcher = Matcher([entry.box for entry in entries])
        self._prices = PriceColumns([*((e.price, e.currency) for e in entries), (Price(), "USD")])

    def price(self, columns: Mapping[str, Array]) -> tuple[Array, Array]:
        """Each row's entry, and its exact fee."""
        amount_minor = columns["amount_minor"]
        found = self._matcher.first(columns, len(amount_minor))
        return found, self._prices.exact(found, amount_minor)


def by_fee(entries: Sequence[Entry], event: Event) -> dict[str | None, list[Entry]]:
    """The entries that cover an event, under the charge that each prices."""
    groups: dict[str | None, list[Entry]] = {}
    for entry in entries:
        if entry.rule.covers(event):
            groups.setdefault(entry.rule.fee, []).append(entry)
    return groups


def tables_of(entries: Sequence[Entry], event: Event) -> dict[str | None, RuleTable]:
    return {fee: RuleTable(group) for fee, group in by_fee(entries, event).items()}
