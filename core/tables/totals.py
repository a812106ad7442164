"""The rows of a spreadsheet that sum up other rows, and would count them twice."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ..columns import Array
from .cells import Cells

_TOTAL = (
    r"((grand|sub)[ -]?)?(totals?|totaux|totale?s?|totaal|totalt|sum|summa|suma|razem|celkem|"
    r"(zwischen)?summe|gesamt\w*)"
)
_STATISTIC = r"(?i)^(average|avg|mean|median|max|min|highest|lowest|count|number of)"
_DATE = r"\d\D+\d|\d{5}"
_LONGEST_RUN = 2_000
_FEWEST_ROWS = 5  # fewer than this add up to the next too often by chance


def find_totals(
    columns: Sequence[Cells],
    amounts: Array | None = None,
    dates: Cells | None = None,
    counted: Array | bool = True,
) -> Array:
    """A mask. A label or a missing date makes a row a suspect, and its shape or its sum convicts.

    `counted` marks the rows that a total may cover, if it does not cover them all.
    """
    texts = [cells for cells in columns if pa.types.is_string(cells.values.type)]
    labelled = np.zeros(len(columns[0]), bool)
    for cells in texts:
        labelled |= is_called_total(cells)
    totals = _shaped_like_totals(texts, labelled) if labelled.any() else labelled.copy()
    if amounts is None:
        return totals
    amounts = np.rint(np.nan_to_num(amounts) * 1000).astype(np.int64)
    undated = np.zeros_like(totals) if dates is None else _undated(dates) & (amounts != 0)
    suspects = labelled | undated
    if _are_subtotals(amounts, suspects) or _are_subtotals(amounts * counted, suspects):
        totals |= suspects
    totals[_unlabelled_subtotals(amounts * ~totals)] = True
    totals |= (labelled & undated) | _footer(undated)
    # Whatever its label and its date: the first row, or one of the last few.
    places = np.arange(len(totals))
    for end in dict.fromkeys([*places[-3:], 0]):
        covered = ~totals & (places < end if end else places > 0)
        for part in (amounts * covered, amounts * covered * counted):
            if np.count_nonzero(part) >= _FEWEST_ROWS:
                totals[end] |= 0 != amounts[end] == part.sum()
    totals[_sums_of_rows_above(amounts * ~totals, suspects)] = True
    below = places > np.flatnonzero(totals).max(initial=-1)
    if totals.any() and any(cells.take(below).holds(_STATISTIC).all() for cells in texts):
        totals |= below
    return totals


def is_called_total(cells: Cells) -> Array:
    return cells.holds(rf"(?i)\b{_TOTAL}\b")


def _unlabelled_subtotals(amounts: Array) -> list[int]:
    """Whatever they say, rows that cut the whole table into runs and each add up their run."""
    rows = np.flatnonzero(amounts)
    values, found, start = amounts[rows], [], 0
    while len(run := values[start : start + _LONGEST_RUN]) > 2:
        if not len(ends := np.flatnonzero(np.cumsum(run)[1:-1] == run[2:])):
            break
        found.append(start + ends[0] + 2)
        start = found[-1] + 1
    is_whole = len(found) > 1 and len(values) - start < (1 if len(found) == 2 else start / 3)
    return rows[found].tolist() if is_whole else []


def _shaped_like_totals(columns: Sequence[Cells], labelled: Array) -> Array:
    """A shop may be called Total, but then its row is full and its name is not among dates."""
    blank = np.array([cells.blank for cells in columns])
    gaps, first_filled = blank.sum(axis=0), blank.argmin(axis=0)
    has_gaps = (gaps > np.median(gaps))[labelled]
    is_last = (np.arange(len(gaps)) == len(gaps) - 1)[labelled]
    totals = np.zeros_like(labelled)
    for position, column in enumerate(columns):
        cells, leads = column.take(labelled), (first_filled == position)[labelled]
        among_dates = column.take(np.arange(len(gaps)) < 50).holds(r"^\d+[-/. ]\w+[-/. ]\d").sum()
        totals[labelled] |= (
            (has_gaps & cells.holds(rf"(?i)^{_TOTAL}\W*$"))
            | (leads & is_last & cells.holds(rf"(?i)^{_TOTAL}\b"))
            | (leads & (among_dates > 1) & cells.holds(rf"(?i)\b{_TOTAL}\b"))
        )
    return totals


def _footer(undated: Array) -> Array:
    """The few undated rows under a table whose other rows all have dates."""
    count = undated.sum()
    return undated & (count * 2 < len(undated) and undated[len(undated) - count :].all())


def _undated(dates: Cells) -> Array:
    """Blank, or a heading such as "Week 2" among dates."""
    dated, blank = dates.holds(_DATE), dates.blank
    return ~dated if dated.sum() * 2 > (~blank).sum() else blank


def _are_subtotals(amounts: Array, suspects: Array) -> bool:
    """Whether half the runs of suspects open with the sum of the rows above, or of those below."""
    gaps = np.flatnonzero(suspects & ~np.r_[False, suspects[:-1]])
    edges = np.r_[0, gaps, len(amounts)]
    sums = np.diff(np.r_[0, np.cumsum(amounts * ~suspects)][edges])
    counts = np.diff(np.r_[0, np.cumsum(~suspects)][edges])
    for side in (slice(None, -1), slice(1, None)):
        adds_up = sums[side] == amounts[gaps]
        # Two sales in a row at one price are no sign of a total.
        if adds_up.sum() * 2 >= len(gaps) and (counts[side][adds_up] > 1).any():
            return True
    return False


def _sums_of_rows_above(amounts: Array, suspects: Array) -> list[int]:
    """For a file that leaves sales undated too, as when only a day's first row has its date."""
    rows = np.flatnonzero(suspects & (amounts != 0)).tolist()
    above, values = (np.cumsum(amounts) - amounts).tolist(), amounts.tolist()
    found, in_totals, starts = [], 0, {0}
    for row in rows:
        sold = above[row] - in_totals
        if row and sold - values[row] in starts and (found or values[row] != values[row - 1]):
            found.append(row)
            in_totals += values[row]
            starts.add(sold)
    return found
