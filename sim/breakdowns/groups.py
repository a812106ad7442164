"""A group's totals, the figures that follow from them, and a run's groups together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from ...actors.back_office.books import cents
from ...actors.messages.responses import GOOD, Response
from ...core.errors import InputError, suggest
from ...core.money import major
from ...core.settings import slug
from ...fees.shares import Shares
from .kinds import GroupKind

FEE_KINDS = ("sale", "refund", "decline", "dispute", "monthly")
BEARERS = ("merchants", "issuers", "cardholders")
MOST_SUGGESTED = 30


@dataclass(frozen=True)
class GroupTotals:
    by: GroupKind
    name: str
    label: str
    totals: Counter[str]  # whole numbers, so those of groups can be added
    merchant_id: int | None = None

    @classmethod
    def sum(cls, by: GroupKind, label: str, groups: Iterable["GroupTotals"]) -> Self:
        totals = Counter[str]()
        for group in groups:
            totals.update(group.totals)
        return cls(by, slug(label), label, totals)

    @cached_property
    def responses(self) -> dict[Response, int]:
        """How many attempts had each answer, the commonest first."""
        counts = Counter({each: self.totals[f"code_{each.code}"] for each in Response})
        return dict((+counts).most_common())

    @cached_property
    def figures(self) -> dict[str, Any]:
        """Money is a Decimal, and a rate of nothing is None."""
        totals, attempts = self.totals, sum(self.responses.values())

        def money(*names: str) -> dict[str, Decimal]:
            return {name: major(totals[f"{name}_minor"]) for name in names}

        def rounded(name: str) -> Decimal:
            return major(cents(totals[f"{name}_micro"]))

        approved = sum(self.responses.get(each, 0) for each in GOOD)
        sales, refunds, chargebacks = money("sales", "refunds", "chargebacks").values()
        fees = money(*(f"{kind}_fees" for kind in FEE_KINDS))
        fraud, stand_in_fraud = (
            money(*(f"{name}_on_{party}" for party in BEARERS))
            for name in ("fraud", "stand_in_fraud")
        )
        shares = Shares(
            merchant_fees=sum(fees.values(), major(0)),
            interchange=rounded("interchange"),
            direct_fees=major(totals["direct_fees_minor"]),
            network_fees=rounded("network"),
            processing=rounded("processing"),
        )
        return {
            "attempts": attempts,
            "approved": approved,
            "approval_rate": approved / attempts if attempts else None,
            **money("lost_sales"),
            "sales_count": totals["sales"],
            "sales": sales,
            "refunds": refunds,
            "chargebacks": chargebacks,
            **fees,
            **vars(shares),
            "providers": shares.providers,
            "effective_rate": float(shares.merchant_fees / sales) if sales else None,
            "net": sales - refunds - chargebacks - shares.merchant_fees,
            **(money("issuer_profit") if self.by is GroupKind.ISSUER else {}),
            "fraud_losses": sum(fraud.values()),
            **fraud,
            "downgrade_cost": rounded("late") + rounded("unchecked"),
            "late_sales": totals["late_sales"],
            "late_cost": rounded("late"),
            "unchecked_sales": totals["unchecked_sales"],
            "unchecked_cost": rounded("unchecked"),
            "downgrades_passed_on": rounded("passed_on"),
            "stand_ins": totals["stand_ins"],
            "stand_in_amount": major(totals["stand_in_minor"]),
            "stand_in_frauds": totals["stand_in_frauds"],
            "stand_in_fraud": sum(stand_in_fraud.values()),
            **stand_in_fraud,
            "overdrafts": totals["overdrafts"],
            **money("overdrawn"),
        }

    @property
    def identity(self) -> dict[str, Any]:
        known = {"merchant_id": self.merchant_id} if self.by is GroupKind.MERCHANT else {}
        return {"name": self.name, **known}

    def as_json(self) -> dict[str, Any]:
        responses = {response.code: count for response, count in self.responses.items()}
        return self.identity | self.figures | {"responses": responses}


@dataclass(frozen=True)
class Breakdown:
    """A run's groups. With `rest`, they add up to its `total`."""

    by: GroupKind
    known: list[GroupTotals]  # with any that had no payment
    remainder: Counter[str]  # monthly fees that have no group, or merchants that were not kept

    @cached_property
    def groups(self) -> list[GroupTotals]:
        """The largest by sales first. All but merchants are left out if they had no payment."""
        shown = (g for g in self.known if g.totals or self.by is GroupKind.MERCHANT)
        return sorted(shown, key=lambda group: -group.totals["sales_minor"])

    @cached_property
    def rest(self) -> list[GroupTotals]:
        """One row, or none."""
        label = self.by.rest
        return [GroupTotals(self.by, slug(label), label, self.remainder)] * bool(self.remainder)

    @cached_property
    def total(self) -> GroupTotals:
        return GroupTotals.sum(self.by, "Total", [*self.known, *self.rest])

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A flat row a group, as for `pandas.DataFrame`."""
        return [group.identity | group.figures for group in [*self.groups, *self.rest]]

    def find(self, name: str | int) -> GroupTotals:
        return find_group(self.by, self.known, name)

    def as_json(self) -> dict[str, Any]:
        groups = [group.as_json() for group in [*self.groups, *self.rest]]
        return {"by": self.by.slug, "groups": groups, "total": self.total.as_json()}


def find_group(by: GroupKind, groups: Sequence[GroupTotals], name: str | int) -> GroupTotals:
    """By name or label in any case, or else by a merchant's id."""
    typed = str(name).strip()
    lower, loose = typed.casefold(), slug(typed)
    for is_meant in (
        lambda group: group.name == name,
        lambda group: lower in (group.name.casefold(), group.label.casefold()),
        lambda group: group.merchant_id is None and group.name == loose,
        lambda group: group.merchant_id is not None and str(group.merchant_id) == typed,
    ):
        if found := next(filter(is_meant, groups), None):
            return found
    names = {group.name.lower(): group.name for group in groups}
    if close := get_close_matches(typed.lower(), names, n=1):  # `suggest` would lose its capitals
        fix = f'Did you mean "{names[close[0]]}"?'
    elif len(names) > MOST_SUGGESTED:
        fix = f"Choose one from the table of {by.plural}."
    else:
        fix = suggest(typed, names.values())
    raise InputError(f'There is no {by.slug} "{typed}". {fix}')
