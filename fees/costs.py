"""Interchange and network fees: the tables' prices, then the shifts, then the law."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.columns import Array
from ..core.money import MICRO_PER_CENT, MILLION, divide_half_up
from .batches import Costs, Sales
from .matching import Matcher, PriceColumns, RuleTable, tables_of
from .prices import Price
from .rate_files import RateBook
from .rules import Adjustment, Charge, Event, Rule

# Exact fees are in millionths of a cent.
EXACT_PER_MICRO = MILLION // MICRO_PER_CENT


@dataclass(frozen=True)
class FeeLine:
    """One step in the working of a fee."""

    rule: Rule | Adjustment
    exact: int  # in millionths of a minor unit: a rule's own fee, or an adjustment's change


class Adjuster:
    def __init__(self, adjustment: Adjustment) -> None:
        self.adjustment = adjustment
        self._matcher = Matcher([adjustment.box()])
        prices = (adjustment.price, adjustment.add, adjustment.cap)
        self._prices = PriceColumns([(price or Price(), "USD") for price in prices])

    def apply(self, columns: Mapping[str, Array], before: Array) -> tuple[Array, Array]:
        """The fees after the change, and the rows whose price it has set or capped."""
        change, amount_minor, fee = self.adjustment, columns["amount_minor"], before
        matched = self._matcher.first(columns, len(before)) == 0
        decides = np.full(len(before), change.price is not None)
        if change.price:
            fee = self._prices.exact(0, amount_minor)
        if change.scale_ppm is not None:
            whole, rest = np.divmod(fee, MILLION)  # in two parts, so that nothing overflows
            fee = whole * change.scale_ppm + divide_half_up(rest * change.scale_ppm, MILLION)
        if change.add:
            fee = fee + self._prices.exact(1, amount_minor)
        if change.cap:
            cap = self._prices.exact(2, amount_minor)
            decides, fee = decides | (cap < fee), np.minimum(fee, cap)
        return np.where(matched, np.maximum(fee, 0), before), matched & decides


class CostTables:
    """Everything that decides the acquirer's costs for one kind of event."""

    def __init__(self, book: RateBook, event: Event) -> None:
        self.sign = -1 if event == Event.REFUND else 1
        covering = [i for i, entry in enumerate(book.interchange) if entry.rule.covers(event)]
        self._interchange = RuleTable([book.interchange[i] for i in covering])
        self._rule_of = np.array([*covering, -1], np.int16)
        self._network = list(tables_of(book.network_fees, event).values())

    def costs(self, sales: Sales, adjusters: Mapping[int, Adjuster]) -> Costs:
        """`adjusters` are keyed by their position among the tariff's rules."""
        columns = vars(sales)
        found, interchange = self._interchange.price(columns)
        rule = self._rule_of.take(found)
        network = sum((t.price(columns)[1] for t in self._network), np.zeros_like(interchange))
        for position, adjuster in adjusters.items():
            if adjuster.adjustment.fee == Charge.NETWORK:
                network, _ = adjuster.apply(columns, network)
            else:
                interchange, decided = adjuster.apply(columns, interchange)
                rule[decided] = position
        return Costs(self.sign * _micro(interchange), _micro(network), rule)

    def explain(self, sale: Sales, adjusters: Sequence[Adjuster], charge: Charge) -> list[FeeLine]:
        """The working for a batch of one."""
        tables = self._network if charge == Charge.NETWORK else [self._interchange]
        lines = list(explain_tables(tables, sale))
        for adjuster in adjusters:
            if adjuster.adjustment.fee == charge:
                before = np.array([sum(line.exact for line in lines)])
                after, decided = adjuster.apply(vars(sale), before)
                if decided[0] or after != before:
                    lines.append(FeeLine(adjuster.adjustment, int((after - before)[0])))
        return lines


def explain_tables(tables: Sequence[RuleTable], sale: Sales) -> Iterator[FeeLine]:
    for table in tables:
        (found,), (exact,) = table.price(vars(sale))
        if found < len(table.entries):
            yield FeeLine(table.entries[found].rule, int(exact))


def _micro(exact: Array) -> Array:
    return (exact + EXACT_PER_MICRO // 2) // EXACT_PER_MICRO  # never negative here
