"""A comparison or a sweep warns of what is true of its runs, and of nothing else."""

import pytest

from fourparty import sim
from fourparty.core.world import Purchases
from fourparty.sim.report.whatif import findings
from fourparty.sim.scenario.differences import flatten
from fourparty.sim.scenario.files import scenario_data
from fourparty.sim.whatif.comparisons import Side
from fourparty.sim.whatif.estimates import estimate_level
from fourparty.sim.whatif.measures import MEASURES
from fourparty.sim.world import World

CHANGES = {
    "start": "2026-06-02",
    "duration": "2d",
    "population.cardholders": 150,
    "population.merchants": 30,
    "population.issuers": 3,
    "population.credit_share": "100%",
    "population.regulated_debit": "0%",
    "population.stretched": "90%",
    "population.foreign_cards": "50%",
    "population.card_turnover": "100%",
    "population.uses_3ds": "100%",
    **{f"population.brands.{name}": 0 for name in ("visa", "mastercard", "discover", "amex")},
    **{
        f"population.credit_tiers.{name}": 0
        for name in ("basic", "rewards", "premium", "elite", "business")
    },
    "traffic.payments_a_month": 20,
    "traffic.remote_share": "50%",
    "traffic.mistyped_number": "30%",
    "traffic.unknown_number": "30%",
    "traffic.expired_card": "30%",
    "traffic.wrong_code": "30%",
    "traffic.surges": [{"start": "1d", "duration": "1d", "multiplier": 2}],
    "traffic.group_deals": [{"start": "1h", "duration": "1d"}],
    "fraud.rate": "20%",
    "rewards.earn_scale": "200%",
}
SHOP_CHANGES = {
    "traffic.scale": 2,
    "merchants[1].ticket": "$50",
    "merchants[1].monthly_volume": "$100,000",
    "merchants[1].plan": "helcim",
    "merchants[1].uses_3ds": True,
    "merchants[1].risk_points": 30,
}


def purchases(scenario):
    """Who sets out to buy what, where and when."""
    world = World(scenario)
    bought = Purchases.concat(list(world.purchases(scenario.start_time, scenario.end_time)))
    bought = bought.take(bought.fraud_type == 0)
    buyer = world.population.cards.cardholder[bought.card]
    return sorted(zip(bought.time, buyer, bought.merchant, bought.amount_minor, strict=True))


def test_every_setting_of_the_world_is_tried_below():
    keys = flatten(scenario_data(sim.load_scenario("tiny")))
    of_a_log = {"traffic.category", "traffic.label_delay", "traffic.training_share"}
    of_the_world = {key for key in keys if key.startswith(("population", "traffic"))} - of_a_log
    assert of_the_world <= CHANGES.keys() | SHOP_CHANGES.keys()


@pytest.mark.parametrize("key", CHANGES | SHOP_CHANGES)
def test_the_purchases_are_said_to_differ_only_where_they_do(key):
    shop = {"duration": "1d", "population.cardholders": 100}
    a = sim.load_scenario("tiny") if key in CHANGES else sim.load_scenario("my-shop", None, shop)
    b = sim.load_scenario(a, None, {key: (CHANGES | SHOP_CHANGES)[key]})
    sides = (Side("", scenario_data(s), "1", {}, [{"seed": 1, "audit_passed": 1}]) for s in (a, b))
    said = " ".join(findings.cautions(sim.Comparison(*sides, None)))
    assert ("the purchases are not the same" in said) == (purchases(a) != purchases(b))


def test_a_model_that_had_nothing_to_learn_from_is_pointed_out():
    untaught = ["fraud.rate=0%", "fraud.warm_up=2d", "fraud.challengers=[]"]
    options = {"overrides": untaught, "workers": 1}
    comparison = sim.compare("tiny", changes=["fraud.model=gradient-boosting"], **options)
    (caution,) = findings.cautions(comparison)
    assert caution.startswith("In B, the fraud model had too little to learn from in 1 of 1 run.")
    sweep = sim.sweep("tiny", ["fraud.model=none,gradient-boosting"], "out", **options)
    told = " ".join(findings.sweep_findings(sweep))
    assert "At fraud.model = gradient-boosting, the fraud model had too little" in told


def test_saved_runs_of_other_libraries_are_pointed_out():
    old, new = sim.run("tiny"), sim.run("tiny")
    old.summary["library_versions"]["scikit-learn"] = "0.1"
    (caution,) = findings.cautions(sim.compare(old, new))
    assert "scikit-learn 0.1, and B with" in caution


def test_rare_events_on_few_pairs_ask_for_more():
    def side(rate, losses):
        runs = [{"seed": seed, "fraud_losses": lost} for seed, lost in enumerate(losses)]
        return Side("side", {"fraud": {"rate": rate}}, "1", {}, runs)

    # Student's t alone would call this $100 higher, give or take $25.
    result = sim.Comparison(side("1%", [0, 40, 0]), side("2%", [90, 140, 110]), None)
    losses = result.changes["fraud_losses"].as_json()
    assert (losses["change"], losses["verdict"], losses["low"]) == (100, "cannot tell", None)
    assert (
        findings.comparison_findings(result)[0] == "More pairs are needed to judge: fraud losses."
    )
    assert "more pairs are needed" in findings.conclusion(result)


def test_two_pairs_settle_a_change_of_price_but_no_other():
    def verdict(table):
        def side(value, fees):
            runs = [{"seed": seed, "merchant_fees": paid} for seed, paid in enumerate(fees)]
            return Side("side", {table: {"key": value}}, "1", {}, runs)

        result = sim.Comparison(side("a", [5_000, 7_000]), side("b", [4_000, 5_990]), None)
        return result.changes["merchant_fees"].verdict

    assert (verdict("fees"), verdict("customers")) == ("lower", "cannot tell")


def test_a_percentile_that_could_leap_to_a_timeout_gets_no_verdict_on_few_runs():
    def runs(failure_rate):
        usual = {"failure_rate": failure_rate, "stand_ins": 0, "payments": 1_000}
        return [usual | {"latency_p99_ms": ms} for ms in (29_400, 29_500, 29_600)]

    measure = MEASURES["latency_p99_ms"]
    assert estimate_level(measure, runs(0.012)).low is None
    assert estimate_level(measure, runs(0.5)).low > 29_000
