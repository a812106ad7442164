"""How each merchant, category, plan, issuer or channel fares in B against A.

There is no verdict here: the intervals have been checked only for the measures of a whole run.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from ...actors.messages.responses import Response
from ..breakdowns.groups import GroupTotals, find_group
from ..breakdowns.kinds import GroupKind
from ..breakdowns.records import Extent, Record, read_record
from .measures import COUNT, MONEY, SHARE, Unit

Pair = tuple[GroupTotals, GroupTotals]


class FigureChange(NamedTuple):
    """Means over the pairs, and the least and the most that B less A was in any."""

    a: Any
    b: Any
    change: Any
    least: Any
    most: Any


@dataclass(frozen=True)
class GroupChange:
    pairs: list[Pair]

    @property
    def group(self) -> GroupTotals:
        return self.pairs[0][0]

    def unit(self, key: str) -> Unit:
        kinds = {Decimal: MONEY, int: COUNT}
        return kinds.get(type(self.group.figures[key]), SHARE)

    def figure(self, key: str) -> FigureChange:
        return self._change(self.unit(key), lambda group: group.figures[key])

    @cached_property
    def responses(self) -> dict[Response, FigureChange]:
        seen = Counter[Response]()
        for a, b in self.pairs:
            seen += Counter(a.responses) + Counter(b.responses)
        return {
            response: self._change(COUNT, lambda group, r=response: group.responses.get(r, 0))
            for response, _ in seen.most_common()
        }

    def as_json(self) -> dict[str, Any]:
        return self.group.identity | {
            "pairs": len(self.pairs),
            "figures": {key: self.figure(key)._asdict() for key in self.group.figures},
            "responses": {each.code: c._asdict() for each, c in self.responses.items()},
        }

    def _change(self, unit: Unit, read: Callable[[GroupTotals], Any]) -> FigureChange:
        values = [(read(a), read(b)) for a, b in self.pairs]
        changes = [b - a for a, b in values if a is not None and b is not None]
        means = map(_mean, (*zip(*values, strict=True), changes))
        ends = min(changes, default=None), max(changes, default=None)
        return FigureChange(*map(unit.plain, (*means, *ends)))


class BreakdownChange:
    """Each seed draws other merchants, so one that is not in every pair is shown for the first."""

    def __init__(self, by: GroupKind, a: Sequence[Record], b: Sequence[Record]) -> None:
        self.by, self.runs = by, len(a)
        self._sides = [[read_record(record, by) for record in side] for side in (a, b)]
        self._named = [[{g.name: g for g in run.known} for run in side] for side in self._sides]
        extent = min(record["extent"] for record in (*a, *b))
        self.is_whole = by is not GroupKind.MERCHANT or extent == Extent.EVERY_MERCHANT

    @cached_property
    def known(self) -> dict[str, GroupChange]:
        if self.by is GroupKind.MERCHANT:
            a, b = (side[0] for side in self._named)
            # Where only the largest were kept, one that a side lacks may be among its others.
            found = b | a if self.is_whole else {name: a[name] for name in a if name in b}
        else:
            found = {name: g for side in self._named for run in side for name, g in run.items()}
        return {name: self._follow(group) for name, group in found.items()}

    @cached_property
    def groups(self) -> list[GroupChange]:
        """The largest by sales first."""

        def size(change: GroupChange) -> float:
            sales = [side.totals["sales_minor"] for pair in change.pairs for side in pair]
            return sum(sales) / len(sales)

        active = (
            change
            for change in self.known.values()
            if self.by is GroupKind.MERCHANT or any(a.totals or b.totals for a, b in change.pairs)
        )
        return sorted(active, key=size, reverse=True)

    @cached_property
    def total(self) -> GroupChange:
        return GroupChange([(a.total, b.total) for a, b in zip(*self._sides, strict=True)])

    def rest(self, listed: Sequence[GroupChange], label: str | None = None) -> list[GroupChange]:
        """What the total has beyond these groups, as one row or none."""
        pairs = min((len(change.pairs) for change in listed), default=self.runs)

        def beyond(pair: int, side: int) -> GroupTotals:
            rest = GroupTotals.sum(self.by, label or self.by.rest, [self.total.pairs[pair][side]])
            for change in listed:
                rest.totals.subtract(change.pairs[pair][side].totals)
            return rest

        left = [(beyond(pair, 0), beyond(pair, 1)) for pair in range(pairs)]
        return [GroupChange(left)] * any(any(g.totals.values()) for pair in left for g in pair)

    def find(self, name: str | int) -> GroupChange:
        groups = [change.group for change in self.known.values()]
        return self.known[find_group(self.by, groups, name).name]

    def as_json(self) -> dict[str, Any]:
        groups = [change.as_json() for change in [*self.groups, *self.rest(self.groups)]]
        return {"by": self.by.slug, "groups": groups, "total": self.total.as_json()}

    def _follow(self, group: GroupTotals) -> GroupChange:
        """A group that a run lacks, such as a plan that nobody is on, has nothing there."""
        nothing = replace(group, totals=Counter())
        found = [[run.get(group.name) for run in side] for side in self._named]
        # Two seeds may draw the same name, but hardly for the same row.
        lasts = all(len({g and g.merchant_id for g in side}) == 1 for side in found)
        pairs = [(a or nothing, b or nothing) for a, b in zip(*found, strict=True)]
        return GroupChange(pairs if lasts else pairs[:1])


def _mean(values: Sequence[Any]) -> Any:
    known = [value for value in values if value is not None]
    return known[0] if len(known) == 1 else sum(known) / len(known) if known else None
