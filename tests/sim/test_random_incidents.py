"""Random failures in small, eventful worlds. Whatever happens, the books must pass the audit.

FOURPARTY_SEEDS sets how many worlds are tried.
"""

import os
import random

import pytest

from fourparty.fraud.detector import Detector
from fourparty.sim import load_scenario
from fourparty.sim.simulation import simulate
from fourparty.sim.world import World

ROLES = ["pos", "gateway", "processor", "network", "issuer"]
TARGETS = [*ROLES, "backup-processor", "visa", "amex", "issuer-1"]


def eventful_settings(seed):
    choose = random.Random(seed).choice
    minutes = choose([10, 60, 240])
    settings = {
        "seed": seed,
        "start": f"2026-06-{choose([1, 5, 6])} {choose(['12:00', '21:55'])}",
        "duration": f"{minutes}min",
        "population": {"cardholders": choose([10, 40]), "merchants": choose([1, 20]), "issuers": 2},
        "traffic.payments_a_month": 100,
        "traffic.surges": [{"start": 0, "duration": "4h", "multiplier": 2400 // minutes}],
        "traffic.group_deals": [{"start": 0, "duration": "8min", "share": "30%"}],
        "fraud.rate": choose(["0%", "20%"]),
        "pos.timeout": choose(["1s", "8s", "30s"]),
        "pos.retries": choose([0, 1, 3]),
        "pos.duplicates": choose(["0%", "50%"]),
        "pos.repeat": choose(["10s", "5min"]),
        "gateway.card_check": choose(["luhn", "zero-amount"]),
        "gateway.failover_after": choose([1, 5]),
        "network.timeout": choose(["300ms", "5s", "60s"]),
        "network.stand_in.enabled": choose([True, False]),
        "issuer.hold_validity": choose(["1h", "7d"]),
        "lifecycle": {key: choose(["0%", "10%"]) for key in ("voids", "never_captured", "refunds")},
        "lifecycle.refund_delay": "1d",
        "disputes": {"rate": choose(["0%", "3%"]), "delay": "2d", "decision": "3d"},
        "settlement.payout_days": choose([1, 2]),
    }
    for role in ROLES:
        settings[f"{role}.servers"] = choose([1, 2, 50])
        settings[f"{role}.queue"] = choose([0, 3, 1000])
        settings[f"{role}.patience"] = choose(["2s", "1h"])
        settings[f"{role}.distribution"] = choose(["lognormal", "exponential", "fixed"])
    effects = [{"down": True}, {"slow": 30}, {"slow": 500}, {"capacity": "1%"}]
    effects += [{"loss": "20%"}, {"loss": "70%"}, {"loss": "40%", "slow": 50}]
    settings["incidents"] = [
        {
            "actor": choose(TARGETS),
            "start": f"{choose(range(minutes))}min",
            "duration": choose(["20s", "3min", "20min", "2h"]),
            **choose(effects),
        }
        for _ in range(choose(range(1, 7)))
    ]
    settings |= {f"{role}.stalls": choose(["0%", "5%"]) for role in ("gateway", "issuer")}
    changes = [{f"{role}.servers": n} for role in ROLES for n in (1, 30)]
    changes += [{"pos.timeout": "2s"}, {"pos.timeout": "50s"}, {"network.timeout": "100ms"}]
    changes += [{"network.stand_in.enabled": on} for on in (True, False)]
    changes += [{"gateway.prefer": "backup-processor"}, {"issuer.hold_validity": "2h"}]
    changes += [{"fees.plan": "stax"}, {"fees.plan": "square"}, {"fees.regulation": "eu-caps"}]
    settings["changes"] = [
        {"start": f"{choose(range(minutes))}min", "set": choose(changes)}
        for _ in range(choose(range(5)))
    ]
    return settings


@pytest.mark.parametrize("seed", range(int(os.environ.get("FOURPARTY_SEEDS", 100))))
def test_the_books_balance_through_random_incidents(seed, tmp_path):
    scenario = load_scenario(overrides=eventful_settings(seed))
    summary = simulate(scenario, World(scenario), Detector(), tmp_path).summary
    assert summary["payments"] > 0
    assert [check["problem"] for check in summary["audit"]["checks"] if check["problem"]] == []
