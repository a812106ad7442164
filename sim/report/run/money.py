"""Where the money went: from authorized to paid out, each party's profit, and disputes."""

from decimal import Decimal

import numpy as np

from ....actors.back_office.parties import AMEX, Party, Role
from ....core import formats
from ....core.units import DAY
from ....core.vocabulary import Category
from ...store.run import Run
from ...store.totals.fees import profits
from ...store.totals.monitoring import Standing, dispute_standings
from .. import charts, colours, parts
from ..charts import COUNT, MONEY, Series
from ..elements import Node
from ..tables import Column, Table, columns, rate
from .timeline import seconds_of

FEWEST_SALES = 50  # below this, one dispute makes a ratio that means nothing
_STAGES = {
    "authorized": colours.MUTED,
    "cleared": colours.ACCENT,
    "settled": colours.SERIES[1],
    "paid_out": colours.SERIES[2],
}
_FIRMS = {
    Party(Role.FACILITATOR): "Facilitators",
    Party(Role.NETWORK): "Card networks",
    Party(Role.ISSUER): "Issuers",
    Party(Role.PARTNER): "Reward partners",
    AMEX: "American Express",
}
_OUTCOMES = {
    "written_off": "Issuer paid it",
    "accepted": "Merchant accepted",
    "lost": "Merchant fought, lost",
    "won": "Merchant fought, won",
}
_LINES = {
    "sale": "Sales",
    "representment": "Chargebacks won back",
    "write-off": "Disputes paid by the issuer",
    "interchange": "Interchange",
    "sponsor-fee": "Facilitators' fees to the acquirer",
    "rewards": "Rewards",
    "breakage": "Rewards never redeemed",
    "partner-share": "Reward partners' share",
    "interest": "Interest",
    "credit-loss": "Debts never repaid",
    "cost-of-funds": "Cost of funds",
    "account-cost": "Running the accounts",
}


def headlines(run: Run) -> Node:
    money = run.summary["money"]
    notes = {
        "authorized": "held on cards",
        "cleared": "charged, tips included",
        "refunded": "given back by merchants",
        "charged_back": "in disputes, less those won",
        "paid_out": "to merchants' banks",
    }
    figures = [(formats.words(key), formats.round_money(money[key]), notes[key]) for key in notes]
    return parts.headlines(*(parts.headline(*figure) for figure in figures))


def flow(run: Run) -> Node:
    return parts.grid(_stages_by_day(run), _bridge(run), shape="wide-left")


def profit_by_kind(run: Run) -> Node:
    earned = profits(run.summary["parties"])
    firms = sorted((party for party in earned if party.is_firm), key=lambda firm: -earned[firm])
    labels, amounts = [_FIRMS.get(f, f.label) for f in firms], [earned[f] for f in firms]
    figure = charts.bars(labels, amounts, MONEY, [colours.party(label) for label in labels])
    has_costs = Party(Role.SUPPLIER) in earned  # the first release booked none
    costs = " and the costs of funds and of running accounts" * has_costs
    note = (
        "Amex, both a network and an issuer, stands apart. Its profit and the issuers' count"
        f" interest, annual fees, unpaid debts{costs}, at assumed rates. No other cost of staff or"
        " systems is counted."
    )
    shown = figure if labels else None
    return parts.chart("Profit by kind of party", shown, note, nothing="No money moved")


def statement(run: Run, party: str) -> Node:
    books = run.summary["parties"][party]
    rows = [
        (_LINES.get(key, f"{formats.words(key)}s"), sum_) for key, sum_ in books["lines"].items()
    ]
    bottom_line = "Profit" if Party.parse(party).is_firm else "Net"
    titles = [Column("Line"), Column("Amount", formats.money)]
    title = f"Profit and loss: {Party.parse(party).label}"
    return Table(title, titles, [*rows, (bottom_line, books["profit"])], total=True)


def party_table(run: Run) -> Node:
    rows = []
    for party, books in run.summary["parties"].items():
        amounts = [Decimal(amount) for amount in books["lines"].values()]
        received, paid = sum(a for a in amounts if a > 0), -sum(a for a in amounts if a < 0)
        rows.append((Party.parse(party).label, received, paid, Decimal(books["profit"])))
    totals = ("All parties", *(sum(row[column] for row in rows) for column in (1, 2, 3)))
    titles = [Column("Party"), *columns(formats.money, "Received", "Paid", "Net")]
    note = "What one party pays, another receives, so the last column sums to zero."
    rows = rows and [*rows, totals]
    return Table("Every party's books", titles, rows, note, total=True, nothing="No money moved")


def disputes(run: Run) -> Node:
    counts = [run.summary["disputes"][outcome] for outcome in _OUTCOMES]
    figure = charts.bars(list(_OUTCOMES.values()), counts, COUNT) if any(counts) else None
    note = f"{formats.counted(sum(counts), 'dispute')}, each followed to its end."
    outcomes = parts.chart("How disputes ended", figure, note, nothing="No sale was disputed")
    return [outcomes, _dispute_ratios(run)]


def _stages_by_day(run: Run) -> Node:
    title, days = "Sales at each stage, by day", vars(run.read("money"))
    shown = days["time"] < seconds_of(run.summary["end"]) + 7 * DAY
    series = [
        Series(formats.words(stage), days[f"{stage}_minor"][shown] / 100, colour)
        for stage, colour in _STAGES.items()
    ]
    figure = (
        charts.lines(days["time"][shown], series, MONEY("Sales a day")) if shown.any() else None
    )
    note = (
        "Until a week after traffic ends. Banks settle and pay out on weekdays only, and a payout"
        " is net of fees, refunds and chargebacks."
    )
    return parts.chart(title, figure, note, nothing="No money moved")


def _bridge(run: Run) -> Node:
    money = {stage: Decimal(amount) for stage, amount in run.summary["money"].items()}
    fees = Decimal(run.summary["fees"]["merchant_fees"])
    earned = money["cleared"] - money["refunded"] - money["charged_back"] - fees
    rows = [
        ("Authorized", money["authorized"]),
        ("Tips, less voids and unused holds", money["cleared"] - money["authorized"]),
        ("Refunds", 0 - money["refunded"]),
        ("Chargebacks, less those won", 0 - money["charged_back"]),
        ("Merchant fees", 0 - fees),
    ]
    if owed := money["paid_out"] - earned:
        rows.append(("Owed back by merchants", owed))
    note = "What comes due after a merchant's last payout is owed back." if owed else None
    titles = [Column("Step"), Column("Amount", formats.money)]
    rows.append(("Paid out", money["paid_out"]))
    return Table("From authorized to paid out", titles, rows, note, total=True)


def _dispute_ratios(run: Run) -> Node:
    judged, rules = dispute_standings(run), run.scenario.disputes
    over = judged.standing == Standing.OVER
    telling = np.flatnonzero(over | (judged.sales >= FEWEST_SALES) & (judged.cases > 0))
    worst = telling[np.lexsort((-judged.ratio[telling], ~over[telling]))][:10]
    shown = judged.take(worst)
    merchants = run.read("merchants", "name", "category").take(worst)
    cells = {
        Column("Merchant"): merchants.name.tolist(),
        Column("Id", str): worst.tolist(),
        Column("Category", formats.words): [Category(each).slug for each in merchants.category],
        Column("Sales", formats.count): shown.sales.tolist(),
        Column("Cases", formats.count): shown.cases.tolist(),
        Column("Ratio", rate): shown.ratio.tolist(),
        Column("Cases a month", formats.count): shown.monthly_cases.tolist(),
        Column("Threshold", _badge): [Standing(each).label for each in shown.standing],
    }
    note = (
        "Only Visa sales with the card not present count. A case is a fraud report or a chargeback,"
        f" and one sale can have both. The threshold is {formats.percent(rules.threshold)} of those"
        f" sales and {formats.count(rules.threshold_count)} cases a month at the merchant's true"
        " volume. Where the run sees only a sample of its customers, a merchant is over or under"
        f" only if the whole 95% interval is. Merchants over it: {formats.count(over.sum())}."
        f" Others are listed only with {FEWEST_SALES} or more such sales."
    )
    title = "Merchants with the highest dispute ratios"
    nothing = f"No merchant had a dispute among {FEWEST_SALES} or more remote Visa sales"
    return Table.by_column(title, cells, note=note, nothing=nothing)


def _badge(standing: str) -> Node:
    tones: dict[str, parts.Tone] = {Standing.OVER.label: "bad", Standing.UNDER.label: ""}
    return parts.badge(standing, tones.get(standing, "warning"))
