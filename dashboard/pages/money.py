"""The Money page: from authorized to paid out, and who kept what."""

from ...actors.back_office.parties import Party, Role
from ...sim.report.run import money
from .. import kit
from ..visit import Visit, fills


def layout(visit: Visit) -> kit.Node:
    run = visit.run
    return [
        visit.header("Money", "From the hold on a card to the merchant's bank, and who kept what."),
        money.headlines(run),
        money.flow(run),
        _profits(visit),
        kit.section("Disputes", money.disputes(run)),
    ]


def _profits(visit: Visit) -> kit.Node:
    run = visit.run
    if not (parties := {party: Party.parse(party).label for party in run.summary["parties"]}):
        return None
    first = max(parties, key=lambda party: Party.parse(party).role is Role.ISSUER)
    one_party = kit.stack(
        kit.choice("money-party", "Show the books of", parties, first),
        kit.slot("money-statement", money.statement(run, first)),
    )
    return kit.section(
        "Profit and loss",
        kit.grid(money.profit_by_kind(run), one_party, shape="wide-left"),
        kit.folded("Every party in one table", money.party_table(run)),
    )


@fills("money-statement", "money-party")
def show_party(visit: Visit, party: str) -> kit.Node:
    return money.statement(visit.run, party)
