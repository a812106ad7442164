"""What each card can spend, and how salaries and repayments restore it. All figures are assumed.

Most people have room to spare. The stretched take in barely what they try to spend, so their
funds run low before payday, and that is where declines come from.
"""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import FUNDING_OF, Funding
from .people import People
from .wallets import Wallets

# A credit limit as a share of yearly income, by credit score.
_LIMITS = ([550, 620, 680, 740, 800], [0.015, 0.03, 0.07, 0.13, 0.2])
SMALLEST_LIMIT_MINOR = 30_000
# Money coming in, against expected spending.
STRETCHED_COVER = (0.6, 1.15)
COMFORTABLE_COVER = (1.5, 3.0)
SPARE_CARD_USE = 0.15  # even a card that is never first choice is funded for this much

# For the opening funds only: the sizes of everyday and large spending, and the large part's share.
OUTING_MINOR, LARGE_MINOR, LARGE_SHARE = 10_000, 70_000, 0.35


@dataclass
class Funds(Columns):
    """The columns of `Cards` that are about money."""

    limit_minor: Array
    available_minor: Array
    top_up_minor: Array
    top_up_every_days: Array
    top_up_day: Array


def draw_funds(
    rng: np.random.Generator,
    people: People,
    wallets: Wallets,
    daily_minor: Array,
    stretched_share: float,
    first_day: int,
) -> Funds:
    """`daily_minor` is what each card is expected to spend in a day."""
    holder, count = wallets.cardholder, len(daily_minor)
    hardship = (rng.normal(people.standing, 1.0)).argsort().argsort() + rng.random(len(people))
    stretched = (hardship < stretched_share * len(people))[holder]
    credit = FUNDING_OF[wallets.product] == Funding.CREDIT
    daily_minor = np.maximum(daily_minor, SPARE_CARD_USE * np.bincount(holder, daily_minor)[holder])
    income_minor = people.income_minor[holder]

    line_minor = credit_lines_minor(rng, income_minor, people.credit_score[holder])
    # Someone whose limit would not last a month repays more often.
    repaid_every = np.array([3, 7, 14, 30])[np.digitize(line_minor / daily_minor, [12, 22, 45])]
    paid_every = np.array([7, 14, 30])[np.digitize(rng.random(count), [0.2, 0.8])]
    every = np.where(credit, repaid_every, paid_every)

    spent_minor = daily_minor * every
    cover = np.where(
        stretched, rng.uniform(*STRETCHED_COVER, count), rng.uniform(*COMFORTABLE_COVER, count)
    )
    top_up = np.where(credit & ~stretched, line_minor, spent_minor * cover)
    cushion = np.where(stretched, top_up, income_minor / 12)
    limit = np.where(credit, line_minor, top_up + cushion)
    top_up = np.minimum(top_up, limit)
    top_up_day = rng.integers(every)
    since = (first_day - 1 - top_up_day) % every / every  # a top-up comes as its day ends
    available = _steady_state(rng, limit, top_up, spent_minor, since)
    money = (column.astype(np.int64) for column in (limit, available, top_up))
    return Funds(*money, top_up_every_days=every, top_up_day=top_up_day)


def credit_lines_minor(rng: np.random.Generator, income_minor: Array, score: Array) -> Array:
    line_minor = income_minor * np.interp(score, *_LIMITS) * rng.lognormal(0, 0.3, len(score))
    return line_minor.round(-4).clip(SMALLEST_LIMIT_MINOR)


def _steady_state(
    rng: np.random.Generator, limit: Array, top_up: Array, spent: Array, since: Array
) -> Array:
    """Funds after several pay periods and the part `since` of another, so a run starts settled."""

    def after_spending(available: Array, expected: Array) -> Array:
        """Everyday purchases can drain a card. A large one that does not fit is declined whole."""
        everyday = rng.gamma(expected * (1 - LARGE_SHARE) / OUTING_MINOR, OUTING_MINOR)
        large = rng.gamma(expected * LARGE_SHARE / LARGE_MINOR, LARGE_MINOR)
        return (available - everyday - large * (large < available - everyday / 2)).clip(0)

    available = np.where(top_up > spent, limit, top_up)
    for _ in range(8):
        available = np.minimum(after_spending(available, spent) + top_up, limit)
    return after_spending(available, spent * since)
