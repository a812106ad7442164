"""A simulated merchant's monthly statements, from the movements that the books were made of."""

from dataclasses import dataclass
from decimal import Decimal

import pandas as pd

from ...actors.back_office.books import cents
from ...actors.back_office.ledger import issuer_account
from ...actors.back_office.movements import Kind
from ...core.errors import InputError
from ...core.money import major
from ...fees.shares import Shares
from ...fees.tariff import Tariff
from ..results import Run
from .sales import downgrade_cost_micro, read_sales

MONTHLY_FEES = "Monthly fees"
_LINES = {
    Kind.SALE: "Sales",
    Kind.REFUND: "Refunds",
    Kind.CHARGEBACK: "Chargebacks",
    Kind.REPRESENTMENT: "Chargebacks won back",
    Kind.AUTHORIZATION: "Declines and checks",
    Kind.MONTHLY_FEE: MONTHLY_FEES,
}


@dataclass(frozen=True)
class Line:
    name: str
    count: int
    amount: Decimal
    fees: Decimal
    net: Decimal


@dataclass(frozen=True)
class Month:
    month: str  # in which the items cleared, as "March 2026"
    lines: list[Line]
    total: Line
    effective_rate: float | None  # all fees over sales
    interchange: Decimal  # the parts of the fees that went on to issuers and networks
    direct_fees: Decimal  # paid to Amex itself
    network_fees: Decimal
    markup: Decimal


@dataclass(frozen=True)
class Statements:
    merchant_id: int
    category: str
    plan: str
    # Only this share of the merchant's trade is simulated, and it bears that share of monthly fees.
    sampled_share: float
    passes_costs: bool  # interchange is on its bill; otherwise its provider bears it
    downgrade_cost: Decimal  # interchange that prompt clearing and address checks would have saved
    months: list[Month]


def statements(run: Run, merchant_id: int) -> Statements:
    merchants = run.table("merchants", ["category", "plan", "sampled_share"])
    if not 0 <= merchant_id < len(merchants):
        known = f"0 to {len(merchants) - 1}"
        raise InputError(f"has no merchant {merchant_id}. Choose from {known}.", source=run.folder)
    tariff, merchant = Tariff(run.scenario.fees), merchants.iloc[merchant_id]
    moved = run.table("movements", filters=[("merchant_id", "==", merchant_id)])
    moved = moved.loc[moved["kind"] != Kind.WRITE_OFF.slug]  # between issuer and cardholder
    sales = read_sales(run, tariff, most=None, merchant_id=merchant_id).sales
    by_month = moved.groupby(moved["cleared"].dt.to_period("M"))
    return Statements(
        merchant_id=merchant_id,
        category=merchant["category"],
        plan=tariff.plan(merchant["plan"]).label,
        sampled_share=float(merchant["sampled_share"]),
        passes_costs=tariff.plan(merchant["plan"]).passes_costs,
        downgrade_cost=major(cents(int(downgrade_cost_micro(tariff, sales).sum()))),
        months=[_month(f"{items['cleared'].iloc[0]:%B %Y}", items) for _, items in by_month],
    )


def _month(month: str, moved: pd.DataFrame) -> Month:
    def line(name: str, items: pd.DataFrame) -> Line:
        amount, fees = (
            major(items[c].to_numpy().sum()) for c in ("amount_minor", "merchant_fee_minor")
        )
        return Line(name, len(items), amount, fees, amount - fees)

    lines = [line(name, moved.loc[moved["kind"] == kind.slug]) for kind, name in _LINES.items()]
    sales, total = lines[0].amount, line("Total", moved)
    interchange, network = (
        major(cents(int(moved[c].to_numpy().sum()))) for c in ("interchange_micro", "network_micro")
    )
    direct = line("", moved.loc[moved["provider"] == issuer_account("amex")]).fees
    shares = Shares(total.fees, interchange, direct, network, processing=major(0))
    rate = float(total.fees / sales) if sales else None
    lines = [line for line in lines if line.count]
    return Month(month, lines, total, rate, interchange, direct, network, shares.markup)
