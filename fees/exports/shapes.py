"""Doubts about whether a file, or a part of it, is a table of sales at all."""

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.tables.questions import Interview, Place, Question
from .rows import ExportRows
from .sorting import Sorting


def refuse_a_bank_statement(rows: ExportRows, interview: Interview) -> None:
    text = f'With its "{rows.roles["balance"][0]}", this looks like a bank statement. Is it?'
    choices = {"yes": "Yes", "no": "No, each row of money in is one sale"}
    if interview.ask(Question("bank", text, choices, "yes", Place.of(rows.numbers))) == "yes":
        raise InputError(
            "is a bank statement, whose rows are payouts and not sales. Export the payments "
            "from your provider, or give your monthly card sales and average sale.",
            source=interview.source,
        )


def leave_out_a_second_table(sorting: Sorting, interview: Interview) -> None:
    """Other column names part-way down start another table, such as one of expenses."""
    rows = sorting.rows
    if not (heads := np.isnan(rows.amount) & ~rows.amounts.missing).any():
        return
    heads &= np.sum([~cells.blank for cells in rows.labels], axis=0) > 1
    heads &= ~np.any([cells.holds(r"\d") for cells in (*rows.labels, rows.amounts)], axis=0)
    heads &= np.r_[False, (np.diff(rows.numbers) > 1) | rows.amounts.blank[:-1]]
    below = np.logical_or.accumulate(heads) & sorting.undecided & (rows.amount != 0)
    if below.any():
        text = f"Another table starts at row {rows.numbers[heads][0]}. Does it hold sales too?"
        choices = {"skip": "No, leave it out", "sale": "Yes, in the same columns"}
        question = Question("second-table", text, choices, "skip", Place.of(rows.numbers[below]))
        if interview.ask(question) == "skip":
            sorting.leave_out("In another table", below)


def ask_about_slips(sorting: Sorting, may_be_sale: Array, interview: Interview) -> None:
    """A cell such as "12.5O" or "20 + tip" is money that the totals would lack."""
    rows = sorting.rows
    if not (slips := np.isnan(rows.amount) & may_be_sale & ~sorting.totals).any():
        return
    slips &= rows.amounts.holds(r"^\PL{0,3}\d") & ~rows.amounts.holds("%|^#")
    for dates in rows.columns("date"):
        slips &= dates.holds(r"\d")
    if slips.any():
        example = rows.amounts.text[int(slips.argmax())].as_py()[:20]
        text = f'Amounts such as "{example}" cannot be read. Correct them, or go on without them?'
        choices = {"skip": "Leave them out"}
        interview.ask(Question("unread", text, choices, "skip", Place.of(rows.numbers[slips])))
