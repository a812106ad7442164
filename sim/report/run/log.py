"""What was read of a replayed log, what was skipped and what had to be assumed."""

from typing import Any

from ....core import formats
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table

Account = dict[str, Any]  # a run's `summary["log"]`


def read(log: Account) -> str:
    first, last = (str(log[end])[:10] for end in ("first", "last"))
    holds = [f"{formats.count(log['declined'])} declined"] * bool(log["declined"])
    holds += [f"{formats.count(log['labelled'])} labelled as fraud"] * (log["labelled"] is not None)
    return (
        f"{log['file']} ({log['layout']}): {formats.count(log['replayed'])} of its"
        f" {formats.counted(log['rows'], 'row')} are attempts, from {first} to {last}"
        f"{''.join(f', {each}' for each in holds)}."
    )


def skipped(log: Account) -> str | None:
    reasons = (f"{row['reason']} ({formats.count(row['count'])})" for row in log["skipped"])
    return f"Skipped: {'; '.join(reasons)}." if log["skipped"] else None


def columns(log: Account) -> str:
    roles = ", ".join(f'{role} from "{name}"' for role, name in log["columns"].items())
    return f"Read: {roles}."


def modelled(log: Account) -> str | None:
    """Only a run knows this."""
    if (answers := log.get("modelled_answers")) is None:
        return None
    if not answers:
        return "Every answer of an issuer is the log's own."
    return (
        f"The simulation gave {formats.counted(answers, 'answer')} that the log could not: to"
        " injected attacks, or standing in for an issuer."
    )


def sentences(log: Account) -> list[str]:
    told = [read(log), columns(log), skipped(log), modelled(log)]
    return [*filter(None, told), *(f"Assumed: {each}" for each in log["assumed"])]


def card(log: Account | None) -> Node:
    if not log:
        return None
    roles = [(formats.words(role), name) for role, name in log["columns"].items()]
    told = [element("p", each) for each in (read(log), skipped(log), modelled(log)) if each]
    return parts.card(
        "What was read of the log",
        told,
        parts.grid(
            parts.stack(element("strong", "Assumed"), parts.sentences(log["assumed"])),
            Table(None, [Column("Role"), Column("Column")], roles),
            shape="wide-left",
        ),
    )
