"""Rewards: who is offered which programme, what their spending earns, and what the issuer owes."""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array, Columns, total_by
from ..core.money import MICRO_PER_CENT, MILLION, divide_half_up
from ..core.units import DAY
from ..core.vocabulary import FUNDING_OF, Card, Funding
from ..core.world import Population
from .costs import EXACT_PER_MICRO
from .groups import members
from .programmes import Programme
from .rate_files import rate_book
from .rules import Status
from .settings import FeeSettings, IssuingSettings, RewardsSettings
from .tariff import draw

_NO_CAP = 2**62


@dataclass
class Yearly(Columns):
    """What each card brings and costs its issuer in a year, at steady state."""

    balance_minor: Array  # what is owed on it on an average day
    annual_fee_minor: Array
    interest_minor: Array
    credit_loss_minor: Array
    partner_fee_minor: Array
    funding_minor: Array
    account_cost_minor: Array


class Rewards:
    """The rewards programmes, and what each costs an issuer."""

    def __init__(
        self,
        settings: RewardsSettings | None = None,
        fees: FeeSettings | None = None,
        issuing: IssuingSettings | None = None,
    ) -> None:
        self.settings, self.issuing = settings or RewardsSettings(), issuing or IssuingSettings()
        book = rate_book(fees.rates if fees else ())
        nothing = Programme.model_construct(
            name="none",
            title="No rewards",
            status=Status.ASSUMED,
            account_cost_minor=self.issuing.plain_account_cost_minor,
        )
        self.programmes = [nothing, *(p for p in book.programmes.values() if p.name != "none")]
        self.score_bands = sorted(book.score_bands.values(), key=lambda band: band.least_score)

    def offer(
        self, product: Array, credit_score: Array, limit_minor: Array, uniform: Array
    ) -> Array:
        """A programme for each card, drawn by weight from those that it qualifies for."""
        weights = np.zeros((len(self.programmes), len(uniform)))
        for position, programme in enumerate(self.programmes[1:], start=1):
            offered = np.array([card in members(Card, programme.cards) for card in Card])
            accepted = credit_score >= programme.least_score
            accepted &= limit_minor >= programme.least_limit_minor
            weights[position] = (offered[product] & accepted) * programme.weight
        return draw(weights, uniform)

    def cost_ppm(self, programme: Programme, earn_ppm: int) -> int:
        """What an earn rate costs the issuer, as a share of spending, before breakage."""
        scaled = earn_ppm * programme.point_cost_micro * self.settings.earn_scale_ppm
        return divide_half_up(scaled, MICRO_PER_CENT * MILLION)

    def band_of(self, credit_score: Array) -> Array:
        """Positions in `score_bands`."""
        return np.searchsorted([b.least_score for b in self.score_bands[1:]], credit_score, "right")

    def column(self, field: str) -> Array:
        """One of the programmes' settings, by programme."""
        return np.array([getattr(programme, field) for programme in self.programmes])

    def yearly(
        self,
        product: Array,
        programme: Array,
        credit_score: Array,
        limit_minor: Array,
        monthly_spend_minor: Array,
        seen_share: Array | float = 1.0,
    ) -> Yearly:
        """A credit card's balance is its debt, and a month of purchases that bear no interest.

        A run that sees a part of a card's spending gets that part of its account.
        """
        terms = np.array([(band.borrowed, band.interest, band.loss) for band in self.score_bands])
        borrowed, interest, loss = terms[self.band_of(credit_score)].T
        is_credit = FUNDING_OF[product] == Funding.CREDIT
        debt = limit_minor * borrowed * is_credit
        balance = np.minimum(debt + monthly_spend_minor, limit_minor) * is_credit
        servicing_minor = _whole(balance * self.issuing.servicing)
        whole = Yearly(
            balance_minor=_whole(balance),
            annual_fee_minor=self.column("annual_fee_minor")[programme],
            interest_minor=_whole(debt * interest),
            credit_loss_minor=_whole(debt * loss),
            partner_fee_minor=self.column("partner_fee_minor")[programme],
            funding_minor=_whole(balance * self.issuing.cost_of_funds),
            account_cost_minor=self.column("account_cost_minor")[programme] + servicing_minor,
        )
        return Yearly(**{name: _whole(each * seen_share) for name, each in vars(whole).items()})


class Earnings:
    """What spending earns on a set of cards, each in a programme and with its own cap."""

    def __init__(self, rewards: Rewards, programme: Array) -> None:
        programmes, self._programme = rewards.programmes, programme.astype(np.intp)
        self._base_ppm = np.array([rewards.cost_ppm(p, p.earn_ppm) for p in programmes])
        self._bonus_ppm = np.array([rewards.cost_ppm(p, p.bonus_earn_ppm) for p in programmes])
        self._has_bonus = np.array([programme.earns_bonus for programme in programmes])
        self._cap_minor = np.array(
            [_NO_CAP if p.bonus_cap_minor is None else p.bonus_cap_minor for p in programmes]
        )
        self._partner_ppm = rewards.column("partner_share_ppm")
        self._bonus_spent_minor: dict[int, Array] = {}  # by quarter, then by card

    def earn(
        self, card: Array, category: Array, amount_minor: Array, time: Array
    ) -> tuple[Array, Array]:
        """The cost of the rewards earned and the partner's share. A refund claws both back."""
        programme = self._programme[card]
        exact = amount_minor * self._base_ppm[programme]
        rows = np.flatnonzero(self._has_bonus[programme, category])
        quarters = time[rows].astype("datetime64[s]").astype("datetime64[M]").astype(int) // 3
        for quarter in np.unique(quarters):
            part = rows[quarters == quarter]
            part = part[np.argsort(card[part], kind="stable")]
            within_cap = self._spend_bonus(int(quarter), card[part], amount_minor[part])
            exact[part] += within_cap * (self._bonus_ppm - self._base_ppm)[programme[part]]
        partner = amount_minor * self._partner_ppm[programme]
        return divide_half_up(exact, EXACT_PER_MICRO), divide_half_up(partner, EXACT_PER_MICRO)

    def _spend_bonus(self, quarter: int, card: Array, amount_minor: Array) -> Array:
        """The part of each amount that falls under its card's cap. Rows are grouped by card."""
        if quarter not in self._bonus_spent_minor:
            self._bonus_spent_minor[quarter] = np.zeros(len(self._programme), np.int64)
        spent = self._bonus_spent_minor[quarter]
        running = np.cumsum(amount_minor) - amount_minor
        before = spent[card] + running - running[np.searchsorted(card, card)]
        np.add.at(spent, card, amount_minor)
        cap = self._cap_minor[self._programme[card]]
        return np.minimum(before + amount_minor, cap) - np.minimum(before, cap)


class Portfolio(Earnings):
    """The card accounts of one run, which open at steady state."""

    def __init__(self, rewards: Rewards, population: Population) -> None:
        cards = population.cards
        super().__init__(rewards, cards.programme)
        score = population.cardholders.credit_score[cards.cardholder]
        spending = cards.limit_minor, cards.monthly_spend_minor, cards.seen_share
        self.yearly = rewards.yearly(cards.product, cards.programme, score, *spending)
        days_held, breakage = rewards.column("held_for") / DAY, rewards.column("breakage")
        self.redeemed_ppm_a_day = _whole((1 - breakage) / days_held * MILLION)
        self.broken_ppm_a_day = _whole(breakage / days_held * MILLION)
        # Little's law: what is owed is what is earned in a day, times the days that it is held.
        seen_minor = _whole(cards.monthly_spend_minor * cards.seen_share)
        daily_minor = total_by(self._programme, seen_minor, len(days_held)) / 30
        self.opening_liability_micro = MICRO_PER_CENT * _whole(
            daily_minor * days_held * self._base_ppm / MILLION
        )


def _whole(values: Array) -> Array:
    return np.rint(values).astype(np.int64)
