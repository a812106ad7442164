"""The columns of a file that may hold money, and the sums that tie them together."""

import re

import numpy as np

from ...core.columns import Array
from ...core.tables.questions import Interview, Place, Question
from ...core.tables.survey import Survey

AMOUNTS = ("total", "amount", "subtotal", "takings")
EXTRAS = ("tip", "tax", "shipping", "surcharge")
PARTS = (*EXTRAS, "fee", "some_fee", "refunded", "refunded_tip", "discount", "quantity")
_KEPT = ("rate", "card_amount", "due")
MOST_COLUMNS = 8  # to try in sums with one another
FEE_SHARES = (0.001, 0.15)  # of a typical sale; anything else is not a card fee


class Figures:
    def __init__(self, survey: Survey, interview: Interview) -> None:
        self.survey, self._interview = survey, interview
        not_money = {*survey.named("not_money")} - {*survey.named(*AMOUNTS, *PARTS, *_KEPT)}
        self.money = {
            name: values
            for name, values in survey.figures.items()
            if name not in not_money and values.any() and not _is_running_total(name, survey)
        }

    def named(self, *roles: str) -> list[str]:
        return [name for name in self.survey.named(*roles) if name in self.money]

    def sum(self, *names: str) -> Array:
        nothing = np.zeros(len(next(iter(self.survey.columns.values()))))
        return sum((abs(self.survey.figures.get(name, nothing)) for name in names), nothing)

    def share(self, part: Array, amount: str) -> float:
        """Of a typical sale that has such a part. Zero if none has."""
        both = (part > 0) & (self.sum(amount) > 0)
        return float(np.median(part[both] / self.sum(amount)[both])) if both.any() else 0

    def is_fee_sized(self, part: Array, amount: str) -> bool:
        return FEE_SHARES[0] < self.share(part, amount) < FEE_SHARES[1]

    def is_deducted(self, part: str, amount: str) -> bool:
        values = self.sum(part)
        return self.is_fee_sized(values, amount) and self.leaves_a_net(self.sum(amount), values)

    def leaves_a_net(self, gross: Array, part: Array, where: Array | bool = True) -> bool:
        """Whether some column is what is left when the part is taken off."""
        net, survey = gross - part, self.survey
        return bool(survey.equal_to(net, survey.figures, where & (part > 0.02) & (net > 0)))

    def is_percentage(self, name: str) -> bool:
        """As "Tip %" is, and "Tax 5%" is not."""
        return bool(re.search(r"(^|[^\d ]) *%", name) or self.survey.columns[name].holds("%").any())

    def ask(
        self, key: str, text: str, choices: dict[str, str], likely: str, doubtful: bool = True
    ) -> str:
        flag = "--column" if key == "amount" else "--answer"
        place = Place.of(self.survey.rows)
        question = Question(key, text, choices, likely, place, doubtful, flag=flag)
        return self._interview.ask(question) or likely


def _is_running_total(name: str, survey: Survey) -> bool:
    values = survey.figures[name]
    steps, others = np.diff(values, prepend=0), [n for n in survey.figures if n != name]
    return bool(np.count_nonzero(steps) > 2 and survey.equal_to(steps, others, steps != 0))
