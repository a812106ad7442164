"""The rows of a spreadsheet that sum up other rows, and would count their sales twice."""

import numpy as np

from ...core.columns import Array
from ...core.tables.cells import Cells
from ...core.tables.table import TOTAL
from .rows import Rows

_LABEL = rf"(?i)\b{TOTAL}\b"
_DATE = r"\d\D+\d|\d{5}"
_FEWEST_ROWS = 5  # with no dates to go by, fewer than this add up to the next too often by chance


def find_totals(rows: Rows, is_card: Array) -> Array:
    """A mask. Lacking a date or being called a total makes a row a suspect, and sums convict it."""
    labelled = np.any([np.zeros(len(rows)), *(cells.holds(_LABEL) for cells in rows.labels)], 0)
    amounts = np.rint(np.nan_to_num(rows.amount) * 1000).astype(np.int64)
    dates, totals = rows.column("date"), np.zeros(len(rows), bool)
    undated = totals.copy() if dates is None else _undated(dates) & (amounts != 0)
    suspects = labelled | undated
    if _are_subtotals(amounts, suspects) or _are_subtotals(amounts * is_card, suspects):
        totals |= suspects
    totals |= (labelled & undated) | _footer(undated)
    if dates is None and len(rows) > _FEWEST_ROWS:
        suspects[-1] = True
    totals[_sums_of_rows_above(amounts * ~totals, suspects)] = True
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
