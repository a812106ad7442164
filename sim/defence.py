"""Preparing the network's fraud check on the traffic that came before the run."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.columns import Array
from ..core.units import DAY
from ..core.world import Purchases
from ..fraud.costs import LeastCost
from ..fraud.detector import Detector
from ..fraud.models.own_model import check_estimator
from ..fraud.settings import USUAL_CHALLENGERS, DefenceSettings, Model
from .scenario.schema import Scenario
from .stages import DEFENCE
from .world import AnyWorld, World

if TYPE_CHECKING:
    from ..fraud.features.history import History, News
    from ..fraud.models.training_store import TrainingStore

MOST_TRAINING_ATTEMPTS_A_DAY = 15_000  # a busier world's first models learn in a scale model of it
SCALE_MODEL_ATTEMPTS_A_DAY = 10_000
MOST_WARM_UP_ATTEMPTS = 4_000_000  # a busy world's own profiles get as many days as fit in this
FEWEST_CARDHOLDERS_TO_CALIBRATE = 300


def build_detector(scenario: Scenario, world: AnyWorld, estimator: Any = None) -> Detector:
    """`estimator`, a scikit-learn classifier or a `Model`, takes the place of `fraud.model`."""
    scenario = DEFENCE.settings(scenario)
    live, challengers = _models(scenario.fraud, estimator)
    if live is Model.NONE and not challengers:
        return Detector()

    from ..fraud.features.history import History
    from ..fraud.model_detector import ModelDetector
    from ..fraud.models.training_store import TrainingStore

    settings, customers = scenario.fraud, scenario.customers
    policy = LeastCost(settings, customers.abandon_challenge, customers.thief_passes_challenge)
    start, end, seed = scenario.start_time, scenario.end_time, scenario.seed
    learns = any(map(_learns, [live, *challengers]))
    if scenario.traffic.file:  # a log has no earlier traffic, so its first part is the warm-up
        span = scenario.duration * scenario.traffic.training_share * learns
        daily, maturity = world.purchases_a_day, settings.label_maturity
        history = History(*_ids(world), maturity)
        store = TrainingStore(daily, start + span, span, maturity, seed)
        until = start + span if learns else None
        return ModelDetector(live, challengers, policy, history, store, start, end, seed, until)
    # Rules need no history, and so few cards could not calibrate them.
    is_tiny = len(world.population.cardholders) < FEWEST_CARDHOLDERS_TO_CALIBRATE
    history, store = _warm_up(scenario, world, 0 if is_tiny and not learns else settings.warm_up)
    return ModelDetector(live, challengers, policy, history, store, start, end, seed)


def _warm_up(scenario: Scenario, world: AnyWorld, span: float) -> tuple["History", "TrainingStore"]:
    from ..fraud.features.history import History
    from ..fraud.models.training_store import TrainingStore

    start, maturity = scenario.start_time, scenario.fraud.label_maturity
    volume = scenario.purchases_a_day
    history = learner = History(*_ids(world), maturity)
    lifetime_days = inf
    if volume > MOST_TRAINING_ATTEMPTS_A_DAY:
        days = max(1, MOST_WARM_UP_ATTEMPTS // volume)
        for _ in _replay(world, history, start - min(span, days * DAY), start):
            pass
        world = World(_scale_model(scenario, SCALE_MODEL_ATTEMPTS_A_DAY / volume))
        learner = History(*_ids(world), maturity, first_id=-(2**62))
        # The models must learn from profiles as young as those that they will meet.
        lifetime_days = 2 * days + scenario.duration // DAY

    store = TrainingStore(volume, start, span, maturity, scenario.seed)
    past = _replay(world, learner, start - span, start)
    for day, (purchases, attempts, features, news) in enumerate(past, 1):
        store.add_past(attempts, features, np.isfinite(purchases.report_time))
        store.close_day(start, news)
        if day % lifetime_days == 0:
            learner.forget()
    return history, store


def _ids(world: AnyWorld) -> tuple[int, Array]:
    return len(world.population.cards), world.population.merchants.category


def _replay(
    world: AnyWorld, history: "History", start: float, end: float
) -> Iterator[tuple[Purchases, Array, Array, "News"]]:
    """Each day of undefended traffic, as attempts and features, and that night's news."""
    for purchases in world.purchases(start, end) if start < end else ():
        if len(purchases):
            attempts, features = history.replay(purchases)
            midnight = (purchases.time[-1] // DAY + 1) * DAY
            yield purchases, attempts, features, history.close_day(min(midnight, end))


def _models(settings: DefenceSettings, estimator: Any) -> tuple[Any, list[Model]]:
    live = settings.model if estimator is None else estimator
    usual = [*USUAL_CHALLENGERS] if _learns(live) else []
    if not isinstance(live, Model):
        check_estimator(live, "The estimator")
        usual.append(settings.model)  # the one to beat
    challengers = usual if settings.challengers is None else settings.challengers
    return live, [model for model in challengers if model is not live and model is not Model.NONE]


def _learns(model: Any) -> bool:
    return not isinstance(model, Model) or model.learns


def _scale_model(scenario: Scenario, scale: float) -> Scenario:
    """Fewer people and fewer merchants, so that each card and each till is as busy as before."""
    population, merchants = scenario.population, scenario.population.merchant_count
    sizes = {
        "cardholders": max(1, round(population.cardholders * scale)),
        "merchants": max(min(merchants, 200), round(merchants * scale)),
    }
    traffic = scenario.traffic.model_copy(update={"scale": scenario.traffic.scale * scale})
    smaller = {"population": population.model_copy(update=sizes), "traffic": traffic}
    return scenario.model_copy(update=smaller)
