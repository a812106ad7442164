"""What merchants pay for each payment, under one plan or many at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.columns import Array
from ..core.money import MILLION
from ..core.vocabulary import Card
from .batches import Costs, Fees, Sales
from .costs import EXACT_PER_MICRO, FeeLine, explain_tables
from .groups import members
from .matching import Entry, RuleTable, tables_of
from .plans import GATEWAY, OnRefund, Plan, Rounding
from .rules import Event


class Billing:
    """Plans' prices for one kind of event. The plan is one more column that rules match on."""

    def __init__(self, plans: Sequence[Plan], amex_direct: Sequence[Entry], event: Event) -> None:
        self._several = len(plans) > 1
        entries = [
            replace(entry, box=entry.box | {"plan": frozenset({position})})
            if self._several
            else entry
            for position, plan in enumerate(plans)
            for entry in plan.entries
        ]
        self._tables = tables_of(entries, event)
        self._direct = RuleTable([entry for entry in amex_direct if entry.rule.covers(event)])
        self._direct_over = np.array(
            [p.minor(p.amex_direct_over) if p.amex_direct_over else np.inf for p in plans]
        )
        self._passes_network = np.array([_cards_passed(plan) for plan in plans])
        returns = np.array([[plan.on_refund == OnRefund.RETURN_INTERCHANGE] for plan in plans])
        self._passes_interchange = self._passes_network & (returns | (event != Event.REFUND))
        self._half_even = np.array([plan.rounding == Rounding.HALF_EVEN for plan in plans])

    def fees(self, sales: Sales, costs: Costs) -> Fees:
        plan = sales.plan.astype(np.intp) if self._several else 0
        parts = {fee: table.price(vars(sales))[1] for fee, table in self._tables.items()}
        exact = sum(parts.values(), np.zeros(len(sales), np.int64))
        if self._passes_network.any():
            exact += self.passed_micro(sales, costs) * EXACT_PER_MICRO
        gateway = _rounded(parts[GATEWAY]) if GATEWAY in parts else np.zeros_like(exact)
        fee_minor = _rounded(exact, self._half_even[plan])
        # A threshold of zero takes in merchants whose volume is not known.
        is_large = np.maximum(sales.monthly_volume_minor, 1) > self._direct_over[plan]
        direct = (sales.card == Card.AMEX) & is_large
        known = costs.interchange_micro, costs.network_micro, costs.rule
        interchange, network, rule = map(np.copy, known)
        if len(rows := np.flatnonzero(direct)):
            fee_minor[rows] = _rounded(self._direct.price(vars(sales.take(rows)))[1])
            interchange[rows] = network[rows] = gateway[rows] = 0
            rule[rows] = -1
        return Fees(interchange, network, rule, fee_minor, gateway, direct)

    def passed_micro(self, sales: Sales, costs: Costs) -> Array:
        """The acquirer's costs that go on the merchant's bill."""
        cell = sales.card + (sales.plan.astype(np.intp) * len(Card) if self._several else 0)
        interchange = costs.interchange_micro * self._passes_interchange.take(cell)
        return interchange + costs.network_micro * self._passes_network.take(cell)

    def explain(self, sale: Sales, direct: bool) -> list[FeeLine]:
        return list(explain_tables([self._direct] if direct else [*self._tables.values()], sale))


def _cards_passed(plan: Plan) -> list[bool]:
    all_in = members(Card, plan.all_in_cards) if plan.all_in_cards else ()
    return [plan.passes_costs and card not in all_in for card in Card]


def _rounded(exact: Array, half_even: Array | np.bool = np.False_) -> Array:
    """Minor units, with ties away from zero or to the even coin."""
    size = abs(exact) + MILLION // 2
    coins = size // MILLION
    if half_even.any():
        coins -= half_even & (size % MILLION == 0) & (coins % 2 == 1)
    return coins * np.sign(exact)
