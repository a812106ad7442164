"""No setting is ignored: each is changed in a world where it should matter, and a result moves."""

import re
from dataclasses import replace
from functools import cache
from hashlib import blake2b

import pytest

from fourparty.core.settings import all_keys
from fourparty.core.units import parse_duration
from fourparty.fraud.settings import DefenceSettings
from fourparty.sim import Scenario, load_scenario
from fourparty.sim.defence import build_detector
from fourparty.sim.economics import economics
from fourparty.sim.scenario.files import scenario_data
from fourparty.sim.simulation import simulate
from fourparty.sim.world import World

ATTACKS = [
    "card_testing",
    "stolen_details",
    "skimming",
    "lost_or_stolen",
    "account_takeover",
    "first_party",
]
ACTORS = ["pos", "gateway", "processor", "network", "issuer"]

# Everything that is rare is common here, and quick, so that a tiny run has some of each.
MARKET = {
    "duration": "36h",
    "population": {"cardholders": 100, "merchants": 60, "issuers": 2, "uses_3ds": "50%"},
    "traffic": {"payments_a_month": 150, "wrong_code": "10%"},
    "traffic.surges": [{"start": "10h", "duration": "4h", "multiplier": 2}],
    "traffic.group_deals": [{"start": "2h", "duration": "20h"}],
    "customers": {"thief_passes_challenge": "60%", "abandon_challenge": "40%"},
    "fraud": {"rate": "40%", "model": "none"},
    **{f"fraud.{name}": {"noticed_after": "3h", "never_noticed": "40%"} for name in ATTACKS},
    "fraud.first_party.attempts": 3,
    "fraud.first_party.gap": "1h",
    "fraud.card_testing.cash_out_after": "4h",
    "fraud.waves": [{"attack": "skimming", "start": "10h", "duration": "8h", "rate": "20%"}],
    "fraud.changes": [{"start": "20h", "tactics": {"difficulty": "90%"}}],
    "pos.duplicates": "10%",
    "lifecycle": {"refunds": "10%", "refund_delay": "2d", "hotel_nights": 2},
    "lifecycle.voids": "5%",
    "lifecycle.never_captured": "2%",
    "issuer.hold_validity": "2d",
    "disputes": {"rate": "10%", "delay": "1d", "filing": "1d", "decision": "2d", "window": "3d"},
    "disputes.won_on_fraud": "50%",
    "fees.shifts.test": {"cards": "credit", "scale": "80%"},
}
# Every queue is now and then full, and two actors fail.
RUSH = {
    "start": "2026-06-01 12:00",
    "duration": "4min",
    "population": {"cardholders": 10, "merchants": 5, "issuers": 2},
    "traffic.payments_a_month": 1_000,
    "traffic.surges": [{"start": 0, "duration": "4min", "multiplier": 150}],
    "fraud": {"rate": 0, "model": "none"},
    "lifecycle": {"refunds": 0, "captured_late": 0, "never_captured": 0, "hotel_nights": 1},
    "disputes.rate": 0,
    **{actor: {"servers": 2, "queue": 2, "service": "600ms"} for actor in ACTORS},
    "pos": {"servers": 2, "queue": 2, "service": "600ms", "retries": 2, "timeout": "20s"},
    "gateway.failback": "30s",
    "background": [{"start": "10s", "duration": "2min", "rate": 0.5}],
    "incidents": [
        {"actor": "processor", "start": "20s", "duration": "1min", "down": True},
        {"actor": "issuer", "start": "100s", "duration": "2min", "slow": 30, "loss": "20%"},
    ],
}
DEFENDED = {
    "duration": "50h",
    "population": {"cardholders": 150, "merchants": 30, "issuers": 2},
    "traffic.payments_a_month": 100,
    "fraud": {"rate": "10%", "model": "naive-bayes", "challengers": []},
    "fraud.warm_up": "8d",
    "fraud.label_maturity": "2d",
    "lifecycle.refunds": 0,
    **{f"fraud.{name}.noticed_after": "3h" for name in ATTACKS},
    "disputes": {"rate": 0, "decision": "1d"},
}
SHOP = {
    "name": "Shop",
    "monthly_volume": "$200,000",
    "ticket": "$40",
    "remote_share": "80%",
    "subscriptions": "10%",
    "by_phone": "10%",
    "credit_share": "50%",
    "customers": 400,
    "fraud_pressure": 2,
    "risk_points": 20,
}
NAMED = {
    "duration": "36h",
    "population": {"cardholders": 100, "merchants": 0, "issuers": 2},
    "fraud": {"rate": "10%", "model": "none"},
    "lifecycle.refunds": 0,
    "disputes": {"rate": 0, "delay": "1d", "filing": "1d", "decision": "1d"},
    **{f"fraud.{name}.noticed_after": "3h" for name in ATTACKS},
    "merchants": [SHOP],
    "processors": [{"name": "Spare"}, {"name": "Main", "price": "0.2%"}],
    "gateway.prefer": "Main",
    "issuers": [{"name": "Bank", "share": "50%"}],
    "changes": [{"start": "20h", "set": {"issuer.service": "1s"}}],
}
WORLDS = {"market": MARKET, "rush": RUSH, "defended": DEFENDED, "named": NAMED}

# A number is halved and a switch is flipped, unless another value is named here.
OTHER_VALUES = {
    "name": "another",
    "seed": 2,
    "duration": "30h",
    "customers.takeover_passes_challenge": "100%",
    "start": "2026-06-02",
    "population.issuers": 3,
    "customers.attempts": 1,
    "traffic.surges.categories": ["fuel"],
    "traffic.group_deals.category": "charity",
    **{f"fraud.{name}.categories": ["fast-food"] for name in ATTACKS},
    "fraud.card_testing.tested_at": ["retail"],
    "fraud.skimming.planted_at": "supermarket",
    "fraud.waves.attack": "lost-or-stolen",
    "fraud.waves.tactics": {"amount": "$5"},
    "fraud.changes.tactics": {"difficulty": 0},
    "fraud.model": "rules",
    "fraud.challengers": ["rules"],
    "fraud.retrain_every": "1d",
    "fraud.threshold": "50%",
    "fraud.challenge_cost": "$20",
    "fees.regulation": "eu-caps",
    "fees.plan": "stripe",
    "fees.shifts": {"test": {"scale": "50%"}},
    **{f"{actor}.patience": "100ms" for actor in ACTORS},
    **{f"{actor}.distribution": "fixed" for actor in ACTORS},
    **{f"{actor}.stalls": "10%" for actor in ACTORS},
    "traffic.expired_card": "20%",
    "fraud.false_reports": "10%",
    "issuer.risk.daily_count": 3,
    "issuer.risk.daily_debit_limit": "$100",
    "issuer.risk.variety": "100%",
    "gateway.card_check": "luhn",
    "issuer.three_d_secure.challenge_above": "$20",
    "issuer.three_d_secure.challenge_beyond_km": 10,
    "network.stand_in.limit": "$20",
    "disputes.threshold": "90%",
    "disputes.threshold_count": 10**9,
    "settlement.cutoff": "18:00",
    "incidents.actor": "gateway",
    "incidents.down": True,
    "incidents.capacity": "50%",
    "background.end_rate": 2,
    "fraud.give_up": "100%",
    "gateway.prefer": "Spare",
    "traffic.scale": 2,
    "merchants.name": "Store",
    "merchants.category": "charity",
    "merchants.percentiles": {"0": "$1", "100": "$90"},
    "merchants.hours": [1] * 24,
    "merchants.weekdays": [1, 9, 1, 1, 1, 1, 1],
    "merchants.plan": "paypal",
    "issuers.name": "Union",
    "issuers.size": "small",
    "changes.set": {"issuer.service": "2s"},
}
LABELS = ("format_version", "name", "description")
RATE_FILES = ("fees.files", "fees.rates", "fees.shifts.")  # their keys are tested with the fees
# These have tests of their own, with the replays and the named parties.
OF_A_LOG = (
    r"traffic\.(file|digest|columns|answers|day_first|time_unit|encoding|category|label|train)"
)
INHERITED = r"processors\.(?!price)|issuers\.(?!name|share|size)"


def world_of(key):
    table, _, name = key.partition(".")
    if table in ("merchants", "processors", "issuers", "changes") or name in ("scale", "prefer"):
        return "named"
    if table == "fraud" and name in DefenceSettings.keys_by_name():
        return "defended"
    is_traffic = re.search("duplicates|card_check|hold_validity|three_d|risk", key)
    return "rush" if table in (*ACTORS, "incidents", "background") and not is_traffic else "market"


def other_value(value):
    if isinstance(value, bool):
        return not value
    if not isinstance(value, str):
        return type(value)(value / 2)
    if amount := re.fullmatch(r"(\$?)([\d.]+)(%?)", value.replace(",", "")):
        return f"{amount[1]}{float(amount[2]) / 2:g}{amount[3]}"
    return f"{parse_duration(value) / 2}s"


def change(scenario, key):
    """A key within a list of tables is changed in the last of them."""
    value, path = scenario_data(scenario), []
    for part in key.split("."):
        if isinstance(value, list):
            path.append(str(len(value)))
            value = value[-1]
        path.append(part)
        value = value.get(part)
    return {".".join(path): OTHER_VALUES[key] if key in OTHER_VALUES else other_value(value)}


def keys():
    every = [
        key for key in all_keys(Scenario) if key not in LABELS and not key.startswith(RATE_FILES)
    ]
    leaves = [key for key in every if not any(other.startswith(f"{key}.") for other in every)]
    return [key for key in leaves if not re.match(f"{OF_A_LOG}|{INHERITED}", key)]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    @cache
    def results(name, key=None):
        scenario = load_scenario(overrides=WORLDS[name])
        scenario = load_scenario(scenario, overrides=change(scenario, key) if key else {})
        world, folder = World(scenario), tmp_path_factory.mktemp("run")
        run = simulate(scenario, world, build_detector(scenario, world), folder)
        assert run.summary["audit"]["passed"]
        found = {
            path.stem: blake2b(path.read_bytes()).digest() for path in folder.glob("*.parquet")
        }
        return found, run

    return results


def findings(run):
    """Without the assumptions, which would differ merely by being repeated."""
    return repr(replace(economics(run), assumptions={}))


@pytest.mark.parametrize("key", keys())
def test_a_setting_moves_some_result(key, results):
    (before, run), (after, changed) = results(world_of(key)), results(world_of(key), key)
    assert before != after or findings(run) != findings(changed)


@pytest.mark.parametrize("world", WORLDS)
def test_nothing_moves_by_itself(world, results):
    (before, run), (after, again) = results(world), results(world, "name")
    assert before == after
    assert world != "market" or findings(run) == findings(again)
