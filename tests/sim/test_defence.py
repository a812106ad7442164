import json
import os
import shutil
import subprocess
import sys
from math import isnan
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from fourparty.core.units import DAY
from fourparty.core.vocabulary import Category, Channel, Decision
from fourparty.fraud import model_detector
from fourparty.fraud.features.catalogue import POSITIONS
from fourparty.fraud.features.history import History
from fourparty.sim import defence
from fourparty.sim.defence import build_detector
from fourparty.sim.scenario.files import load_scenario
from fourparty.sim.store.run import Run
from fourparty.sim.world import World

SMALL = {
    "duration": "5d",
    "population.cardholders": 400,
    "population.merchants": 60,
    "fraud.rate": "3%",
    "fraud.warm_up": "20d",
    "fraud.label_maturity": "2d",
}


def prepare(estimator=None, **changes):
    overrides = SMALL | {f"fraud.{key}": value for key, value in changes.items()}
    scenario = load_scenario("baseline", overrides=overrides)
    world = World(scenario)
    return scenario, world, build_detector(scenario, world, estimator)


def play(scenario, world, detector, tamper=lambda day, purchases: None):
    """Each day's live scores, with that night's batch."""
    days, first = [], 0
    for day, batch in enumerate(world.purchases(scenario.start_time, scenario.end_time)):
        tamper(day, batch)
        names = "time card merchant amount_minor channel device distance_km"
        rows = zip(*(getattr(batch, name).tolist() for name in names.split()), strict=True)
        scores = [detector.score(first + row, *values) for row, values in enumerate(rows)]
        for row in np.flatnonzero(np.isfinite(batch.report_time)).tolist():
            detector.report(max(batch.report_time[row], batch.time[row]), [first + row])
        night = detector.close_day(scenario.start_time + (day + 1) * DAY)
        days.append({"live": np.array(scores), **night})
        first += len(batch)
    return days


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_scrambling_the_future_moves_no_earlier_score_even_with_retraining():
    def scramble(day, purchases):
        if day >= 2:
            purchases.amount_minor[:] = purchases.amount_minor[::-1]
            purchases.report_time[::3] = purchases.time[::3]

    settings = {"retrain_every": "1d", "challengers": ["rules"]}
    plain, scrambled = play(*prepare(**settings)), play(*prepare(**settings), scramble)
    assert [same(*pair) for pair in zip(plain, scrambled, strict=True)] == [1, 1, 0, 0, 0]


def test_a_challenger_scores_exactly_as_it_would_live():
    watching = play(*prepare(model="none", challengers=["decision-tree"]))
    deciding = play(*prepare(model="decision-tree", challengers=[]))
    assert np.isnan(watching[0]["live"]).all()
    assert watching[-1]["decision-tree"] == pytest.approx(deciding[-1]["live"], rel=1e-6)


def test_results_do_not_depend_on_the_batch_size(monkeypatch):
    settings = {"model": "decision-tree", "challengers": ["rules"], "retrain_every": "3d"}
    whole = play(*prepare(**settings))
    monkeypatch.setattr(model_detector, "BATCH_ROWS", 50)
    assert all(map(same, whole, play(*prepare(**settings))))


class Witness(BaseEstimator):
    """Notes the label that each marked amount had in the latest training."""

    labels = None

    def fit(self, features, labels):
        amounts = features[:, POSITIONS["amount"]]
        marked = amounts >= 70_000
        Witness.labels = dict(zip(amounts[marked].tolist(), labels[marked].tolist(), strict=True))
        return self

    def decision_function(self, features):
        return features[:, POSITIONS["amount"]]


def test_retraining_uses_only_labels_that_have_arrived_and_matured():
    scenario, _, detector = prepare(Witness(), retrain_every="1d", challengers=[])
    start = scenario.start_time
    for number in range(5):
        detector.score(number, start + 60 + number, number, 0, 7_000_000 + 100 * number, 0, -1, 1.0)
    assert detector.decide(0.99, 7_000_400, can_challenge=False) is Decision.DECLINE
    detector.note_decline(3)
    detector.note_decline(4)
    detector.report(start + 0.5 * DAY, [0])
    seen = []
    for day in range(1, 5):
        if day == 4:
            detector.report(start + 3.5 * DAY, [1])
        detector.close_day(start + day * DAY)
        seen.append({int(amount) - 70_000: label for amount, label in Witness.labels.items()})
    # The two declined attempts reach no statement, so they never get a label.
    assert seen == [{}, {}, {0: 1, 1: 0, 2: 0}, {0: 1, 1: 1, 2: 0}]
    assert len(detector.describe()["trainings"]) == 5


def test_an_own_estimator_decides_and_the_scenarios_model_challenges_it():
    scenario, world, detector = prepare(LogisticRegression(max_iter=5, tol=1e9), model="adaboost")
    assert detector.name == "own"
    assert "adaboost" in play(scenario, world, detector)[0]


def test_a_busy_world_learns_in_a_scale_model_of_itself(monkeypatch):
    monkeypatch.setattr(defence, "MOST_TRAINING_ATTEMPTS_A_DAY", 300)
    monkeypatch.setattr(defence, "SCALE_MODEL_ATTEMPTS_A_DAY", 250)
    monkeypatch.setattr(defence, "MOST_WARM_UP_ATTEMPTS", 1_500)
    scenario, world, detector = prepare(challengers=[], warm_up="60d")
    assert detector.describe()["trainings"][0]["others"] < 250 * 60
    scores = np.concatenate([day["live"] for day in play(scenario, world, detector)])
    assert 0.01 < scores.mean() < 0.09  # the rate is 3%


@pytest.mark.parametrize("changes", [{"rate": "0%"}, {"warm_up": 0}])
def test_with_nothing_to_learn_from_everything_is_approved(changes):
    scenario, world, detector = prepare(challengers="all", retrain_every="9d", **changes)
    assert (
        max(day["live"].max() for day in play(scenario, world, detector)) < detector.approve_below
    )


def test_a_warm_up_no_longer_than_the_maturity_still_trains_the_model():
    scenario, world, detector = prepare(warm_up="14d", label_maturity="14d", challengers=[])
    assert detector.summary()["untrained"] is None
    assert play(scenario, world, detector)[0]["live"].max() > detector.approve_below


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"warm_up": 0}, "Gradient boosting had nothing to learn from, so it gave every attempt"),
        (
            {"rate": "0%", "false_reports": 0},
            "Gradient boosting had no reported fraud to learn from",
        ),
        ({"warm_up": 0, "retrain_every": "4d"}, "until it was retrained on 2026-06-05 it gave"),
    ],
)
def test_a_model_that_learned_nothing_says_so(changes, words):
    scenario, world, detector = prepare(challengers=[], **changes)
    play(scenario, world, detector)
    assert words in detector.summary()["untrained"]


def test_a_run_of_format_1_says_that_its_model_learned_nothing(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "format-1" / "run", tmp_path / "run")
    assert Run(folder).summary["fraud"]["untrained"] is None
    models = json.loads((folder / "models.json").read_bytes())
    models["trainings"][0]["frauds"], models["models"][0]["importances"] = 0, {}
    (folder / "models.json").write_text(json.dumps(models), encoding="utf-8")
    assert "had no reported fraud to learn from" in Run(folder).summary["fraud"]["untrained"]


def test_rules_block_an_odd_purchase_with_no_history():
    scenario, world, detector = prepare(model="rules", warm_up=0)
    categories = world.population.merchants.category.tolist()
    noon, shop = scenario.start_time + DAY / 2, categories.index(Category.ELECTRONICS)
    usual = detector.score(0, noon, 0, shop, 10_000, int(Channel.CHIP), -1, 3.0)
    odd = detector.score(1, noon + 0.6 * DAY, 0, shop, 180_000, int(Channel.ONLINE), 99, 4_000.0)
    assert usual < detector.approve_below
    assert detector.decide(odd, 180_000, can_challenge=True) is Decision.DECLINE


def test_no_model_scores_nothing():
    detector = prepare(model="none")[2]
    assert isnan(detector.score(0, 0.0, 0, 0, 100, 0, -1, 0.0)) and detector.close_day(DAY) == {}


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done


def test_none_and_rules_import_only_what_they_need():
    code = """
import sys
from fourparty.sim.defence import World, build_detector
from fourparty.sim.scenario.files import load_scenario
for model in "none", "rules":
    scenario = load_scenario(overrides={"population.cardholders": 5, "fraud.model": model})
    build_detector(scenario, World(scenario))
    print("numba" in sys.modules, "sklearn" in sys.modules)
"""
    assert python(code).stdout.splitlines() == ["False False", "True False"]


def test_the_first_run_says_that_it_compiles_and_no_cache_is_no_obstacle(tmp_path):
    code = "from fourparty.fraud.features.profiles import _ratio; print(_ratio(3.0, 2.0))"
    first, second = (python(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert "Compiling" in first.stderr and second.stderr == ""
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert python(code, **nowhere).stdout.strip() == "1.5"


def test_a_report_counts_from_the_night_after_it_arrives_and_no_sooner():
    scenario = load_scenario(overrides={"population.cardholders": 50, "fraud.rate": 0})
    world, start = World(scenario), scenario.start_time
    (purchases,) = world.purchases(start, start + DAY)
    purchases.report_time[0] = start + 3.5 * DAY
    history = History(
        len(world.population.cards),
        world.population.merchants.category,
        maturity=14 * DAY,
        first_id=0,
    )
    history.replay(purchases)
    reported = [history.close_day(start + night * DAY).reported.tolist() for night in range(1, 6)]
    assert reported == [[], [], [], [0], []]
