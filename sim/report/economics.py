"""Fee and rewards economics in words and tables, for the terminal and the Rewards page alike."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from ...core.units import DAY
from ..economics.flat_plans import Margin, Margins
from ..economics.merchant_statements import Month, Statements
from ..economics.overview import Economics
from ..economics.profit import MONTHS_OUTSTANDING, Profit
from ..economics.transfers import BOSTON_FED, Way
from . import formats
from .parts import Column

PARTIES = {
    "shoppers": "Shoppers, through prices",
    "merchants": "Merchants",
    "providers": "Payment providers",
    "networks": "Card networks",
    "issuers": "Card issuers",
    "rewards_cardholders": "Rewards cardholders",
}

dollars = partial(formats.money, places=0)
rate = partial(formats.percent, places=2)


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    note: str | None = None


def signed(amount: Decimal | None) -> str:
    return f"{'+' * (amount is not None and round(amount) > 0)}{dollars(amount)}"


def _columns(first: str, spell: formats.Format, *titles: str) -> list[Column]:
    return [Column(first), *(Column(title, spell) for title in titles)]


def follow_the_money(result: Economics) -> str:
    kind = next((k for k in ("rewards-credit", "all-cards") if k in result.per_hundred), None)
    if kind is None:
        return "No sale cleared in this run, so there are no fees to follow."
    split, card = (
        result.per_hundred[kind],
        "a rewards card" if kind == "rewards-credit" else "a card",
    )
    return (
        f"Of $100 spent on {card}, the merchant pays {formats.money(split.merchant_fees)}. "
        f"The issuer gets {formats.money(split.issuers)} of that, "
        f"and the cardholder earns {formats.money(split.rewards)} in rewards."
    )


def per_hundred(result: Economics) -> Sheet:
    rows = [
        (
            *(formats.words(kind), s.merchant_fees, s.providers, s.processing),
            *(s.network_fees, s.issuers, s.rewards, s.partners, s.issuers_keep),
        )
        for kind, s in result.per_hundred.items()
    ]
    titles = ["Merchant pays", "To provider", "For processing", "To network", "To issuer"]
    titles += ["Rewards", "Partner's share", "Issuer keeps"]
    note = "The issuer's part is interchange, or the whole fee where a merchant deals with Amex."
    return Sheet("Where the fee on $100 goes", _columns("Card", formats.money, *titles), rows, note)


def averages(result: Economics) -> Sheet:
    names = {
        "credit_interchange": "Interchange on credit cards",
        "debit_interchange": "Interchange on debit cards",
        "regulated_share_of_debit": "Debit spending at large, regulated banks",
        "rewards_to_credit_interchange": "Rewards as a share of credit interchange",
    }
    rows = [(name, result.averages[key]) for key, name in names.items()]
    note = (
        "Downgrades (dearer rates for sales that missed a rule, such as clearing in time) added "
        f"{dollars(result.downgrade_cost)} to the run's interchange."
    )
    return Sheet("Averages, with Amex left out", _columns("Figure", rate, "Share"), rows, note)


def profit(rows: Sequence[Profit], by: str) -> Sheet:
    titles = ["Spending", "Interchange", "Annual fee", "Interest"]
    titles += ["Rewards", "Partner", "Fraud", "Credit losses", "Profit"]
    name, *money = _columns(by.capitalize(), dollars, *titles)
    return Sheet(
        f"Issuer's yearly profit on a credit card, by {by}",
        [name, Column("Cards", formats.count), *money],
        [astuple(row) for row in rows],
        "Before the cost of funds and of running the account. Rewards are net of points that "
        "lapse. Fees, interest and credit losses come from assumed rates. Fraud is lumpy, so a "
        "short run gives a rough figure.",
    )


def break_even(result: Economics) -> Sheet:
    def or_never(amount: Decimal | None) -> str:
        return "never" if amount is None else dollars(amount)

    columns = [
        *_columns("Card product", rate, "Issuer keeps of spending"),
        Column("Yearly cost, less fee", dollars),
        Column("Yearly spending needed", or_never),
        Column("Credit limit needed", dollars),
    ]
    note = (
        "For someone who pays in full and so brings no interest. A limit must hold "
        f"{MONTHS_OUTSTANDING} months of spending, so a low one rules the card out. Account costs "
        "are assumed."
    )
    rows = [astuple(row) for row in result.break_even]
    return Sheet("When a rewards card breaks even", columns, rows, note)


def who_pays_method(result: Economics) -> str:
    shares = {key: formats.percent(share, 0) for key, share in result.assumptions.items()}
    return (
        "A shop has one price for everyone. A person gains the payment costs that they cause, less "
        "those that they pay in prices, plus rewards, so the gains add up to the rewards paid. "
        "Interest and annual fees are left out. "
        f"Assumed: {shares['price_pass_through']} of costs go into prices, and "
        f"{shares['cash_share']} of spending is cash, which costs a shop "
        f"{formats.percent(result.assumptions['cash_cost'])}."
    )


def by_income(result: Economics) -> Sheet:
    ways = [f"On {way.label.lower()}" for way in Way]
    columns = [
        *_columns("Income", dollars, "Spending"),
        *_columns("", signed, *ways, "Net gain")[1:],
    ]
    rows = [
        (t.name, t.spending, *t.gain_by_way.values(), t.gain) for t in result.transfers.by_income
    ]
    note = "Everyone is taken to spend the same sum in cash."
    return Sheet("Yearly gain or loss a person, by income and way of paying", columns, rows, note)


def beside_boston_fed(result: Economics) -> Sheet:
    transfers = result.transfers
    rows = [
        ("Pays by cash or debit", transfers.cash_and_debit, BOSTON_FED["cash_and_debit"]),
        ("Pays by credit card", transfers.credit, BOSTON_FED["credit"]),
    ]
    gains = {band.name: band.gain for band in transfers.by_income}
    rows += [
        ("Income under $20k", gains.get("Under $20k"), BOSTON_FED["lowest_income"]),
        ("Income of $150k and over", gains.get("$150k and over"), BOSTON_FED["highest_income"]),
    ]
    columns = _columns("Who", signed, "Here, a person", "Boston Fed, a household")
    note = f"Published in {BOSTON_FED['source']}. It counts households, in the dollars of its day."
    return Sheet("Yearly gain or loss, beside the Boston Fed's", columns, rows * bool(gains), note)


def gains(result: Economics) -> Sheet:
    immediate, adjusted = result.gains["immediate"], result.gains["adjusted"]
    rows = [(name, immediate[key], adjusted[key]) for key, name in PARTIES.items()]
    shares = {key: formats.percent(share, 0) for key, share in result.assumptions.items()}
    return Sheet(
        "Change from today's US rules",
        _columns("Party", signed, "At once", "After adjusting"),
        rows * any(immediate.values()),
        "Over the whole run. "
        f"Assumed: flat prices follow {shares['flat_rate_pass_through']} of the change in costs, "
        f"rewards {shares['pass_through']} of the change in interchange, and shelf prices "
        f"{shares['price_pass_through']} of the change in fees. Nobody changes how they pay.",
    )


def sampling(one_in: int) -> str | None:
    return f"Changes are estimated from one payment in {one_in}." if one_in > 1 else None


def too_short(result: Economics) -> str | None:
    if result.days >= 7:
        return None
    period = formats.duration(result.days * DAY)
    return f"Yearly figures are scaled up from only {period}. Run a week or more to trust them."


def economics_sheets(result: Economics) -> list[Sheet]:
    return [
        per_hundred(result),
        gains(result),
        averages(result),
        profit(result.profit_by_programme, "card product"),
        profit(result.profit_by_score, "credit score"),
        break_even(result),
        replace(by_income(result), note=who_pays_method(result)),
        beside_boston_fed(result),
    ]


def margin_sheets(result: Margins) -> list[Sheet]:
    def sheet(by: str, rows: Sequence[Margin]) -> Sheet:
        name, *money = _columns(by.capitalize(), dollars, "Sales", "Fees", "Card costs", "Margin")
        shares = [Column("Margin rate", rate), Column("Sales at a loss", formats.percent)]
        columns = [name, Column("Count", formats.count), *money, *shares]
        return Sheet(f"Provider's margin by {by}", columns, [astuple(row) for row in rows])

    amex = [
        *_columns("Amex's own price", dollars, "Amex sales"),
        *_columns("", rate, "On the plan", "With Amex itself")[1:],
        *_columns("", signed, "Merchants save", "Provider's margin")[1:],
    ]
    return [
        sheet("card", [*result.by_card, result.total]),
        sheet("size of sale", result.by_ticket),
        sheet("category", result.by_category),
        sheet("plan", result.by_plan),
        Sheet(
            "Taking Amex through the plan, or directly",
            amex,
            [astuple(choice) for choice in result.amex],
            "Amex publishes no rates: its wholesale and direct prices here are illustrations.",
        ),
    ]


def statement_sheets(result: Statements) -> list[Sheet]:
    name, *money = _columns("Item", formats.money, "Amount", "Fees", "Net")
    return [
        Sheet(
            f"Statement for {month.month}",
            [name, Column("Count", formats.count), *money],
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
