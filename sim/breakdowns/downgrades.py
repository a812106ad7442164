"""The extra interchange on sales that were captured late or had no address check."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.columns import Array, Rows, positions
from ...core.orders import HOME
from ...fees.batches import Sales
from ...fees.tariff import Tariff
from ..economics.sales import downgrade_cost_micro
from ..store.run import Run

PRICED_BY = (
    *("time", "merchant_id", "card", "category", "channel", "plan", "cleared_minor"),
    *("days_to_clear", "address_checked", "card_country"),
)


class Downgrades:
    def __init__(self, run: Run) -> None:
        self._tariff = Tariff(run.scenario.fees)
        self._volume_minor = run.read("merchants", "monthly_volume_minor").monthly_volume_minor
        self._passes_costs = np.array([plan.passes_costs for plan in self._tariff.plans])

    def of(self, payments: Rows) -> Iterator[tuple[str, Array, Array]]:
        """Late capture is charged with what it would cost alone, and no check with the rest."""
        is_untidy = (payments.days_to_clear > 0) | ~payments.address_checked
        rows = np.flatnonzero(is_untidy & (payments.cleared_minor > 0))
        if not len(rows):
            return
        sales = self._sales(payments.take(rows))
        checked = replace(sales, address_checked=np.ones(len(rows), bool))
        whole_micro, late_micro = (downgrade_cost_micro(self._tariff, s) for s in (sales, checked))
        for cause, cost_micro in ("late", late_micro), ("unchecked", whole_micro - late_micro):
            yield f"{cause}_sales", rows, cost_micro != 0
            yield f"{cause}_micro", rows, cost_micro
        yield "passed_on_micro", rows, whole_micro * self._passes_costs[sales.plan]

    def _sales(self, rows: Rows) -> Sales:
        return Sales.of(
            rows.cleared_minor,
            card=rows.card,
            category=rows.category,
            channel=rows.channel,
            time=rows.time,
            days_to_clear=rows.days_to_clear,
            address_checked=rows.address_checked,
            foreign=rows.card_country != HOME,
            monthly_volume_minor=self._volume_minor[rows.merchant_id],
            plan=positions(rows.plan, list(self._tariff.book.plans)),
        )
