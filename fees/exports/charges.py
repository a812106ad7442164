"""Which columns make up what the card was charged, in a file read by evidence."""

import re
from itertools import combinations, permutations, product

import numpy as np

from ...core.tables.questions import Interview
from ...core.tables.survey import Survey
from .columns import Roles
from .extras import extra_roles
from .fee_columns import fee_by_name, fee_roles
from .figures import AMOUNTS, EXTRAS, MOST_COLUMNS, PARTS, Figures

_WHICH = "Which column holds what the buyer was charged?"


class Charges:
    def __init__(self, survey: Survey, settled: Roles, interview: Interview) -> None:
        self._survey, self._settled, self._figures = survey, settled, Figures(survey, interview)

    def roles(self) -> Roles:
        """With no "amount" if no column could be it."""
        figures, roles = self._figures, self._settled
        if "amount" not in roles:
            roles = self._amount(roles.get("fee", fee_by_name(figures))) | roles
        if not roles["amount"]:
            return roles
        amount = roles["amount"][0]
        if "fee" not in roles:
            roles = fee_roles(figures, amount) | roles
        refunded = [n for n in figures.named("refunded") if set(figures.money[n]) - {0, 1}][:1]
        found = {"refunded": refunded and refunded + figures.named("refunded_tip")}
        if amount in self._survey.named("net") and "amount" not in self._settled:
            found["taken_off"] = roles["fee"]
        return found | extra_roles(figures, roles) | self._discount(amount) | roles

    def _amount(self, fee: list[str]) -> Roles:
        survey, figures = self._survey, self._figures
        cards = figures.named("card_amount")
        if cards and set(survey.named("cash_amount")) & set(survey.figures):
            return {"amount": cards}
        if ranked := [n for n in figures.named(*AMOUNTS) if set(figures.money[n]) - {0, 1}]:
            for paid, due in product(figures.named("paid"), figures.named("due")):
                if survey.equal_to(figures.sum(paid, due), ranked, figures.sum(due) > 0):
                    return {"amount": [paid]}
            # Of amounts in two currencies, the one that settled is the one that the fee came off.
            settled = [n for n in ranked if figures.leaves_a_net(figures.sum(n), figures.sum(*fee))]
            return {"amount": [self._gross_of(self._among_equals(settled or ranked), fee)]}
        rates = figures.named("rate") if figures.named("quantity") else []
        if prices := figures.named("unit_price", "price") or rates:
            return self._priced(prices[0])
        others = [name for name in figures.money if name not in survey.named(*PARTS)]
        others.sort(key=lambda name: (not self._has_cents(name), -np.median(figures.sum(name))))
        if not others:  # a tutor's or a doctor's "Fee" is the price
            return {"amount": fee if [*figures.money] == fee else []}
        if len(likely := [name for name in figures.named("some_amount") if name in others]) == 1:
            return {"amount": [self._gross_of(likely[0], fee)]}
        if self._has_cents(others[0]) and len(figures.money) - len(fee) == 1:
            return {"amount": others[:1]}
        for gross, part in permutations(others[:MOST_COLUMNS], 2):
            if figures.is_deducted(part, gross) and np.median(figures.money[part]) < 0:
                return {"amount": [gross]}
        text = f"{_WHICH} Its columns are: {', '.join(survey.columns)}."
        choices = {name: f'"{name}"' for name in others[:MOST_COLUMNS]}
        return {"amount": [figures.ask("amount", text, choices, others[0])]}

    def _has_cents(self, name: str) -> bool:
        return bool(self._survey.columns[name].holds(r"\p{Sc}|\d[.,]\d\d?$").any())

    def _among_equals(self, ranked: list[str]) -> str:
        ranks = next(r for role in AMOUNTS if ranked[0] in (r := self._survey.ranks(role)))
        money = self._figures.money
        rivals = [
            name
            for name in ranked[1:]
            if ranks.get(name) == ranks[ranked[0]]
            and not np.allclose(money[name], money[ranked[0]])
        ]
        if not rivals:
            return ranked[0]
        choices = {name: f'"{name}"' for name in (ranked[0], *rivals)}
        return self._figures.ask("amount", _WHICH, choices, ranked[0])

    def _gross_of(self, amount: str, fee: list[str]) -> str:
        """The column, whatever its name, that is this one with its fee or its extras added."""
        figures = self._figures
        extras = figures.named(*EXTRAS)[:4]
        parts = [some for size in (4, 3, 2, 1) for some in combinations(extras, size)]
        among = [name for name in figures.money if name != amount]
        for added in (figures.sum(*some) for some in (*parts, fee)):
            if gross := self._survey.equal_to(figures.sum(amount) + added, among, added > 0.02):
                return gross
        return amount

    def _priced(self, price: str) -> Roles:
        figures = self._figures
        quantity = figures.named("quantity")[:1]
        prices, counts = figures.sum(price), figures.sum(*quantity)
        if not (several := counts > 1).any():
            return {"amount": [price]}
        if total := self._survey.equal_to(prices * counts, figures.money, several):
            return {"amount": [self._gross_of(total, [])]}
        # The price of three can be divided by three. The price of one seldom can.
        telling = several & (counts % 3 == 0)
        divides = np.rint(prices * 100)[telling] % 3 == 0
        is_of_one = price in figures.named("unit_price") or (~divides).sum() > 1
        is_of_all = not is_of_one and divides.all() and len({*prices[telling]}) > 4
        answer = figures.ask(
            "price",
            f'Is "{price}" the price of one, or of the whole "{quantity[0]}"?',
            {"each": "Of one", "all": "Of them all"},
            "all" if is_of_all else "each",
            doubtful=not (is_of_one or is_of_all),
        )
        return {"amount": [price], "quantity": quantity if answer == "each" else []}

    def _discount(self, amount: str) -> Roles:
        """Only a list price or a subtotal can be from before its discount."""
        figures = self._figures
        discount, is_listed = figures.named("discount")[:1], figures.named("unit_price", "price")
        if not (discount and (amount in is_listed or "sub" in amount.lower())):
            return {}
        is_percent = re.search("(?i)%|percent|pct", discount[0])
        likely = "share" if figures.sum(*discount).max() < 1 else "percent" if is_percent else "sum"
        choices = {"share": "A share, as 0.1", "percent": "A percentage, as 10"}
        choices |= {"sum": "A sum of money", "none": "It is already taken off"}
        is_plain = bool(is_percent) and amount in figures.named("unit_price")
        answer = figures.ask("discount", f'What is "{discount[0]}"?', choices, likely, not is_plain)
        return {} if answer == "none" else {f"discount_{answer}": discount}
