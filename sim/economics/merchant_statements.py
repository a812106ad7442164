"""A simulated merchant's monthly statements, from the movements that the books were made of."""

from dataclasses import dataclass
from decimal import Decimal

from ...actors.back_office.books import cents
from ...actors.back_office.movements import MovementKind
from ...actors.back_office.parties import AMEX
from ...core.columns import Rows
from ...core.errors import InputError
from ...core.money import major
from ...core.units import moment_at
from ...core.vocabulary import Category
from ...fees.shares import Shares
from ..store.run import Run
from .sales import downgrade_cost_micro, read_sales

MONTHLY_FEES = "Monthly fees"
_LINES = {
    MovementKind.SALE: "Sales",
    MovementKind.REFUND: "Refunds",
    MovementKind.CHARGEBACK: "Chargebacks",
    MovementKind.REPRESENTMENT: "Chargebacks won back",
    MovementKind.AUTHORIZATION: "Declines and checks",
    MovementKind.MONTHLY_FEE: MONTHLY_FEES,
}


@dataclass(frozen=True)
class StatementLine:
    name: str
    count: int
    amount: Decimal
    fees: Decimal
    net: Decimal


@dataclass(frozen=True)
class Month:
    month: str  # in which the items cleared, as "March 2026"
    lines: list[StatementLine]
    total: StatementLine
    effective_rate: float | None  # all fees over sales
    interchange: Decimal  # the parts of the fees that went on to issuers and networks
    direct_fees: Decimal  # paid to Amex itself
    network_fees: Decimal
    markup: Decimal


@dataclass(frozen=True)
class Statements:
    merchant_id: int
    name: str
    mcc: int
    category: str
    plan: str
    # Only this share of the merchant's trade is simulated, and it bears that share of monthly fees.
    sampled_share: float
    passes_costs: bool  # interchange is on its bill; otherwise its provider bears it
    downgrade_cost: Decimal  # interchange that prompt clearing and address checks would have saved
    months: list[Month]


def statements(run: Run, merchant_id: int) -> Statements:
    """One merchant's statement for each month."""
    merchants = run.read("merchants", "name", "mcc", "category", "plan", "sampled_share")
    if not 0 <= merchant_id < len(merchants):
        known = f"0 to {len(merchants) - 1}"
        raise InputError(f"has no merchant {merchant_id}. Choose from {known}.", source=run.folder)
    tariff = run.scenario.tariff()
    plan = tariff.plan(merchants.plan[merchant_id])
    moved = run.read("movements", filters=[("merchant_id", "==", merchant_id)])
    moved = moved.take(moved.kind != MovementKind.WRITE_OFF)  # between issuer and cardholder
    sales = read_sales(run, tariff, most=None, merchant_id=merchant_id).sales
    month = moved.cleared.astype("datetime64[s]").astype("datetime64[M]")
    return Statements(
        merchant_id=merchant_id,
        name=merchants.name[merchant_id],
        mcc=int(merchants.mcc[merchant_id]),
        category=Category(merchants.category[merchant_id]).slug,
        plan=plan.label,
        sampled_share=float(merchants.sampled_share[merchant_id]),
        passes_costs=plan.passes_costs,
        downgrade_cost=major(cents(int(downgrade_cost_micro(tariff, sales).sum()))),
        months=[_month(items) for _, items in moved.grouped(month)],
    )


def _month(moved: Rows) -> Month:
    def line(name: str, items: Rows) -> StatementLine:
        amount, fees = major(items.amount_minor.sum()), major(items.merchant_fee_minor.sum())
        return StatementLine(name, len(items), amount, fees, amount - fees)

    lines = [line(name, moved.take(moved.kind == kind)) for kind, name in _LINES.items()]
    sales, total = lines[0].amount, line("Total", moved)
    interchange = major(cents(moved.interchange_micro.sum()))
    network = major(cents(moved.network_micro.sum()))
    direct = major(moved.merchant_fee_minor[moved.provider == str(AMEX)].sum())
    shares = Shares(total.fees, interchange, direct, network, processing=major(0))
    rate = float(total.fees / sales) if sales else None
    month, lines = f"{moment_at(moved.cleared[0]):%B %Y}", [line for line in lines if line.count]
    return Month(month, lines, total, rate, interchange, direct, network, shares.markup)
