"""One cardholder with two cards, one shop, and a chain whose every delay is fixed."""

from itertools import count
from math import inf, nan

import numpy as np
import pytest

from fourparty.core.orders import Check
from fourparty.core.units import parse_duration
from fourparty.core.vocabulary import (
    BadDetails,
    Card,
    CardChange,
    Category,
    Channel,
    Decision,
    FraudType,
)
from fourparty.core.world import CardChanges, Cardholders, Cards, Merchants, Population, Purchases
from fourparty.fees.rewards import Rewards
from fourparty.fees.tariff import Tariff
from fourparty.fraud.detector import Detector
from fourparty.sim.authorization import Roster
from fourparty.sim.scenario.files import load_scenario
from fourparty.sim.simulation import Simulation

SERVICE_MS = {"pos": 100, "gateway": 40, "processor": 20, "network": 10, "issuer": 100}
UNEVENTFUL = {
    "start": "2026-06-01 12:00",  # a Monday
    "duration": "1h",
    "population.cardholders": 1,
    "pos.retries": 0,
    "customers.retype": 0,
    "customers.other_card": 0,
    "pos.duplicates": 0,
    "issuer.three_d_secure.challenge_others": 0,
    "issuer.risk.enabled": False,
    "issuer.stalls": 0,
    "gateway.stalls": 0,
    "disputes.rate": 0,
    "disputes.contested": 0,
    **{
        f"lifecycle.{key}": 0
        for key in (
            *("tip_spread", "shipped_next_day", "captured_late", "no_address_check"),
            *("voids", "never_captured", "refunds", "partial_refunds"),
        )
    },
    **{f"{actor}.service": f"{ms}ms" for actor, ms in SERVICE_MS.items()},
    **{f"{actor}.distribution": "fixed" for actor in SERVICE_MS},
    **{f"{actor}.link": "10ms" for actor in SERVICE_MS},
}


class Scores(Detector):
    """Stands in for a model: scores the listed amounts as fraud, and notes its labels."""

    name, approve_below = "listed", 0.5

    def __init__(self, suspect):
        self.suspect, self.labels = suspect, []

    def score(self, payment_id, time, card, merchant, amount_minor, *_):
        return float(amount_minor in self.suspect)

    def decide(self, score, amount_minor, can_challenge):
        return Decision.CHALLENGE if can_challenge else Decision.DECLINE

    def report(self, time, payment_ids):
        self.labels.append((time, payment_ids))


class ListedTraffic:
    account = None

    def __init__(self, population, purchases):
        self.population, self._purchases = population, purchases

    def purchases(self, start, end):
        return [self._purchases]


def columns(kind, *rows):
    return kind(**{name: np.array([row[name] for row in rows]) for name in rows[0]})


def purchase(number, start, at="0", amount=100_00, channel="chip", flaw="none", fraud=None, **more):
    time = start + parse_duration(at)
    return {
        "purchase_id": number,
        "time": time,
        "card": 0,
        "merchant": 0,
        "amount_minor": amount,
        "channel": Channel.parse(channel).value,
        "device": -1,
        "distance_km": nan,
        "flaw": BadDetails.parse(flaw).value,
        "details_age": time - start if fraud else parse_duration(more.get("stored_for", 0)),
        "charge_delay": parse_duration(more.get("charge_after", 0)),
        "fraud_type": FraudType.parse(fraud or "none").value,
        "episode": 7 if fraud else -1,
        "report_delay": parse_duration(more["noticed"]) if "noticed" in more else inf,
        "report_time": inf,
        "address_check": Check.parse(more["address"]).value if "address" in more else -1,
    }


@pytest.fixture
def play(tmp_path):
    """Runs the purchases, each a dict, and checks that the audit passes."""
    folders = (tmp_path / str(number) for number in count())

    def play(*purchases, settings=None, card="visa-signature", funds=1000_00, **options):
        scenario = load_scenario(overrides=UNEVENTFUL | (settings or {}))
        plans = [plan.name for plan in Tariff().plans]
        programmes = [programme.name for programme in Rewards().programmes]
        first = {
            "cardholder": 0,
            "product": Card.parse(card).value,
            "issuer": 1 if card == "amex" else 0,
            "programme": programmes.index(options.get("programme", "none")),
            "backup": 1,
            "limit_minor": options.get("limit", funds),
            "available_minor": funds,
            "top_up_minor": options.get("daily_salary", 0),
            "top_up_every_days": 1,
            "top_up_day": 0,
            "country": options.get("country", 0),
            "expires": scenario.start_time + options.get("expires_after", 1e8),
        }
        second = first | {
            "backup": -1,
            "expires": 4e9,
            "available_minor": 5000_00,
            "limit_minor": 5000_00,
        }
        holder = {"income_minor": 0, "credit_score": 800}
        shop = {
            "category": Category.parse(options.get("category", "retail")).value,
            "name": "Example Shop",
            "mcc": 5399,
            "plan": plans.index(options.get("plan", "square")),
            "monthly_volume_minor": options.get("volume", 400_000_00),
            "sampled_share": options.get("sampled_share", 0.0),
            "has_chip_reader": options.get("has_chip_reader", True),
            "uses_3ds": options.get("uses_3ds", False),
        }
        population = Population(
            columns(Cardholders, holder),
            columns(Cards, first, second),
            columns(Merchants, shop),
            ["issuer-1", "amex"],
        )
        if changes := options.get("changes"):
            rows = [
                (scenario.start_time + parse_duration(at), 0, CardChange.parse(kind).value, 4e9)
                for at, kind in changes
            ]
            population.card_changes = CardChanges(*map(np.array, zip(*rows, strict=True)))
        rows = [purchase(n, scenario.start_time, **row) for n, row in enumerate(purchases)]
        detector, folder = Scores(options.get("suspect", ())), next(folders)
        folder.mkdir()
        traffic = ListedTraffic(population, columns(Purchases, *rows))
        roster = options.get("roster", lambda usual: usual)(Roster.of(scenario, population))
        with Simulation(
            scenario, traffic, detector, folder, options.get("policies"), roster
        ) as sim:
            run = sim.finish()
        assert [check for check in run.summary["audit"]["checks"] if not check["passed"]] == []
        run.labels = detector.labels
        return run

    return play
