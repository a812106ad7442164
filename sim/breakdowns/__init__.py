"""A run's results by merchant, category, plan, issuer or channel, and those of one such group."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...actors.back_office.parties import Party
from ..store.run import Run
from .deposits import Deposit, deposits
from .groups import Breakdown, GroupTotals
from .kinds import Grouping, GroupKind
from .tally import tally


@dataclass(frozen=True)
class GroupDetail:
    group: GroupTotals
    deposits: list[Deposit]
    books: dict[str, Any] | None  # an issuer's own profit and loss, as in the summary

    @classmethod
    def of(cls, run: Run, group: GroupTotals) -> "GroupDetail":
        is_issuer = group.by is GroupKind.ISSUER
        books = run.summary["parties"].get(str(Party.issuer(group.name))) if is_issuer else None
        return cls(group, deposits(run, Grouping(run, group.by), group.name), books)

    def as_json(self) -> dict[str, Any]:
        more = {"deposits": [vars(day) for day in self.deposits], "books": self.books}
        return {"by": self.group.by.slug} | self.group.as_json() | more


def breakdown(run: Run | str | Path, by: str | GroupKind) -> Breakdown:
    """A run's figures for each merchant, category, plan, issuer or channel."""
    return tally(_opened(run), [GroupKind.chosen(by)])[0]


def group_detail(run: Run | str | Path, by: str | GroupKind, name: str | int) -> GroupDetail:
    """One group's figures, answers and deposits. A merchant's id serves as its name."""
    run = _opened(run)
    return GroupDetail.of(run, breakdown(run, by).find(name))


def _opened(run: Run | str | Path) -> Run:
    return run if isinstance(run, Run) else Run(run)
