"""What `fees compare` prints."""

from collections.abc import Mapping

from rich import box
from rich.table import Table

from ..core.money import format_money
from ..fees.explorer import file_wording, wording
from ..fees.explorer.comparison import Comparison
from ..fees.explorer.curves import Curve
from ..fees.exports.reading import Export
from .output import console

_AXES = {"volume": "By monthly card sales", "ticket": "By average sale"}


def print_export(export: Export) -> None:
    console.print(f"{export.layout}: {file_wording.describe_period(export.period)}", style="bold")
    console.print(f"Columns: {', '.join(f'{r}={name}' for r, name in export.columns.items())}")
    for takings in export.takings:
        if takings.count or takings.refund_count:
            fit = file_wording.describe_fit(takings) or ""
            console.print(f"{takings.currency}: {file_wording.describe_takings(takings)} {fit}")
    console.print(file_wording.describe_count(export))
    for skipped in export.skipped:
        console.print(f"Skipped {skipped.count:,}: {skipped.reason} ({skipped.where})")
    for question in export.questions:
        if question.answer is None and (assumed := file_wording.describe_assumed(question)):
            console.print(f"Assumed: {assumed}")
    for note in export.notes:
        console.print(f"Note: {note}")


def print_comparison(comparison: Comparison, curves: Mapping[str, Curve]) -> None:
    console.print(f"\n{comparison.answer}", style="bold")
    if not comparison.costs:
        return
    trade = comparison.trade
    console.print(" ".join(filter(None, [comparison.caveat, wording.describe_month(trade)])))
    console.print(_ranking(comparison))
    for cost in comparison.costs:
        if cost.available or cost is comparison.current:
            console.print(f"{cost.plan.label}: {wording.describe_price(cost.plan, trade)}")
    console.print()
    billed = [c for c in comparison.costs if c is comparison.cheapest or c is comparison.current]
    notes = [
        *(wording.describe_bill(cost, trade) for cost in billed),
        *(f"{_AXES[axis]}. {wording.describe_curve(curve)}" for axis, curve in curves.items()),
        *(
            f"{c.plan.label}: {wording.describe_tiers(c.tiers)}"
            for c in comparison.costs
            if c.tiers
        ),
        wording.describe_assumptions(trade),
        wording.PAID_CAVEAT if comparison.paid_monthly else None,
        wording.describe_split(comparison),
    ]
    for note in filter(None, notes):
        console.print(note)


def _ranking(comparison: Comparison) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 0, 0, 1))
    table.add_column("Plan", overflow="fold")
    for heading in ("A month", "Rate", "Inter-\nchange", "Network", "Provider", "Prices of"):
        table.add_column(heading, justify="right", no_wrap=True)
    first_other = next((cost for cost in comparison.costs if not cost.available), None)
    currency = comparison.trade.currency
    places = 0 if comparison.costs[0].monthly >= 10_000 else None
    for cost in comparison.costs:
        if cost is first_other:
            table.add_row()
            table.add_row("For comparison only:")
        monthly = format_money(cost.monthly, currency, places)
        parts = (cost.interchange, cost.network, cost.provider)
        table.add_row(
            cost.plan.label,
            "\n".join(filter(None, [monthly, wording.cost_range(comparison, cost)])),
            f"{cost.effective_rate:.2%}",
            *(
                format_money(part, currency, places) if comparison.is_split else ""
                for part in parts
            ),
            wording.price_date(cost.plan),
            style=None if cost.available else "dim",
        )
    return table
