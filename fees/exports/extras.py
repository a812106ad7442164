"""The tip, tax and shipping that were charged on top of a file's amount."""

from itertools import combinations

import numpy as np

from ...core.columns import Array
from .columns import Roles
from .figures import EXTRAS, Figures


def extra_roles(figures: Figures, roles: Roles) -> Roles:
    """Those that the amount does not already hold. Sums outrank the fees, and fees the names."""
    survey, amount, fee = figures.survey, roles["amount"][0], figures.sum(*roles["fee"])
    is_bare = amount in survey.named("subtotal", "unit_price")
    is_whole = amount not in survey.named("amount", "subtotal", "takings", "unit_price", "price")
    if amount not in survey.named("total") and figures.named("unit_price", "price"):
        is_whole = False  # it was found as the price times the quantity
    is_whole |= amount in survey.named("paid") and bool(figures.named("subtotal", "takings"))
    # A provider's record of a payment holds its tax. A till's or a person's may not.
    is_record = fee.any() or bool(survey.named("payment_id") and survey.named("status"))
    found: Roles = {}
    charged, order = figures.sum(amount), [*survey.columns]
    for role in EXTRAS:
        names = figures.named(role)[: 1 + (role != "shipping")]
        sums = [name for name in names if not figures.is_percentage(name)]
        if role in roles or not (names := sums or names[:1]):
            continue
        extra = figures.sum(*names) * (1 if sums else figures.sum(amount) / 100)
        if figures.leaves_a_net(figures.sum(amount), fee, extra > 0) or (
            _is_a_part(figures, amount, extra, names)
        ):
            continue
        shown = figures.leaves_a_net(charged + extra, fee, extra > 0) or (
            (role == "tip" and _is_the_bill(figures, amount, extra > 0))
            or _fee_is_on_both(charged, extra, fee)
        )
        likely = not is_whole and (is_bare or role == "tip" or not is_record)
        doubtful = likely and not is_bare and role != "tip"
        if role == "tip" and is_whole and not is_record and _is_plain_total(figures, amount):
            # People write a total after its parts, so a tip that follows it may be on top.
            likely = doubtful = order.index(names[0]) > order.index(amount)
        answer = figures.ask(
            role,
            f'Was "{names[0]}" charged on top of "{amount}"?',
            {"added": "Yes, add it", "included": "No, do not add it"},
            "added" if (likely if shown is None else shown) else "included",
            doubtful and shown is None,
        )
        if answer == "added":
            found.setdefault(role if sums else "added_percent", []).extend(names)
            charged = charged + extra
    return found


def _is_plain_total(figures: Figures, amount: str) -> bool:
    return amount not in figures.named("paid_total") and not figures.named("amount", "subtotal")


def _is_a_part(figures: Figures, amount: str, extra: Array, names: list[str]) -> bool:
    """Whether some column is the amount without this extra, and perhaps without others."""
    others = [name for name in figures.named(*EXTRAS) if name not in names][:4]
    totals = (figures.sum(amount) + figures.sum(*figures.named("discount")[:n]) for n in (0, 1))
    return any(
        figures.leaves_a_net(total, extra + figures.sum(*some), extra > 0)
        for total in totals
        for size in range(len(others) + 1)
        for some in combinations(others, size)
    )


def _is_the_bill(figures: Figures, amount: str, where: Array) -> bool:
    """Whether the goods and their tax make up the amount, and leave no room for a tip."""
    count = figures.sum(*figures.named("quantity")[:1])
    goods = [figures.sum(name) for name in figures.named("subtotal") if name != amount]
    goods += [figures.sum(name) * count for name in figures.named("unit_price", "price")]
    taxes = (0, figures.sum(*figures.named("tax")))
    return any(figures.survey.equal_to(g + tax, [amount], where) for g in goods for tax in taxes)


def _fee_is_on_both(amount: Array, extra: Array, fee: Array) -> bool | None:
    """Whether the fees follow the amount with its extra or without. None if they do not show."""
    paid = (fee > 0) & (amount > 0)
    if paid.sum() < 6:
        return None

    def miss(base: Array) -> float:
        line = np.c_[base[paid], np.ones(paid.sum())]
        return float(np.std(fee[paid] - line @ np.linalg.lstsq(line, fee[paid])[0])) + 0.001

    without, both = miss(amount), miss(amount + extra)
    return True if both * 2 < without else False if without * 2 < both else None
