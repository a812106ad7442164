"""One merchant, category, plan, issuer or channel: its answers, its money and its losses."""

from dataclasses import replace
from typing import Any

from ....actors.back_office.parties import Party
from ....core import formats
from ...breakdowns import GroupDetail
from ...breakdowns.groups import BEARERS, FEE_KINDS, GroupTotals
from ...breakdowns.kinds import GroupKind
from ...store.run import Run
from .. import parts
from ..elements import Node
from ..run.money import statement
from ..tables import Column, Table, columns, rate
from .labels import LABELS, full_name

MOST_DAYS = 25
_AMOUNTS = [Column("Line"), Column("Amount", formats.money)]
_KEEPERS = ("interchange", "direct_fees", "network_fees", "processing", "providers")


def blocks(run: Run, detail: GroupDetail, most_days: int) -> list[str | Table]:
    """For the terminal, where a table with no rows gives way to the reason."""
    tables = [*_tables(run, detail), _deposits(detail, most_days)]
    shown = (table if table.rows else f"\n{table.nothing}." for table in tables)
    return [_sentence(detail.group), *shown]


def detail_parts(run: Run, detail: GroupDetail) -> list[Node]:
    whole, brief = _deposits(detail), _deposits(detail, MOST_DAYS)
    title, deposits = str(whole.title), whole
    if len(brief.rows) < len(whole.rows):
        later = parts.folded("Every day", replace(whole, title=None))
        grid = replace(brief, title=None)
        deposits = parts.card(title, grid, later, note=brief.note, action=whole.download(title))
    tables = _tables(run, detail)
    rows = [parts.grid(*tables[first : first + 2]) for first in range(0, len(tables), 2)]
    return [parts.answer(_sentence(detail.group)), *rows, deposits]


def _tables(run: Run, detail: GroupDetail) -> list[Table]:
    group = detail.group
    books = [statement(run, str(Party.issuer(group.name)))] if detail.books else []
    tables = _profit, _keepers, _answers, _downgrades, _fraud, _stand_ins
    return [*books, *(table(group) for table in tables)]


def _sentence(group: GroupTotals) -> str:
    figures, name = group.figures, full_name(group)
    if not figures["attempts"]:
        return f"{name} had no payments in this run."
    attempts = formats.counted(figures["attempts"], "attempt")
    words = f"{name}: {formats.percent(figures['approval_rate'])} of {attempts} approved."
    if not figures["sales"]:
        return words
    sales, fees = (formats.round_money(figures[key]) for key in ("sales", "merchant_fees"))
    return f"{words} Sales of {sales} bore {fees} in fees, or {rate(figures['effective_rate'])}."


def _answers(group: GroupTotals) -> Table:
    figures = group.figures
    rows = [(r.code, r.label, n, n / figures["attempts"]) for r, n in group.responses.items()]
    titles = [Column("Code"), Column("Answer"), Column("Attempts", formats.count)]
    note = f"Genuine purchases that were given up came to {formats.money(figures['lost_sales'])}."
    titles.append(Column("Share", rate))
    return Table("Approvals and declines", titles, rows, note, nothing="There was no attempt")


def _profit(group: GroupTotals) -> Table:
    figures = group.figures
    costs = ["refunds", "chargebacks", *(f"{kind}_fees" for kind in FEE_KINDS)]
    rows = [(LABELS[key], -figures[key]) for key in costs if figures[key]]
    rows = [("Sales", figures["sales"]), *rows, ("Net", figures["net"])]
    title = {
        GroupKind.MERCHANT: "Profit and loss on card sales",
        GroupKind.ISSUER: "Merchants' profit and loss on its cards",
    }.get(group.by, "Merchants' profit and loss on card sales")
    note = "Before the cost of what was sold."
    if group.by in (GroupKind.ISSUER, GroupKind.CHANNEL):
        note += f" Monthly fees belong to no {group.by.slug}, and are left out."
    return Table(title, _AMOUNTS, rows, note, total=True)


def _keepers(group: GroupTotals) -> Table:
    figures = group.figures
    rows = [(LABELS[key], figures[key]) for key in _KEEPERS if figures[key]]
    rows = rows and [*rows, ("All fees", figures["merchant_fees"])]
    note = "The ledger rounds these day by day, so it can differ by cents."
    if figures["providers"] < 0:
        note = f"The fees did not cover these payments' costs. {note}"
    return Table("Who kept the fees", _AMOUNTS, rows, note, total=True, nothing="No fee was paid")


def _downgrades(group: GroupTotals) -> Table:
    figures = group.figures
    causes = {"late": "Captured late", "unchecked": "No address check"}
    rows = [
        (cause, figures[f"{key}_sales"], figures[f"{key}_cost"])
        for key, cause in causes.items()
        if figures[f"{key}_sales"]
    ]
    passed_micro = group.totals["passed_on_micro"]
    if not passed_micro:
        who = "Providers paid it, as none was on a plan that passes interchange on."
    elif passed_micro == sum(group.totals[f"{key}_micro"] for key in causes):
        who = "All of it was on plans that pass interchange on to the merchant."
    else:
        passed = formats.money(figures["downgrades_passed_on"])
        who = f"Plans passed {passed} of it on to merchants, and providers paid the rest."
    note = f"The interchange that prompt capture and an address check would have saved. {who}"
    titles = [Column("Cause"), Column("Sales", formats.count), Column("Cost", formats.money)]
    return Table("What downgrades cost", titles, rows, note, nothing="No sale was downgraded")


def _fraud(group: GroupTotals) -> Table:
    figures = group.figures
    rows = [
        (party.capitalize(), figures[f"fraud_on_{party}"], figures[f"stand_in_fraud_on_{party}"])
        for party in BEARERS
    ]
    rows.append(("Total", figures["fraud_losses"], figures["stand_in_fraud"]))
    titles = [Column("Borne by"), *columns(formats.money, "All fraud", "In stand-in")]
    shown = rows if figures["fraud_losses"] else []
    note = "Cardholders bear thefts that they never report, and false claims that fail."
    return Table("Who bore the fraud", titles, shown, note, total=True, nothing="No fraud cleared")


def _stand_ins(group: GroupTotals) -> Table:
    figures = group.figures
    rows = [
        ("Approved by the network", figures["stand_ins"], figures["stand_in_amount"]),
        ("Fraud that cleared", figures["stand_in_frauds"], figures["stand_in_fraud"]),
        ("Beyond the card's funds", figures["overdrafts"], figures["overdrawn"]),
    ]
    titles = [Column("Line"), Column("Payments", formats.count), Column("Amount", formats.money)]
    note = "An issuer must honour a stand-in, so it lends the cardholder what the card lacked."
    shown = rows if figures["stand_ins"] else []
    return Table("Stand-in", titles, shown, note, nothing="No payment was approved in stand-in")


def _deposits(detail: GroupDetail, most: int | None = None) -> Table:
    days = detail.deposits
    is_paid = any(day.deposited is not None for day in days)
    titles = {"sales": "Sales", "returned": "Returned", "fees": "Fees", "due": "Due"}
    titles |= {"deposited": "Deposited"} if is_paid else {}

    def row(label: str, first: int, last: int | None) -> list[Any]:
        return [label, *(sum(getattr(day, key) for day in days[first:last]) for key in titles)]

    rows = [row(formats.day(day.day), n, n + 1) for n, day in enumerate(days[:most])]
    if later := days[len(rows) :]:
        rows.append(row(formats.counted(len(later), "later day"), len(rows), None))
    note = "Returned is refunds and chargebacks, which go on after the last sale."
    if not is_paid:
        note += " Due is these payments' part in their merchants' deposits."
    elif any(day.deposited != day.due for day in days):
        note += " A merchant that owes more than it sold is paid nothing, and carries the debt."
        if owed := sum((day.deposited or 0) - day.due for day in days):
            note += f" {formats.money(owed)} was still owed at the end."
    rows = rows and [*rows, row("Total", 0, None)]
    header = [Column("Day"), *columns(formats.money, *titles.values())]
    return Table("Deposits by day", header, rows, note, total=True, nothing="Nothing was deposited")
