"""The extra interchange on sales that were captured late or had no address check."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.columns import Array, Rows
from ..economics.sales import downgrade_cost_micro, sales_of
from ..store.run import Run


class Downgrades:
    def __init__(self, run: Run) -> None:
        self._tariff = run.scenario.tariff()
        self._merchants = run.read("merchants", "monthly_volume_minor")
        self._passes_costs = np.array([plan.passes_costs for plan in self._tariff.plans])

    def of(self, payments: Rows) -> Iterator[tuple[str, Array, Array]]:
        """Late capture is charged with what it would cost alone, and no check with the rest."""
        is_untidy = (payments.days_to_clear > 0) | ~payments.address_checked
        rows = np.flatnonzero(is_untidy & (payments.cleared_minor > 0))
        if not len(rows):
            return
        sales = sales_of(payments.take(rows), self._merchants, self._tariff)
        checked = replace(sales, address_checked=np.ones(len(rows), bool))
        whole_micro, late_micro = (downgrade_cost_micro(self._tariff, s) for s in (sales, checked))
        for cause, cost_micro in ("late", late_micro), ("unchecked", whole_micro - late_micro):
            yield f"{cause}_sales", rows, cost_micro != 0
            yield f"{cause}_micro", rows, cost_micro
        yield "passed_on_micro", rows, whole_micro * self._passes_costs[sales.plan]
