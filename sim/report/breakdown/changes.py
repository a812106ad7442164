"""A comparison by group, or narrowed to one: A, B and the change, with no verdict."""

from collections.abc import Sequence
from typing import Any

from ....core import formats
from ...breakdowns.kinds import GroupKind
from ...whatif.comparisons import NO_BREAKDOWN, Comparison
from ...whatif.group_changes import BreakdownChange, FigureChange, GroupChange
from ...whatif.measures import COUNT, Unit
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, as_is, columns, csv_button
from .labels import LABELS, Naming, full_name, plain_name

MOST_ROWS = 20
_LEADING = ("approval_rate", "sales", "merchant_fees", "net", "fraud_losses", "stand_in_fraud")
_LEADING_FOR_ISSUERS = (
    *("approval_rate", "sales", "interchange", "issuer_profit"),
    *("fraud_losses", "stand_in_fraud"),
)


def change_blocks(
    breakdown: BreakdownChange, only: str | None, most: int, naming: Naming = plain_name
) -> list[str | Table]:
    """What to make of the figures, and then their tables."""
    return _all(breakdown, most, naming) if only is None else _one(breakdown, breakdown.find(only))


def change_parts(
    breakdown: BreakdownChange, only: str | None = None, naming: Naming = plain_name
) -> list[Node]:
    words, *tables = change_blocks(breakdown, only, MOST_ROWS, naming)
    if only is None:
        groups = [*breakdown.groups, *breakdown.rest(breakdown.groups)]
        title = f"By {breakdown.by.slug}"
    else:
        groups = [breakdown.find(only)]
        title = groups[0].group.label
    note = element("p.note", words)
    cards = [
        parts.card(t.title, Table(None, t.columns, t.rows, total=t.total))
        for t in tables
        if isinstance(t, Table) and t.rows
    ]
    return [parts.card(title, note, action=_csv(title, breakdown, groups)), *cards]


def folded_changes(comparison: Comparison) -> list[Node]:
    """For a report, which cannot ask what to show."""
    if not comparison.has_breakdowns:
        return [parts.empty(NO_BREAKDOWN)]
    breakdowns = map(comparison.breakdown, GroupKind)
    return [parts.folded(f"By {each.by.slug}", change_parts(each)) for each in breakdowns]


def _all(breakdown: BreakdownChange, most: int, naming: Naming) -> list[str | Table]:
    by, groups = breakdown.by, breakdown.groups
    listed, left_out = groups[:most], len(groups[most:])
    monthly = ", and monthly fees" * (by in (GroupKind.ISSUER, GroupKind.CHANNEL))
    label = f"Other {by.plural}{monthly}" if left_out else None
    rest = breakdown.rest(listed, label)
    named = [(naming(change.group), change) for change in listed]
    named += [(change.group.label, change) for change in [*rest, breakdown.total]]

    def table(key: str) -> Table:
        rows = [
            [name, *_cells(c.figure(key), c.unit(key), len(c.pairs), breakdown.runs)]
            for name, c in named
        ]
        title = f"{LABELS[key]}, by {by.slug}"
        return Table(title, _header(by.label, breakdown.runs), rows, total=True)

    leading = _LEADING_FOR_ISSUERS if by is GroupKind.ISSUER else _LEADING
    moved = [key for key in leading if any(_moved(c.figure(key)) for c in [*groups, *rest])]
    same = ", ".join(LABELS[key].partition(",")[0].lower() for key in leading if key not in moved)
    count = f"{len(groups):,} {by.plural}"
    is_mixed = any(len(change.pairs) < breakdown.runs for change in listed)
    notes = {
        f"The {most} largest of {count} are listed.": left_out and breakdown.is_whole,
        f"The {len(listed)} largest merchants are listed. This comparison has figures for"
        f" {len(groups)}; compare with --by merchant for all.": not breakdown.is_whole,
        f"The same in A and B for every row: {same}.": same,
        "Each seed draws other merchants, so a row with no range is from the first pair alone,"
        " and the rows do not add up to the total.": moved and is_mixed,
        _caution(breakdown.runs, "Rows with a range" if is_mixed else "Figures"): moved,
    }
    return [" ".join(note for note, applies in notes.items() if applies), *map(table, moved)]


def _one(breakdown: BreakdownChange, change: GroupChange) -> list[str | Table]:
    pairs = len(change.pairs)
    shown = {key: change.figure(key) for key in change.group.figures}
    figures = [
        [LABELS[key], *_cells(figure, change.unit(key), pairs, pairs)]
        for key, figure in shown.items()
        if figure.a or figure.b
    ]
    answers = [
        [f"{response.code} {response.label}", *_cells(figure, COUNT, pairs, pairs)]
        for response, figure in change.responses.items()
    ]
    words = f"{full_name(change.group)}. Figures that are nothing on both sides are left out."
    if pairs < breakdown.runs:
        words += " Each seed draws other merchants, and this one is from the first pair."
    return [
        f"{words} {_caution(pairs)}",
        Table("Figures", _header("Figure", pairs), figures),
        Table("Approvals and declines", _header("Answer", pairs), answers),
    ]


def _caution(pairs: int, subject: str = "Figures") -> str:
    if pairs == 1:
        return "From one pair of runs, so part of a change may be noise."
    return (
        f"{subject} are means of {pairs} pairs. The range is the least and the most change in any"
        " pair, and is no test of noise."
    )


def _moved(figure: FigureChange) -> bool:
    return bool(figure.least or figure.most) or figure.a != figure.b


def _header(first: str, pairs: int) -> list[Column]:
    titles = ["A", "B", "Change", *["Range"] * (pairs > 1)]
    return [Column(first, as_is, numeric=False), *columns(as_is, *titles)]


def _cells(figure: FigureChange, unit: Unit, pairs: int, runs: int) -> list[str]:
    """A row of fewer pairs than its table has no range."""
    sides = [formats.DASH if side is None else unit.spell(side) for side in (figure.a, figure.b)]
    spread = " to ".join(dict.fromkeys(map(unit.spell_change, (figure.least, figure.most))))
    spread = spread if pairs > 1 else formats.DASH
    return [*sides, unit.spell_change(figure.change), *[spread] * (runs > 1)]


def _csv(title: str, breakdown: BreakdownChange, groups: Sequence[GroupChange]) -> Node:
    total = breakdown.total.group
    ends = FigureChange._fields[: 5 if breakdown.runs > 1 else 3]

    def row(change: GroupChange) -> list[Any]:
        cells = (cell for key in total.figures for cell in change.figure(key)[: len(ends)])
        return [*change.group.identity.values(), len(change.pairs), *cells]

    header = [*total.identity, "pairs", *(f"{key}_{end}" for key in total.figures for end in ends)]
    return csv_button(title, header, map(row, groups))
