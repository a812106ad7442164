"""Providers' margins and merchants' statements, in words and tables."""

from collections.abc import Sequence
from dataclasses import astuple

from ....core import formats
from ...economics.flat_plans import Margin, Margins
from ...economics.merchant_statements import MONTHLY_FEES, Month, Statements
from ..tables import Column, Table, columns, dollars, rate, signed


def margin_sentences(result: Margins) -> list[str]:
    total, one_in = result.total, result.sample_one_in
    verb = "lose" if total.margin_rate < 0 else "keep"
    sentences = [
        f"On {result.plan or 'flat and tiered plans'}, under the regulation {result.regulation}, "
        f"providers {verb} {rate(abs(total.margin_rate))} of sales after interchange and network "
        f"fees. They lose money on {formats.percent(total.losing_share)} of payments.",
        "Refunds, monthly fees, processing costs and sales made directly with Amex are left out.",
    ]
    return sentences + [f"The figures are for one payment in {one_in}."] * (one_in > 1)


def statement_sentences(result: Statements) -> list[str]:
    merchant = f"{result.name} ({result.category}, MCC {result.mcc}) is on {result.plan}."
    if not result.months:
        return [merchant, "It had no payments in this run."]
    billed = any(line.name == MONTHLY_FEES for month in result.months for line in month.lines)
    share = round(result.sampled_share, 5) or result.sampled_share  # a whole trade is a cent short
    sample = f"The run's cardholders bring {formats.percent(share)} of its trade"
    if share > 1:
        sample = f"It stands for {formats.number(share, 2)} merchants like it"
    prorated = ", so it bears that share of its monthly fees for the days of the run" * billed
    payer = "it pays" if result.passes_costs else "its provider pays"
    downgrades = (
        f"Downgrades added {formats.money(result.downgrade_cost)} to the interchange that {payer}."
    )
    return [merchant, f"{sample}{prorated}.", *[downgrades] * bool(result.downgrade_cost)]


def margin_tables(result: Margins) -> list[Table]:
    def table(by: str, rows: Sequence[Margin]) -> Table:
        money = columns(dollars, "Sales", "Fees", "Card costs", "Margin")
        shares = [Column("Margin rate", rate), Column("Sales at a loss", formats.percent)]
        titles = [Column(by.capitalize()), Column("Count", formats.count), *money, *shares]
        return Table(f"Provider's margin by {by}", titles, [astuple(row) for row in rows])

    amex = [
        Column("Amex's own price"),
        Column("Amex sales", dollars),
        *columns(rate, "On the plan", "With Amex itself"),
        *columns(signed, "Merchants save", "Provider's margin"),
    ]
    return [
        table("card", [*result.by_card, result.total]),
        table("size of sale", result.by_ticket),
        table("category", result.by_category),
        table("plan", result.by_plan),
        Table(
            "Taking Amex through the plan, or directly",
            amex,
            [astuple(choice) for choice in result.amex],
            "Amex publishes no rates: its wholesale and direct prices here are illustrations.",
        ),
    ]


def statement_tables(result: Statements) -> list[Table]:
    money = columns(formats.money, "Amount", "Fees", "Net")
    return [
        Table(
            f"Statement for {month.month}",
            [Column("Item"), Column("Count", formats.count), *money],
            [astuple(line) for line in (*month.lines, month.total)],
            _fee_parts(month),
        )
        for month in result.months
    ]


def _fee_parts(month: Month) -> str | None:
    if month.effective_rate is None:
        return None
    direct = f"{formats.money(month.direct_fees)} paid to Amex itself, " * bool(month.direct_fees)
    return (
        f"Fees are {rate(month.effective_rate)} of sales: {formats.money(month.interchange)} "
        f"interchange, {direct}{formats.money(month.network_fees)} network fees and "
        f"{formats.money(month.markup)} markup."
    )
