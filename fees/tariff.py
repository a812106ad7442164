"""The fee engine: prices batches of payments under a scenario's rates, law and plans."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from ..core.columns import Array, Columns
from ..core.errors import InputError
from ..core.money import format_money, major
from ..core.vocabulary import Category
from .batches import Costs, Fees, Sales
from .billing import Billing
from .costs import Adjuster, CostTables, FeeLine
from .matching import Matcher
from .plans import Plan
from .rate_files import RateBook, rate_book
from .rules import Adjustment, Charge, Event, Rule
from .settings import FeeSettings

_BLOCK = 16_384  # rows whose working arrays stay in the processor's cache
_Batch = TypeVar("_Batch", bound=Columns)


@dataclass(frozen=True)
class Working:
    """The rules behind one payment's fees."""

    interchange: list[FeeLine]
    network: list[FeeLine]
    plan: list[FeeLine]
    passed_micro: int  # the costs that the plan adds to its own prices


class Tariff:
    """The fee engine, under one set of rates, law and plans."""

    def __init__(self, settings: FeeSettings | None = None) -> None:
        self.settings = settings or FeeSettings()
        self.book = rate_book(self.settings.rates)
        self.plans = list(self.book.plans.values())
        self.regulation = self.book.regulation(self.settings.regulation)
        self.rules: list[Rule | Adjustment] = [entry.rule for entry in self.book.interchange]
        for name, shift in self.settings.shifts.items():
            self._add(shift, f"Shift: {name}")
        for change in self.regulation.changes:
            self._add(change.under(self.regulation), self.regulation.label)
        numbered = [(i, Adjuster(r)) for i, r in enumerate(self.rules) if isinstance(r, Adjustment)]
        self._adjusters = {
            event: {position: a for position, a in numbered if a.adjustment.covers(event)}
            for event in Event
        }

    def _add(self, adjustment: Adjustment, unless_named: str) -> None:
        """Under a name of its own, since a run's tables tell rules apart by name."""
        name = adjustment.name or unless_named
        if any(rule.name == name for rule in self.rules):
            name = f"{name} (rule {len(self.rules)})"
        self.rules.append(adjustment.model_copy(update={"name": name}))

    @classmethod
    def of(cls, regulation: str = "us", files: Sequence[str | Path] = ()) -> Self:
        """The built-in rates under a regulation, with any rate files of your own."""
        return cls(FeeSettings.check({"regulation": regulation, "files": list(files)}))

    @property
    def rate_dates(self) -> dict[str, date]:
        """The date of the newest figure of each kind."""
        groups = {
            "interchange": [entry.rule for entry in self.book.interchange],
            "network_fees": [entry.rule for entry in self.book.network_fees],
            "plans": self.plans,
        }
        dates = {name: [i.as_of for i in items if i.as_of] for name, items in groups.items()}
        return {name: max(known) for name, known in dates.items() if known}

    def plan(self, name: str) -> Plan:
        return self.book.plan(name)

    def choose_plans(self, category: Array, monthly_volume_minor: Array, uniform: Array) -> Array:
        """A plan for each merchant, drawn by weight from those sold to its kind and size."""
        if self.settings.plan:
            return np.full(len(uniform), list(self.book.plans).index(self.settings.plan), np.int16)
        columns = {"category": category, "monthly_volume_minor": monthly_volume_minor}
        weights = np.zeros((len(self.plans), len(uniform)))
        for position, plan in enumerate(self.plans):
            found = Matcher([market.box() for market in plan.sold_to]).first(columns, len(uniform))
            weights[position] = np.take([*(market.weight for market in plan.sold_to), 0], found)
        if len(unserved := np.flatnonzero(~weights.any(axis=0))):
            volume = format_money(major(int(monthly_volume_minor[unserved[0]])))
            raise InputError(
                f"fees: no plan is sold to a {Category(category[unserved[0]]).slug} merchant with "
                f"{volume} a month. Set fees.plan, or add sold_to to a plan."
            )
        return draw(weights, uniform)

    def price_sales(self, sales: Sales) -> Fees:
        return self.price(sales, Event.SALE)

    def price(self, sales: Sales, event: Event) -> Fees:
        """Each row's fees under its own plan."""
        billing = _billing(self.book, event)

        def price_block(rows: slice) -> Fees:
            block = sales.take(rows)
            return billing.fees(block, self.costs(block, event))

        return _in_blocks(price_block, len(sales))

    def costs(self, sales: Sales, event: Event = Event.SALE) -> Costs:
        """Interchange and network fees, which are the same under every plan."""
        tables, adjusters = _cost_tables(self.book, event), self._adjusters[event]
        return _in_blocks(lambda rows: tables.costs(sales.take(rows), adjusters), len(sales))

    def price_plan(
        self, plan: Plan, sales: Sales, costs: Costs | None = None, event: Event = Event.SALE
    ) -> Fees:
        """Every row's fees under one plan, which need not be among the tariff's own.

        Pass `costs` to reuse them from plan to plan. They are US figures, so a plan in another
        currency reports none.
        """
        if plan.currency != "USD":
            nothing = np.zeros(len(sales), np.int64)
            costs = Costs(nothing, nothing, nothing - 1)
        known = self.costs(sales, event) if costs is None else costs
        billing = self._billing_under(plan, event)
        return _in_blocks(lambda rows: billing.fees(sales.take(rows), known.take(rows)), len(sales))

    def _billing_under(self, plan: Plan, event: Event) -> Billing:
        if self.book.plans.get(plan.name) is plan:
            return _billing(self.book, event, plan.name)
        return Billing([plan], self.book.amex_direct, event)

    def passed_micro(self, sales: Sales, costs: Costs, event: Event = Event.SALE) -> Array:
        """The part of each row's costs that its own plan puts on the merchant's bill."""
        return _billing(self.book, event).passed_micro(sales, costs)

    def explain(self, plan: Plan, sale: Sales, event: Event = Event.SALE) -> Working:
        """The working of `price_plan` for a batch of one."""
        fees = self.price_plan(plan, sale, event=event)
        billing, direct = self._billing_under(plan, event), bool(fees.direct[0])
        tables, adjusters = _cost_tables(self.book, event), [*self._adjusters[event].values()]
        interchange, network = (
            [] if direct or plan.currency != "USD" else tables.explain(sale, adjusters, charge)
            for charge in Charge
        )
        passed_micro = int(billing.passed_micro(sale, fees)[0])
        return Working(interchange, network, billing.explain(sale, direct), passed_micro)

    def dispute_fees(self, plan: Array, won: Array) -> Array:
        fees = np.array([[p.dispute_minor(False), p.dispute_minor(True)] for p in self.plans])
        return fees[plan, np.asarray(won, np.intp)]

    def monthly_fees(
        self, plan: Array, monthly_volume_minor: Array, fees_paid_minor: Array, in_person: Array
    ) -> Array:
        """A whole month's fixed charges for each merchant, with any top-up to the minimum."""
        due = np.zeros(len(plan), np.int64)
        for position in np.flatnonzero(np.bincount(plan)):
            rows = plan == position
            facts = (monthly_volume_minor[rows], fees_paid_minor[rows], in_person[rows])
            due[rows] = sum(self.plans[position].monthly_lines(*facts).values())
        return due


class DatedTariff(Tariff):
    """One whose law and shifts change on some dates. A payment takes those of its own time."""

    def __init__(self, eras: Sequence[tuple[float, FeeSettings]]) -> None:
        super().__init__(eras[0][1])
        self._later: list[tuple[float, Tariff, Array]] = []
        for (_, before), (since, settings) in pairwise(eras):
            if (settings.regulation, settings.shifts) != (before.regulation, before.shifts):
                tariff, names = Tariff(settings), [rule.name for rule in self.rules]
                self.rules += [rule for rule in tariff.rules if rule.name not in names]
                places = {rule.name: place for place, rule in enumerate(self.rules)}
                own = np.array([*(places[rule.name] for rule in tariff.rules), -1])
                self._later.append((since, tariff, own))

    def costs(self, sales: Sales, event: Event = Event.SALE) -> Costs:
        costs = super().costs(sales, event)
        era = np.searchsorted([since for since, _, _ in self._later], sales.time, "right") - 1
        for place in np.unique(era[era >= 0]):
            (_, tariff, own), rows = self._later[place], np.flatnonzero(era == place)
            theirs = tariff.costs(sales.take(rows), event)
            costs.interchange_micro[rows] = theirs.interchange_micro
            costs.network_micro[rows], costs.rule[rows] = theirs.network_micro, own[theirs.rule]
        return costs


def draw(weights: Array, uniform: Array) -> Array:
    """For each column of `weights`, the row that a uniform draw lands on."""
    running = weights.cumsum(axis=0)
    return (running > uniform * running[-1]).argmax(axis=0).astype(np.int16)


def _in_blocks(work: Callable[[slice], _Batch], size: int) -> _Batch:
    blocks = [work(slice(start, start + _BLOCK)) for start in range(0, size or 1, _BLOCK)]
    return blocks[0] if len(blocks) == 1 else blocks[0].concat(blocks)


# Tables are compiled on first use, and shared by every tariff with the same book.
@lru_cache(maxsize=16)
def _cost_tables(book: RateBook, event: Event) -> CostTables:
    return CostTables(book, event)


@lru_cache(maxsize=256)
def _billing(book: RateBook, event: Event, only: str | None = None) -> Billing:
    plans = [book.plans[only]] if only else list(book.plans.values())
    return Billing(plans, book.amex_direct, event)
