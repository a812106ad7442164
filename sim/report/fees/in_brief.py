"""A sales file and a comparison of plans, as lines of text and one table."""

from collections.abc import Iterator, Mapping
from functools import partial

from ....core import formats
from ....fees.explorer.comparison import PlanComparison, PlanCost
from ....fees.explorer.curves import Curve
from ....fees.exports.reading import Export
from ..tables import Column, Table, as_is, rate
from . import sales_file, wording

_AXES = {"volume": "By monthly card sales", "ticket": "By average sale"}


def export_lines(export: Export) -> Iterator[str]:
    yield f"{export.layout}: {sales_file.describe_period(export.period)}"
    yield f"Columns: {', '.join(f'{role}={name}' for role, name in export.columns.items())}"
    yield from (f"{code}: {said}" for code, said in sales_file.describe_currencies(export).items())
    yield sales_file.describe_count(export)
    for skipped in export.skipped:
        yield f"Skipped {formats.count(skipped.count)}: {skipped.reason} ({skipped.where})"
    for question in export.questions:
        if question.answer is None and (assumed := sales_file.describe_assumed(question)):
            yield f"Assumed: {assumed}"
    yield from (f"Note: {note}" for note in export.notes)


def comparison_lines(
    comparison: PlanComparison, curves: Mapping[str, Curve]
) -> Iterator[str | Table | None]:
    """What follows its answer."""
    if not (costs := comparison.costs):
        return
    trade, current = comparison.trade, comparison.current
    yield " ".join(filter(None, [comparison.caveat, wording.describe_month(trade)]))
    yield _ranking("Cheapest first", comparison, [cost for cost in costs if cost.available])
    yield _ranking("For comparison only:", comparison, [c for c in costs if not c.available])
    yield ""
    for cost in costs:
        if cost.available or cost is current:
            yield f"{cost.plan.label}: {wording.describe_price(cost.plan, trade)}"
    yield ""
    yield from (
        wording.describe_bill(c, trade) for c in costs if c in (comparison.cheapest, current)
    )
    yield from (f"{_AXES[axis]}. {wording.describe_curve(c)}" for axis, c in curves.items())
    yield from (f"{c.plan.label}: {wording.describe_tiers(c.tiers)}" for c in costs if c.tiers)
    yield wording.describe_assumptions(trade)
    yield wording.PAID_CAVEAT if comparison.paid_monthly else None
    yield wording.describe_split(comparison)


def _ranking(title: str, comparison: PlanComparison, costs: list[PlanCost]) -> Table:
    places = 0 if comparison.costs[0].monthly >= 10_000 else None
    money = partial(formats.money, currency=comparison.trade.currency, places=places)
    split = [Column(name, money) for name in ("Inter-\nchange", "Network", "Provider")]
    columns = [Column("Plan"), Column("A month", as_is), Column("Rate", rate)]
    columns += [*split * comparison.is_split, Column("Prices of", as_is)]
    rows = [
        (
            cost.plan.label,
            "\n".join(filter(None, [money(cost.monthly), wording.cost_range(comparison, cost)])),
            cost.effective_rate,
            *(cost.interchange, cost.network, cost.provider) * comparison.is_split,
            wording.price_date(cost.plan),
        )
        for cost in costs
    ]
    return Table(title, columns, rows)
