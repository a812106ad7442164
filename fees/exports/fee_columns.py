"""Which columns show the fee for taking a card. Not all that is called a fee is one."""

import re

import numpy as np

from ..takings import Fit
from .columns import Roles
from .figures import AMOUNTS, EXTRAS, FEE_SHARES, MOST_COLUMNS, Figures

_PLAIN_SHARE = 0.045  # above this, what is taken off may as well be a tax
_GENERAL_RANK = 2  # from here on, a fee's name does not say that it is for cards, or the whole


def fee_by_name(figures: Figures) -> list[str]:
    survey = figures.survey
    named = [name for name in survey.named("fee") if not _is_a_rate(figures, name)]
    named.sort(key=lambda name: name not in figures.money)
    # A column of nothing but zeros was never filled in: nobody takes cards for free.
    return [name for name in named if name in figures.money or name not in survey.figures][:1]


def fee_roles(figures: Figures, amount: str) -> Roles:
    """The "fee" columns, or else the "net" whose distance from the amount is the fee."""
    gross, ranks = figures.sum(amount), figures.survey.ranks("fee")
    named = [name for name in fee_by_name(figures) if name != amount]
    if named and ranks[named[0]] < _GENERAL_RANK:
        return {"fee": named}
    parts = [
        name
        for name in figures.named("fee", "some_fee")
        if 0 < figures.share(figures.sum(name), amount) < FEE_SHARES[1]
        and not figures.is_percentage(name)
    ]
    for fees in (named, parts):
        if figures.leaves_a_net(gross, figures.sum(*fees)):
            return {"fee": fees}
    if named:
        # A fixed fee is a large share of a small sale, so the largest sale is the one to judge by.
        fee = figures.sum(*named)
        largest = np.argmax(gross * (fee > 0))
        if fee[largest] <= max(1, 2 * _PLAIN_SHARE * gross[largest]):
            return {"fee": named}
    if fees := _by_values(figures, amount, [n for n in parts if not _is_a_rate(figures, n)]):
        return {"fee": fees}
    return {"fee": [], "net": _net(figures, amount)}


def _by_values(figures: Figures, amount: str, named: list[str]) -> list[str]:
    """Columns with "fee" in their names, or one that is taken from the amount or follows it."""
    known = figures.named(*EXTRAS, *AMOUNTS, "discount", "refunded", "quantity")
    others = [name for name in figures.money if name not in known]
    deducted = [name for name in others if figures.is_deducted(name, amount)][:MOST_COLUMNS]
    if deducted and (deducted[0] in named or figures.money[deducted[0]].sum() < 0):
        return deducted[:1]
    fits = {name: fit for name in others if (fit := _fit_as_fee(figures, name, amount))}
    # A tax or a commission has no fixed part.
    if len(named) < 2 and (priced := [n for n, f in fits.items() if f.is_exact and f.fixed > 0.04]):
        return priced[:1]
    if not (candidates := named or deducted or [*fits]):
        return []
    choices = {name: f'"{name}"' for name in candidates}
    choices |= {"all": "All of them, added up"} if len(candidates) > 1 else {}
    text = "Which column holds the fee that you paid for taking the card?"
    first = "all" if "all" in choices else candidates[0]
    answer = figures.ask("fees", text, choices | {"none": "None of them"}, first)
    return {"all": candidates, "none": []}.get(answer, [answer])


def _fit_as_fee(figures: Figures, name: str, amount: str) -> Fit | None:
    """The line of a column against the amount, if it is one that a card's price could make."""
    gross, fee = figures.sum(amount), figures.sum(name)
    paid = (gross > 0) & (fee > 0)
    fit = Fit.of(gross[paid] * 100, fee[paid] * 100, "USD")
    if not (fit and fit.r_squared > 0.98 and (fee % 1).any()):
        return None
    return fit if 0.005 < fit.rate < _PLAIN_SHARE and -0.02 < fit.fixed < 0.6 else None


def _net(figures: Figures, amount: str) -> list[str]:
    gross = figures.sum(amount)
    if figures.named("tax", "discount", "tip"):  # the net may be net of those
        return []
    for name in figures.named("net"):
        kept = gross - figures.sum(name)
        if (kept > -0.005).all() and figures.is_fee_sized(kept, amount):
            text = f'Is "{name}" what is left of "{amount}" after the card fee?'
            choices = {"yes": "Yes", "no": "No, something else was taken off"}
            is_doubtful = figures.share(kept, amount) > _PLAIN_SHARE
            return [name] if figures.ask("net", text, choices, "yes", is_doubtful) == "yes" else []
    return []


def _is_a_rate(figures: Figures, name: str) -> bool:
    is_steady = len(figures.survey.columns[name].codes()[1]) < 6
    return figures.is_percentage(name) or (is_steady and bool(re.search("(?i)rate|percent", name)))
