"""The POS's record of attempts, checked on its own and against the issuers' holds."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ..store.run import Run
from .faults import Audit, Fault
from .rows import AuditRows, read

_COLUMNS = (
    "payment_id time purchase_id merchant_id category attempt retried response_code approved"
    " stand_in amount_minor cleared_minor"
)


@dataclass
class AuditedAttempts:
    """What the other checks need to know, by payment id."""

    cleared_minor: Array
    approved: Array  # for an amount, not as a mere check of the card
    stand_in: Array
    sold_minor: Array  # by merchant


def check_attempts(run: Run, audit: Audit, size: int, merchants: int) -> AuditedAttempts:
    approved, stand_in = np.zeros((2, size), bool)
    cleared_minor, sold_minor = np.zeros(size, np.int64), np.zeros(merchants, np.int64)
    attempts = AuditedAttempts(cleared_minor, approved, stand_in, sold_minor)
    count, unmatched, latest, purchases = 0, 0, 0, [np.empty(0, np.int64)]
    for rows in read(run, "payments", *_COLUMNS.split()):
        expected = count + np.arange(len(rows["payment_id"]))
        audit.find(Fault.OUT_OF_SEQUENCE, rows["payment_id"] != expected, expected)
        time = rows["time"].astype(np.int64)
        audit.find(Fault.OUT_OF_ORDER, np.diff(time, prepend=latest) < 0, expected)
        count, latest = count + len(expected), time.max(initial=latest)
        unmatched += int(rows["retried"].sum() - (rows["attempt"] > 1).sum())
        purchases.append(rows["purchase_id"][rows["cleared_minor"] != 0])
        _check_outcomes(rows, audit)
        _remember(rows, attempts, audit)

    audit.find(Fault.MISCOUNTED, count != size, [count])
    audit.find(Fault.UNMATCHED_RETRIES, unmatched, [abs(unmatched)])
    purchases = np.concatenate(purchases)
    purchases.sort()
    audit.find(Fault.CLEARED_TWICE, purchases[1:] == purchases[:-1], purchases)
    return attempts


def check_holds(run: Run, audit: Audit, attempts: AuditedAttempts) -> None:
    holds = np.zeros(len(attempts.approved), np.int8)
    own_approval = attempts.approved & ~attempts.stand_in
    for rows in read(run, "holds", "payment_id", "left_minor", "closed", "end"):
        ended = rows.among("end", "posted", "reversed", "expired") & ~np.isnat(rows["closed"])
        audit.find(Fault.HOLD_OPEN, ~ended, rows["payment_id"])
        real = audit.known(Fault.NO_SUCH_PAYMENT, rows["payment_id"], len(holds))
        ids, posted = rows["payment_id"][real], rows.among("end", "posted")[real]
        np.add.at(holds, ids, np.int8(1))
        audit.find(Fault.POSTED_UNCLEARED, posted & (attempts.cleared_minor[ids] == 0), ids)
        audit.find(Fault.OVERDRAWN, (rows["left_minor"][real] < 0) & own_approval[ids], ids)
    audit.find(Fault.HELD_TWICE, holds > 1)
    # A stand-in's advice can come after its hold would have expired, and then none is placed.
    audit.find(Fault.HOLD_MISSING, own_approval & (holds == 0))


def _check_outcomes(rows: AuditRows, audit: Audit) -> None:
    ids, approved, cleared_minor = rows["payment_id"], rows["approved"], rows["cleared_minor"]
    contradicted = rows.among("response_code", "00", "85") != approved
    audit.find(Fault.UNCLEAR_OUTCOME, contradicted | rows.among("response_code", ""), ids)
    audit.find(Fault.CLEARED_UNAPPROVED, (cleared_minor != 0) & ~approved, ids)
    # A tip or a fill-up may pass the authorization, though never more than double it.
    leeway = np.where(rows.among("category", "restaurant", "fuel"), 2, 1)
    audit.find(Fault.CLEARED_ABOVE, cleared_minor > leeway * rows["amount_minor"], ids)


def _remember(rows: AuditRows, attempts: AuditedAttempts, audit: Audit) -> None:
    real = audit.known(Fault.OUT_OF_SEQUENCE, rows["payment_id"], len(attempts.approved))
    real &= audit.known(Fault.NO_SUCH_MERCHANT, rows["merchant_id"], len(attempts.sold_minor))
    ids, cleared_minor = rows["payment_id"][real], rows["cleared_minor"][real]
    attempts.cleared_minor[ids] = cleared_minor
    attempts.approved[ids] = (rows["approved"] & (rows["amount_minor"] > 0))[real]
    attempts.stand_in[ids] = rows["stand_in"][real]
    np.add.at(attempts.sold_minor, rows["merchant_id"][real], cleared_minor)
