"""How the ranking changes with monthly volume and with the size of the average sale."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.money import format_money, minor_digits
from ..plans import Plan
from .bills import Versions, monthly_bills
from .comparison import PlanComparison

VOLUMES_MINOR = (1_000_00, 1_000_000_00)
TICKETS_MINOR = (2_00, 1_000_00)

_PRICED_POINTS = 19
_DRAWN_POINTS = 1_500
_SIZE_STEP = 1.25
_TIE = 0.001  # costs within this share of each other differ only by the rounding of fees


@dataclass(frozen=True)
class Stretch:
    """A range over which one plan is the cheapest. An end is None where the curve ends."""

    plan: Plan
    start: Decimal | None
    end: Decimal | None


@dataclass(frozen=True)
class Curve:
    currency: str
    plans: list[Plan]
    now: float  # where the merchant is, in major units
    points: Array  # rising, in major units
    rates: Array  # cost as a share of sales: a row for each plan and a column for each point

    def cheapest(self, among: list[Plan] | None = None) -> list[Stretch]:
        """Which plan is cheapest where. The ends of the stretches are the break-even points."""
        plans = among or self.plans
        rates = self.rates[[self.plans.index(plan) for plan in plans]]
        near = rates <= rates.min(axis=0) * (1 + _TIE)
        holders, changes, at = [], [], 0
        while at < len(self.points):
            # The plan that stays about cheapest for longest holds, so that ties do not flicker.
            lasts = np.hstack([near[:, at:], np.zeros((len(plans), 1), bool)]).argmin(axis=1)
            holders.append(int(lasts.argmax()))
            changes.append(at)
            at += lasts.max()
        ends = [
            self._crossing(rates[after] < rates[before], at)
            for (before, after), at in zip(pairwise(holders), changes[1:], strict=True)
        ]
        # A break-even that rounds to an end of the curve leaves nothing on its far side.
        if ends and ends[0] <= self.points[0]:
            del holders[0], ends[0]
        if ends and ends[-1] >= self.points[-1]:
            del holders[-1], ends[-1]
        return [
            Stretch(plans[holder], *span)
            for holder, span in zip(holders, pairwise([None, *ends, None]), strict=True)
            if span[0] is None or span[0] != span[1]
        ]

    def when_cheaper(self, plan: Plan, than: Plan) -> str:
        """In words: "above $49,000", "never" and the like, within the range of the curve."""
        spans = [self.span(each) for each in self.cheapest([than, plan]) if each.plan is plan]
        return ", ".join(spans) or "never"

    def span(self, stretch: Stretch) -> str:
        start, end = (
            point and format_money(point, self.currency, 0 if point % 1 == 0 else None)
            for point in (stretch.start, stretch.end)
        )
        if start and end:
            return f"from {start} to {end}"
        return f"above {start}" if start else f"below {end}" if end else "always"

    def to_dict(self) -> list[dict[str, Any]]:
        return [{"plan": s.plan.name, "from": s.start, "to": s.end} for s in self.cheapest()]

    def _crossing(self, is_cheaper: Array, by: int) -> Decimal:
        """Where a plan that is clearly cheaper at `by` became so, to two figures."""
        point = self.points[np.flatnonzero(~is_cheaper[:by]).max(initial=0) + 1]
        return Decimal(f"{Decimal(f'{point:.2g}'):f}")


def volume_curve(comparison: PlanComparison) -> Curve:
    """More or fewer sales of the same sizes."""
    trade = comparison.trade
    volumes = _points(VOLUMES_MINOR, trade.volume_minor)
    steps = _price_steps(comparison)
    steps = steps[(steps > volumes[0]) & (steps < volumes[-1])]
    volumes = np.unique([*volumes, *steps, *steps + 1])
    versions = Versions(volumes, np.full(len(volumes), trade.ticket_minor))
    return _curve(comparison, versions, volumes, trade.volume_minor)


def ticket_curve(comparison: PlanComparison) -> Curve:
    """The same monthly volume in larger or smaller sales."""
    trade = comparison.trade
    tickets = _points(TICKETS_MINOR, trade.ticket_minor)
    versions = Versions(np.full(len(tickets), trade.volume_minor), tickets)
    return _curve(comparison, versions, tickets, trade.ticket_minor)


def _points(usual: tuple[int, int], now: float) -> Array:
    spread = np.geomspace(min(usual[0], now / 2), max(usual[1], now * 2), _PRICED_POINTS)
    return np.unique([*spread, now])


def _price_steps(comparison: PlanComparison) -> Array:
    """The volumes just past which some price changes."""
    plans = [cost.plan for cost in comparison.costs if cost.available]
    boxes = [entry.box for entry in comparison.tariff.book.interchange]
    for plan in plans:
        boxes += [entry.box for entry in plan.entries]
        boxes += [fee.box(plan.currency) for fee in plan.other_monthly_fees]
    steps = {end for box in boxes for end in box.get("monthly_volume_minor", ())}
    return np.array([*steps, *(plan.minor(plan.amex_direct_over) for plan in plans)], float)


def _curve(comparison: PlanComparison, versions: Versions, priced: Array, now: float) -> Curve:
    trade, takings = comparison.trade, comparison.trade.takings
    thin = replace(takings, sales=takings.sales.thinned(), refunds=takings.refunds.thinned(20))
    plans = [c.plan for c in comparison.costs if c.available or c is comparison.current]
    bills = monthly_bills(
        comparison.tariff, plans, replace(trade, takings=thin), versions, [trade.mix], _SIZE_STEP
    )
    points = np.geomspace(priced[0], priced[-1], _DRAWN_POINTS)
    # A rate is a percentage plus a fixed sum over the volume or the ticket: a line in 1/x.
    rates = [
        np.interp(-1 / points, -1 / priced, bill.total[:, 0] / versions.volume_minor)
        for bill in bills
    ]
    volumes = np.interp(points, priced, versions.volume_minor)
    for plan, rate in zip(plans, rates, strict=True):
        if plan is not (comparison.current and comparison.current.plan):
            rate[volumes > plan.most_volume_minor] = np.inf  # no price is listed there
    unit = 10 ** minor_digits(trade.currency)
    return Curve(trade.currency, plans, now / unit, points / unit, np.array(rates))
