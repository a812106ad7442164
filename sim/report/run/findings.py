"""What a run found, in sentences."""

from decimal import Decimal

from ....actors.messages.responses import Response
from ....core.formats import count, counted, percent, round_money
from ...store.run import Run
from .. import parts
from ..elements import Node
from ..tables import Column, Table
from . import reliability
from .overview import never_decided
from .reliability import Summary

MOST_CHANGES = 5  # the rest are on the Network page
_CHALLENGES = (Response.AUTHENTICATION_NEEDED.code, Response.NOT_AUTHENTICATED.code)


def findings(run: Run) -> list[str]:
    """Trouble comes first. In a run that had none, that is said after the approvals."""
    summary, coping = run.summary, reliability.main_finding(run)
    if reliability.had_trouble(summary):
        opening = [coping, reliability.recovery(summary), _approvals(summary)]
    else:
        opening = [_approvals(summary), coping if summary["actors"] else None]
    said = [
        *opening,
        *reliability.changes(run)[:MOST_CHANGES],
        _lost_sales(summary),
        _card_on_file(summary),
        _fees(summary),
        summary["fraud"]["untrained"],
        _fraud_check(summary),
        _fraud_losses(summary),
    ]
    return [sentence for sentence in said if sentence]


def verdict(word: str) -> Node:
    return parts.badge(word, "good" if word == "Passed" else "bad")


def audit(run: Run) -> Node:
    rows = [
        (check["title"], "Passed" if check["passed"] else "Failed")
        for check in run.summary["audit"]["checks"]
    ]
    columns = [Column("Check"), Column("Result", verdict)]
    return Table("Audit of the books", columns, rows, "Made from the saved tables alone.")


def audit_warning(run: Run) -> Node:
    problems = [c["problem"] for c in run.summary["audit"]["checks"] if not c["passed"]]
    title = "This run failed its audit, so do not rely on its figures"
    return parts.error(problems, title) if problems else None


def _approvals(summary: Summary) -> str:
    if not summary["payments"]:
        return "No cardholder attempted a payment."
    attempts = counted(summary["payments"], "attempt")
    said = f"Of {attempts}, {percent(summary['approval_rate'])} were approved."
    if (final := summary["genuine_approval"]["final"]) is None:
        return said
    return f"{said} Counting any later tries, {percent(final)} of genuine purchases went through."


def _lost_sales(summary: Summary) -> str | None:
    lost = summary["lost_sales"]
    if not lost["count"]:
        return None
    share = {0: "none", lost["count"]: "all"}.get(lost["to_failures"])
    said = (
        f"Merchants lost {counted(lost['count'], 'genuine sale')} worth"
        f" {round_money(lost['amount'])}, {share or round_money(lost['to_failures_amount'])} of it"
        " to system failures."
    )
    given_up = sum(row["lost_sales"] for row in summary["responses"] if row["code"] in _CHALLENGES)
    if not given_up:
        return said
    return f"{said} In {count(given_up)} of them, the customer gave up at a 3-D Secure challenge."


def _card_on_file(summary: Summary) -> str | None:
    charges, failed = (summary["card_on_file"][f"later_charges{end}"] for end in ("", "_failed"))
    if not charges:
        return None
    return (
        f"Of {counted(charges, 'later charge')} to cards put on file, {count(failed)} failed"
        f" ({percent(failed / charges)})."
    )


def _fees(summary: Summary) -> str | None:
    fees = summary["fees"]
    if not fees["effective_rate"]:
        return None
    direct = f", Amex took {round_money(fees['direct_fees'])} from merchants directly"
    return (
        f"Merchants paid {round_money(fees['merchant_fees'])} in fees, or"
        f" {percent(fees['effective_rate'], 2)} of sales. Issuers received"
        f" {round_money(fees['interchange'])} of interchange"
        f"{direct if Decimal(fees['direct_fees']) else ''}, and cardholders earned"
        f" {round_money(fees['rewards'])} of rewards."
    )


def _fraud_check(summary: Summary) -> str | None:
    fraud = summary["fraud"]
    cells = fraud["confusion"]
    if never_decided(fraud):
        return None
    if not any(cells.values()):
        tried = counted(fraud["attempts"], "fraudulent attempt")
        unchecked = f"Nothing was scored for fraud, and {count(fraud['approved'])} of {tried}"
        return f"{unchecked} got an approval." if fraud["attempts"] else None
    genuine = counted(cells["fp"], "genuine attempt")
    if not (scored := cells["tp"] + cells["fn"]):
        return f"No attempt that the fraud check scored was fraud, and it flagged {genuine}."
    return (
        f"The fraud check flagged {count(cells['tp'])} of the"
        f" {counted(scored, 'fraudulent attempt')} that it scored"
        f" ({percent(fraud['rates']['sensitivity'])}), along with {genuine}."
    )


def _fraud_losses(summary: Summary) -> str | None:
    losses = summary["fraud"]["losses"]
    if not Decimal(losses["total"]):
        return None
    return (
        f"Fraud losses were {round_money(losses['total'])}: issuers bore"
        f" {round_money(losses['issuers'])}, merchants {round_money(losses['merchants'])} and"
        f" cardholders {round_money(losses['cardholders'])}."
    )
