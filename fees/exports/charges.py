"""Which columns make up what the card was charged, and its fee, in a file read by evidence."""

import re
from itertools import combinations, permutations

import numpy as np

from ...core.columns import Array
from ...core.tables.questions import Interview, Place, Question
from ...core.tables.survey import Survey
from .columns import Roles

_AMOUNTS = ("total", "amount", "subtotal", "takings")
_EXTRAS = ("tip", "tax", "shipping", "surcharge")
_OTHERS = (*_EXTRAS, "fee", "some_fee", "refunded", "refunded_tip", "discount", "quantity")
_FEE_SHARES = (0.001, 0.15)  # of a typical sale; anything else is not a card fee
_MOST_COLUMNS = 8  # to try in sums with one another


class Charges:
    def __init__(self, survey: Survey, settled: Roles, interview: Interview) -> None:
        self._survey, self._settled, self._interview = survey, settled, interview
        not_money = set(survey.named("not_money")) - set(
            survey.named(*_AMOUNTS, *_OTHERS, "card_amount")
        )
        self._money = {
            name: values
            for name, values in survey.figures.items()
            if name not in not_money and values.any() and not _is_running_total(name, survey)
        }

    def roles(self) -> Roles:
        """With no "amount" if no column could be it."""
        roles = {"fee": self._fee_by_name()} | self._settled
        roles = ({} if "amount" in roles else self._amount(roles["fee"])) | roles
        if not roles.get("amount"):
            return roles
        if not roles["fee"] and "fee" not in self._settled:
            roles["fee"] = self._fee_by_values(roles["amount"][0])
        refunded = [n for n in self._named("refunded") if set(self._money[n]) - {0, 1}][:1]
        found = {"refunded": refunded and refunded + self._named("refunded_tip")}
        if roles["amount"][0] in self._survey.named("net") and "amount" not in self._settled:
            found["taken_off"] = roles["fee"]
        return found | self._extras(roles) | self._discount(roles) | roles

    def _named(self, *roles: str) -> list[str]:
        return [name for name in self._survey.named(*roles) if name in self._money]

    def _sum(self, names: list[str]) -> Array:
        nothing = np.zeros(len(next(iter(self._survey.columns.values()))))
        return sum((abs(self._survey.figures.get(name, nothing)) for name in names), nothing)

    def _ask(
        self, key: str, text: str, choices: dict[str, str], likely: str, doubtful: bool = True
    ) -> str:
        flag = "--column" if key in ("amount", "fee") else "--answer"
        place = Place.of(self._survey.rows)
        question = Question(key, text, choices, likely, place, doubtful, flag=flag)
        return self._interview.ask(question) or likely

    def _amount(self, fee: list[str]) -> Roles:
        survey = self._survey
        cards = self._named("card_amount")
        if cards and set(survey.named("cash_amount")) & set(survey.figures):
            return {"amount": cards}
        if ranked := [n for n in self._named(*_AMOUNTS) if set(self._money[n]) - {0, 1}]:
            return {"amount": [self._gross_of(self._among_equals(ranked), fee)]}
        if prices := self._named("unit_price", "price"):
            return self._priced(prices[0])
        others = [name for name in self._money if name not in survey.named(*_OTHERS)]
        others.sort(key=lambda name: (not self._has_cents(name), -np.median(self._sum([name]))))
        if not others or (self._has_cents(others[0]) and len(self._money) - len(fee) == 1):
            return {"amount": others[:1]}
        for gross, part in permutations(others[:_MOST_COLUMNS], 2):
            if self._is_deducted(part, gross) and np.median(self._money[part]) < 0:
                return {"amount": [gross]}
        text = f"Which column holds what the buyer was charged? {self._listed()}"
        choices = {name: f'"{name}"' for name in others[:_MOST_COLUMNS]}
        return {"amount": [self._ask("amount", text, choices, others[0])]}

    def _listed(self) -> str:
        return f"Its columns are: {', '.join(self._survey.columns)}."

    def _has_cents(self, name: str) -> bool:
        return bool(self._survey.columns[name].holds(r"\p{Sc}|\d[.,]\d\d?$").any())

    def _among_equals(self, ranked: list[str]) -> str:
        ranks = next(r for role in _AMOUNTS if ranked[0] in (r := self._survey.ranks(role)))
        rivals = [
            name
            for name in ranked[1:]
            if ranks.get(name) == ranks[ranked[0]]
            and not np.allclose(self._money[name], self._money[ranked[0]])
        ]
        if not rivals:
            return ranked[0]
        choices = {name: f'"{name}"' for name in (ranked[0], *rivals)}
        return self._ask(
            "amount", "Which column holds what the buyer was charged?", choices, ranked[0]
        )

    def _gross_of(self, amount: str, fee: list[str]) -> str:
        """The column, whatever its name, that is this one with its fee or its extras added."""
        extras = self._named(*_EXTRAS)[:4]
        parts = [[*some] for size in (4, 3, 2, 1) for some in combinations(extras, size)]
        among = [name for name in self._money if name != amount]
        for added in (*map(self._sum, parts), self._sum(fee)):
            if gross := self._survey.equal_to(self._sum([amount]) + added, among, added > 0.02):
                return gross
        return amount

    def _priced(self, price: str) -> Roles:
        quantity = self._named("quantity")[:1]
        several = self._sum(quantity) > 1
        if not several.any():
            return {"amount": [price]}
        product = self._sum([price]) * self._sum(quantity)
        if total := self._survey.equal_to(product, self._money, several):
            return {"amount": [self._gross_of(total, [])]}
        # The price of three can be divided by three. The price of one seldom can.
        telling = several & (self._sum(quantity) % 3 == 0)
        divides = np.rint(self._sum([price]) * 100)[telling] % 3 == 0
        is_of_one = price in self._named("unit_price") or (~divides).sum() > 1
        is_of_all = not is_of_one and divides.all() and len({*self._money[price][telling]}) > 4
        answer = self._ask(
            "price",
            f'Is "{price}" the price of one, or of the whole "{quantity[0]}"?',
            {"each": "Of one", "all": "Of them all"},
            "all" if is_of_all else "each",
            doubtful=not (is_of_one or is_of_all),
        )
        return {"amount": [price], "quantity": quantity if answer == "each" else []}

    def _discount(self, roles: Roles) -> Roles:
        """Only a list price or a subtotal can be from before its discount."""
        amount, discount = roles["amount"][0], self._named("discount")[:1]
        is_listed = amount in self._survey.named("unit_price", "price") or "sub" in amount.lower()
        if not (discount and is_listed):
            return {}
        is_percent = re.search("(?i)%|percent|pct", discount[0])
        likely = "share" if self._sum(discount).max() < 1 else "percent" if is_percent else "sum"
        choices = {"share": "A share, as 0.1", "percent": "A percentage, as 10"}
        choices |= {"sum": "A sum of money", "none": "It is already taken off"}
        answer = self._ask("discount", f'What is "{discount[0]}"?', choices, likely)
        return {} if answer == "none" else {f"discount_{answer}": discount}

    def _fee_by_name(self) -> list[str]:
        survey = self._survey
        named = [name for name in survey.named("fee") if not self._is_a_rate(name)]
        named.sort(key=lambda name: name not in self._money)
        # A column of nothing but zeros was never filled in: nobody takes cards for free.
        return [name for name in named if name in self._money or name not in survey.figures][:1]

    def _fee_by_values(self, amount: str) -> list[str]:
        """Columns with "fee" in their names, or else one that is taken from the amount."""
        known = self._survey.named(*_EXTRAS, *_AMOUNTS, "discount", "refunded", "quantity")
        likely = [n for n in self._money if n not in known and self._is_fee_sized(n, amount)]
        named = [
            name
            for name in self._named("some_fee")
            if self._is_fee_sized(name, amount, 0) and not self._is_a_rate(name)
        ]
        if named and self._leaves_a_net(self._sum(named), amount):
            return named
        deducted = [name for name in likely[:_MOST_COLUMNS] if self._is_deducted(name, amount)]
        if deducted and (deducted[0] in named or self._money[deducted[0]].sum() < 0):
            return deducted[:1]
        if not (candidates := named or deducted):
            return []
        choices = {name: f'"{name}"' for name in candidates}
        choices |= {"all": "All of them, added up"} if len(candidates) > 1 else {}
        text = "Which column holds the fee that you paid for taking the card?"
        first = "all" if "all" in choices else candidates[0]
        answer = self._ask("fees", text, choices | {"none": "None of them"}, first)
        return {"all": candidates, "none": []}.get(answer, [answer])

    def _is_a_rate(self, name: str) -> bool:
        cells = self._survey.columns[name]
        is_called_one = bool(re.search("(?i)rate|percent", name)) and len(cells.codes()[1]) < 6
        return is_called_one or "%" in name or bool(cells.holds("%").any())

    def _is_fee_sized(self, name: str, amount: str, least: float = _FEE_SHARES[0]) -> bool:
        fees, amounts = self._sum([name]), self._sum([amount])
        both = (fees > 0) & (amounts > 0)
        return bool(both.any() and least < np.median(fees[both] / amounts[both]) < _FEE_SHARES[1])

    def _is_deducted(self, part: str, amount: str) -> bool:
        return self._is_fee_sized(part, amount) and self._leaves_a_net(self._sum([part]), amount)

    def _leaves_a_net(self, fee: Array, amount: str, where: Array | bool = True) -> bool:
        net = self._sum([amount]) - fee
        return bool(
            self._survey.equal_to(net, self._survey.figures, where & (fee > 0.02) & (net > 0))
        )

    def _extras(self, roles: Roles) -> Roles:
        """The tip, tax and shipping that the amount does not already hold."""
        survey, amount, fee = self._survey, roles["amount"][0], self._sum(roles["fee"])
        is_bare = amount in survey.named("subtotal", "unit_price")
        is_whole = amount not in survey.named(
            "amount", "subtotal", "takings", "unit_price", "price"
        )
        # A provider's record of a payment holds its tax. A till's or a person's may not.
        is_record = fee.any() or bool(survey.named("payment_id") and survey.named("status"))
        found, charged = {}, self._sum([amount])
        for role in _EXTRAS:
            if role in roles or not (names := self._named(role)[: 1 + (role != "shipping")]):
                continue
            extra = self._sum(names)
            if self._leaves_a_net(fee, amount, extra > 0) or self._leaves_a_net(extra, amount):
                continue
            by_fee = _fee_is_on_both(charged, extra, fee)
            by_name = not is_whole and (is_bare or role == "tip" or not is_record)
            answer = self._ask(
                role,
                f'Was "{names[0]}" charged on top of "{amount}"?',
                {"added": "Yes, add it", "included": "No, do not add it"},
                "added" if (by_name if by_fee is None else by_fee) else "included",
                doubtful=by_fee is None and by_name and not is_bare and role != "tip",
            )
            if answer == "added":
                found[role], charged = names, charged + extra
        return found


def _is_running_total(name: str, survey: Survey) -> bool:
    values = survey.figures[name]
    steps, others = np.diff(values, prepend=0), [n for n in survey.figures if n != name]
    return bool(np.count_nonzero(steps) > 2 and survey.equal_to(steps, others, steps != 0))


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
