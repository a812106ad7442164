"""What a bonus with a quarterly cap pays in an ordinary quarter, from a run of any length.

A run's caps open unused and reset with the calendar, so a short run earns more than its share.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, gammaincc

from ...core.columns import Array
from ...core.money import MILLION
from ...fees.rewards import Rewards

QUARTERS = 4


@dataclass(frozen=True)
class CappedBonus:
    """One programme's, for a holder with its usual mix of purchases."""

    share_of_rewards: float = 0.0  # what the bonus adds to the base rate, as a part of all rewards
    under_cap: float = 1.0  # the share of the spending in its categories that earns it
    capped_at: float = np.inf  # the yearly spending, of every kind, that uses up the cap


class BonusTally:
    """Each card's spending in dollars, on the programmes whose bonus has a cap."""

    def __init__(self, usual: Rewards, programme: Array) -> None:
        self._usual, self._programme = usual, programme
        self._earns_bonus = np.array([each.earns_bonus for each in usual.programmes])
        self._capped = np.array([each.bonus_cap_minor is not None for each in usual.programmes])
        self._by_card = np.zeros((4, len(programme)))

    def add(self, card: Array, category: Array, charged: Array) -> None:
        rows = np.flatnonzero(self._capped[self._programme[card]])
        card, charged = card[rows], charged[rows]
        in_bonus = charged * self._earns_bonus[self._programme[card], category[rows]]
        bought = np.maximum(in_bonus, 0)
        columns = charged, in_bonus, bought, bought**2
        self._by_card += [np.bincount(card, column, len(self._programme)) for column in columns]

    def steady(self, years: float) -> tuple[Array, dict[int, CappedBonus]]:
        """Each card's rewards at an ordinary quarter's rate, and each such programme's bonus."""
        rewards, bonuses = np.zeros(len(self._programme)), {}
        for position in np.flatnonzero(self._capped).tolist():
            programme, cards = self._usual.programmes[position], self._programme == position
            charged, in_bonus, bought, squares = self._by_card[:, cards]
            base, bonus = (
                self._usual.cost_ppm(programme, earn_ppm) / MILLION
                for earn_ppm in (programme.earn_ppm, programme.bonus_earn_ppm)
            )
            cap = (programme.bonus_cap_minor or 0) / 100
            under_cap = share_under_cap(bought, squares, years * QUARTERS, cap)
            extra = (bonus - base) * in_bonus * under_cap
            rewards[cards] = earned = base * charged + extra
            bonuses[position] = CappedBonus()
            if min(earned.sum(), in_bonus.sum(), under_cap) > 0:
                capped_at = QUARTERS * cap * charged.sum() / in_bonus.sum()
                bonuses[position] = CappedBonus(extra.sum() / earned.sum(), under_cap, capped_at)
        return rewards, bonuses


def share_under_cap(spent: Array, squares: Array, quarters: float, cap: float) -> float:
    """The share of a quarter's spending that falls under each card's cap.

    `spent` is each card's total over `quarters`, and `squares` adds up its amounts squared. Cards
    differ by habit, which lasts, and by chance, which evens out with time and which the squares
    measure. A quarter's totals are taken to be gamma distributed, with the variance of both.
    """
    if not spent.any():
        return 1.0
    mean, chance = spent.mean() / quarters, squares.mean()
    variance = max(spent.var() - chance, 0) / quarters**2 + chance / quarters
    shape, limit = mean**2 / variance, cap * mean / variance
    return float(gammainc(shape + 1, limit) + cap / mean * gammaincc(shape, limit))
