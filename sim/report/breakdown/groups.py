"""A run's groups in one table."""

from dataclasses import replace

from ....core import formats
from ...breakdowns import GroupDetail
from ...breakdowns.groups import Breakdown, GroupTotals
from ...breakdowns.kinds import GroupKind
from ...breakdowns.tally import tally
from ...store.run import Run
from .. import parts
from ..elements import Node
from ..tables import Column, Table, as_is, csv_button, dollars, rate
from .labels import Naming, plain_name
from .one_group import detail_parts

MOST_ROWS = 25
FEW_MERCHANTS = 20  # as in a scenario of the user's own business
_COLUMNS = {
    "approval_rate": Column("Approved", formats.percent),
    "sales": Column("Sales", dollars),
    "merchant_fees": Column("Fees", dollars),
    "effective_rate": Column("Fee rate", rate),
    "fraud_losses": Column("Fraud", dollars),
}
_ON_A_PAGE = {
    "downgrade_cost": Column("Downgrades", dollars),
    "stand_ins": Column("Stand-ins", formats.count),
}
_LAST = {"net": Column("Net", dollars)}
_LAST_OF_ISSUERS = {"issuer_profit": Column("Profit", dollars)}


def groups_table(
    breakdown: Breakdown, most: int, naming: Naming = plain_name, *, wide: bool = False
) -> Table:
    """The largest groups, and the others in one row, so that it still adds up."""
    by, listed, others = breakdown.by, breakdown.groups[:most], breakdown.groups[most:]
    more = [GroupTotals.sum(by, f"{len(others):,} more", others)] * bool(others)
    last = _LAST_OF_ISSUERS if by is GroupKind.ISSUER else _LAST
    shown = _COLUMNS | (_ON_A_PAGE if wide else {}) | last
    named = [(naming(group), group) for group in listed]
    named += [(group.label, group) for group in [*more, *breakdown.rest, breakdown.total]]
    rows = [[name, *(group.figures[key] for key in shown)] for name, group in named]
    notes = {
        f"The {most} largest of {len(breakdown.groups):,} {by.plural}.": others,
        "Fees are what merchants paid. Fraud is all that cleared, whoever bore it.": True,
        "Net is sales less refunds, chargebacks and fees.": last is _LAST,
        "Profit is the issuer's own, with interest and costs.": last is _LAST_OF_ISSUERS,
        f"Monthly fees belong to no {by.slug}.": breakdown.rest,
    }
    note = " ".join(words for words, applies in notes.items() if applies)
    titles = [Column(by.label, as_is, numeric=False), *shown.values()]
    return Table(f"By {by.slug}", titles, rows, note, total=True)


def groups_card(breakdown: Breakdown, naming: Naming = plain_name) -> Node:
    table, rows = groups_table(breakdown, MOST_ROWS, naming, wide=True), breakdown.rows
    header = [*breakdown.total.identity, *breakdown.total.figures]
    csv = csv_button(str(table.title), header, (list(row.values()) for row in rows))
    note = f"{table.note} The CSV has every {breakdown.by.slug} and more figures."
    return parts.card(table.title, replace(table, title=None), note=note, action=csv)


def report_section(run: Run) -> Node:
    """Every run waits for this, so one of many merchants has it by category only."""
    is_small = run.summary["merchants"] <= FEW_MERCHANTS
    breakdowns = tally(run, list(GroupKind) if is_small else [GroupKind.CATEGORY])
    folds = [parts.folded(f"By {each.by.slug}", groups_card(each)) for each in breakdowns]
    if run.summary["merchants"] == 1:
        (merchant,) = breakdowns[GroupKind.MERCHANT].groups
        detail = detail_parts(run, GroupDetail.of(run, merchant))
        folds.insert(0, parts.folded(merchant.label, detail))
    return parts.section("Breakdown", folds)
