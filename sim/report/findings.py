"""What a run found, in sentences."""

from decimal import Decimal
from typing import Any

from ..results import Run
from . import parts
from .elements import Node
from .formats import count, counted, duration, milliseconds, moment, percent, round_money
from .timeline import incident_periods

Summary = dict[str, Any]


def findings(run: Run) -> list[str]:
    summary = run.summary
    said = [
        _approvals(summary),
        *incidents(run)[:5],
        system_failures(summary),
        bottleneck(summary) if summary["actors"] else None,
        _lost_sales(summary),
        _card_on_file(summary),
        _fees(summary),
        _fraud_check(summary),
        _fraud_losses(summary),
    ]
    return [sentence for sentence in said if sentence]


def incidents(run: Run) -> list[str]:
    pairs = zip(run.summary["incidents"], incident_periods(run), strict=True)
    return [
        f"Incident: {incident['label']} for {duration(end - start)} from {moment(start)}."
        for incident, (start, end) in pairs
    ]


def bottleneck(summary: Summary) -> str:
    if not summary["actors"]:
        return "No message reached any actor."
    busiest = max(summary["actors"], key=lambda actor: actor["peak_load"])
    name, load = busiest["actor"], percent(busiest["peak_load"], 0)
    if not summary["bottleneck"]:
        return f"There was no bottleneck: the busiest actor, {name}, peaked at {load} of capacity."
    queue, refused = busiest["peak_queue"], busiest["turned_away"]
    return (
        f"{name} was the bottleneck, at {load} of capacity"
        + (f" with up to {count(queue)} waiting." if queue else ".")
        + (f" It turned away {counted(refused, 'message')}." if refused else "")
    )


def verdict(word: str) -> Node:
    return parts.badge(word, "good" if word == "Passed" else "bad")


def audit(run: Run) -> Node:
    rows = [
        (check["title"], "Passed" if check["passed"] else "Failed")
        for check in run.summary["audit"]["checks"]
    ]
    columns = [parts.Column("Check"), parts.Column("Result", verdict)]
    return parts.table("Audit of the books", columns, rows, "Made from the saved tables alone.")


def audit_warning(run: Run) -> Node:
    problems = [c["problem"] for c in run.summary["audit"]["checks"] if not c["passed"]]
    title = "This run failed its audit, so do not rely on its figures"
    return parts.error(problems, title) if problems else None


def _approvals(summary: Summary) -> str:
    if not summary["payments"]:
        return "No cardholder attempted a payment."
    first = f"{percent(summary['approval_rate'])} of {counted(summary['payments'], 'attempt')}"
    final = summary["genuine_approval"]["final"]
    then = f" With retries and other cards, {percent(final)} of genuine purchases went through."
    return f"{first} were approved.{'' if final is None else then}"


def system_failures(summary: Summary) -> str:
    failures, said = summary["failures"], []
    if failures["rate"]:
        load = ", background load included," if summary["throughput"]["background"] else ""
        said.append(
            f"{percent(failures['rate'])} of attempts{load} met a system failure, and the slowest"
            f" 1% took {milliseconds(summary['latency']['p99_ms'])} or more."
        )
    if failures["timeouts"] or failures["reversals"]:
        said.append(
            f"{counted(failures['timeouts'], 'attempt')} timed out at the till. Tills and networks"
            f" sent {counted(failures['reversals'], 'reversal')}."
        )
    if failures["stand_ins"]:
        said.append(
            f"The networks stood in for issuers on {counted(failures['stand_ins'], 'payment')},"
            f" worth {round_money(failures['stand_in_amount'])}."
        )
    return " ".join(said)


def _lost_sales(summary: Summary) -> str | None:
    lost = summary["lost_sales"]
    if not lost["count"]:
        return None
    to_failures = round_money(lost["to_failures_amount"]) if lost["to_failures"] else "none"
    return (
        f"Merchants lost {counted(lost['count'], 'genuine sale')} worth"
        f" {round_money(lost['amount'])}, {to_failures} of it to system failures."
    )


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
    return (
        f"Merchants paid {round_money(fees['merchant_fees'])} in fees, or"
        f" {percent(fees['effective_rate'], 2)} of sales. Issuers received"
        f" {round_money(fees['interchange'])} of interchange, and cardholders earned"
        f" {round_money(fees['rewards'])} of rewards."
    )


def _fraud_check(summary: Summary) -> str | None:
    fraud = summary["fraud"]
    cells = fraud["confusion"]
    if not any(cells.values()):
        return None
    genuine = counted(cells["fp"], "genuine attempt")
    if not (scored := cells["tp"] + cells["fn"]):
        return f"The fraud check saw no fraud, and flagged {genuine}."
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
        f"Fraud cost {round_money(losses['total'])}: issuers bore {round_money(losses['issuers'])},"
        f" merchants {round_money(losses['merchants'])} and cardholders"
        f" {round_money(losses['cardholders'])}."
    )
