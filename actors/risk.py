"""An issuer's own caution: daily limits, and a score of what it can see. The points are assumed.

The issuer knows nothing of devices, emails or other banks' cards, which the network's model does.
"""

from math import inf, log2

import numpy as np

from ..core.orders import HOME, Check
from ..core.streams import KeyedDraws
from ..core.units import DAY
from ..core.vocabulary import AUTHENTICATED, FUNDING_OF, Category, Channel, Funding
from ..core.world import Population
from .messages.message import Request
from .messages.responses import APPROVED, Response
from .policies import AuthorizationPolicy
from .settings import RiskSettings

# Seven more points make a decline about twice as likely.
CHANNEL_POINTS = {Channel.SWIPE: 10, Channel.KEYED: 25, Channel.ONLINE: 21, Channel.RECURRING: 28}
REMOTE_CATEGORY_POINTS = {Category.DIGITAL: 8, Category.ELECTRONICS: 5, Category.ENTERTAINMENT: 4}
AMOUNT_POINTS = 5  # for each doubling of an amount that is large for the card
EARLIER_PAYMENT_POINTS, EARLIER_DECLINE_POINTS = 1.5, 5  # for each one today
WRONG_ADDRESS_POINTS, FOREIGN_POINTS, AUTHENTICATED_POINTS = 10, 10, -15
CREDIT_SCORE_POINTS = ([550, 750], [8, 0])
# Alerts stand for all else that a bank hears of an account, such as a late repayment or a number
# on a list of breached cards. They last some days, so trying again at once changes nothing.
MEAN_ALERT_POINTS, ALERT_DAYS = 10, 4

_BY_KIND = [
    [
        CHANNEL_POINTS.get(channel, 0)
        + REMOTE_CATEGORY_POINTS.get(category, 0) * (not channel.card_present)
        for category in Category
    ]
    for channel in Channel
]
_BY_AUTHENTICATION = (AUTHENTICATED * AUTHENTICATED_POINTS).tolist()
_WRONG_ADDRESS, _UNUSED = int(Check.FAIL), (0, 0, 0.0)


class RiskFile:
    """What issuers know of their accounts today. Each reads only its own cards."""

    def __init__(self, population: Population, seed: int) -> None:
        cards, self._alerts = population.cards, KeyedDraws(seed, "account alerts")
        score = population.cardholders.credit_score[cards.cardholder]
        self._standing = np.interp(score, *CREDIT_SCORE_POINTS)
        self._standing += FOREIGN_POINTS * (cards.country != HOME)
        self.large_minor = np.maximum(cards.monthly_spend_minor / 5, 100_00).data
        self.merchant_points = population.merchants.risk_points.astype(float).data
        self.is_debit = (FUNDING_OF[cards.product] != Funding.CREDIT).data
        self.points, self.midnight = self._standing.data, -inf
        self.today: dict[int, tuple[int, int, float]] = {}  # by card: approvals, spent and points

    def open_day(self, now: float) -> None:
        day, card = int(now // DAY), np.arange(len(self._standing))
        spell = card << 24 | (day + card % ALERT_DAYS) // ALERT_DAYS
        alerts = -MEAN_ALERT_POINTS * np.log1p(-self._alerts.each(spell))
        self.points, self.today, self.midnight = (self._standing + alerts).data, {}, (day + 1) * DAY


class RiskPolicy(AuthorizationPolicy):
    """Approve what the funds cover, the day's limits allow and the score does not suspect."""

    def __init__(self, settings: RiskSettings, file: RiskFile) -> None:
        self._file = file
        self.configure(settings)

    def configure(self, settings: RiskSettings) -> None:
        limits = settings.threshold, settings.daily_count, settings.daily_debit_limit_minor
        self._threshold, self._most, self._most_minor = limits if settings.enabled else [inf] * 3

    def authorize(self, request: Request, available_minor: int) -> Response:
        file, card, amount_minor = self._file, request.card.account, request.amount_minor
        if request.time >= file.midnight:
            file.open_day(request.time)
        count, spent_minor, points = file.today.get(card, _UNUSED)
        if amount_minor > available_minor:
            response = Response.INSUFFICIENT_FUNDS
        elif count >= self._most:
            response = Response.OVER_COUNT_LIMIT
        elif spent_minor + amount_minor > self._most_minor and file.is_debit[card]:
            response = Response.OVER_AMOUNT_LIMIT
        elif (
            points
            + file.points[card]
            + file.merchant_points[request.merchant]
            + _BY_KIND[request.channel][request.category]
            + _BY_AUTHENTICATION[request.authentication]
            + AMOUNT_POINTS * log2(1 + amount_minor / file.large_minor[card])
            + WRONG_ADDRESS_POINTS * (request.order.address_check == _WRONG_ADDRESS)
        ) > self._threshold:
            response = Response.DO_NOT_HONOR
        else:
            file.today[card] = (
                count + 1,
                spent_minor + amount_minor,
                points + EARLIER_PAYMENT_POINTS,
            )
            return APPROVED
        file.today[card] = count, spent_minor, points + EARLIER_DECLINE_POINTS
        return response
