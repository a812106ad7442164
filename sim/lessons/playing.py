"""Running a lesson: one cardholder, one merchant and one purchase, through the real actors."""

from math import inf, nan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from ...core.columns import Columns
from ...core.trades import USUAL_MCC
from ...core.vocabulary import Brand, Card, Channel, FraudType
from ...core.world import Cardholders, Cards, Merchants, Population, Purchases
from ...fees.groups import members
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ..defence import build_detector
from ..simulation import simulate
from ..store.run import Run
from .settings import Lesson, LessonCard
from .story import Story, tell

Rows = TypeVar("Rows", bound=Columns)

_ISSUERS = ["issuer-1", Brand.DISCOVER.slug, Brand.AMEX.slug]


def play(lesson: Lesson) -> Story:
    """Run a lesson through the actors, and tell its story."""
    with TemporaryDirectory() as folder:
        return tell(run_lesson(lesson, Path(folder)), 0, lesson)


def run_lesson(lesson: Lesson, folder: Path) -> Run:
    traffic: Any = LessonTraffic(lesson)  # rules ask a world for nothing but its population
    scenario = lesson.scenario
    return simulate(scenario, traffic, build_detector(scenario, traffic), folder)


class LessonTraffic:
    account = None

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        holder = {"income_minor": 0, "credit_score": 800}
        cards = [self._card(card, number) for number, card in enumerate(lesson.cards)]
        self.population = Population(
            _columns(Cardholders, holder),
            _columns(Cards, *cards),
            _columns(Merchants, self._merchant()),
            _ISSUERS,
        )

    def purchases(self, start: float, end: float) -> list[Purchases]:
        purchase, time = self.lesson.purchase, self.lesson.start_time
        is_fraud = purchase.fraud != FraudType.NONE
        row = {
            "purchase_id": 0,
            "time": time,
            "card": 0,
            "merchant": 0,
            "amount_minor": purchase.amount_minor,
            "channel": purchase.channel.value,
            "device": 0 if purchase.channel == Channel.ONLINE else -1,
            "distance_km": nan if purchase.channel == Channel.RECURRING else purchase.distance_km,
            "flaw": purchase.flaw.value,
            "charge_delay": purchase.charge_after,
            "fraud_type": purchase.fraud.value,
            "episode": 0 if is_fraud else -1,
            "report_delay": purchase.noticed_after if is_fraud else inf,
        }
        return [_columns(Purchases, row)] if start <= time < end else []

    def _card(self, card: LessonCard, number: int) -> dict[str, Any]:
        brand = card.product.brand.slug
        programmes = Rewards(self.lesson.rewards, self.lesson.fees).programmes
        offered = (
            position
            for position, programme in enumerate(programmes[1:], 1)
            if programme.name == card.programme and card.product in members(Card, programme.cards)
        )
        return {
            "cardholder": 0,
            "product": card.product.value,
            "issuer": _ISSUERS.index(brand) if brand in _ISSUERS else 0,
            "programme": next(offered, 0),
            "backup": number + 1 if number + 1 < len(self.lesson.cards) else -1,
            "limit_minor": card.funds_minor,
            "available_minor": card.funds_minor,
        }

    def _merchant(self) -> dict[str, Any]:
        merchant = self.lesson.merchant
        facts = (merchant.category.value, merchant.monthly_volume_minor, 0.0)
        plans = Tariff(self.lesson.fees).choose_plans(*(np.array([fact]) for fact in facts))
        return {
            "category": merchant.category.value,
            "name": merchant.name,
            "mcc": USUAL_MCC[merchant.category],
            "plan": plans[0],
            "monthly_volume_minor": merchant.monthly_volume_minor,
            "sampled_share": 0.0,  # one sale bears none of the monthly fees
            "has_chip_reader": merchant.has_chip_reader,
            "uses_3ds": merchant.uses_3ds,
        }


def _columns(kind: type[Rows], *rows: dict[str, Any]) -> Rows:
    return kind(**{name: np.array([row[name] for row in rows]) for name in rows[0]})
