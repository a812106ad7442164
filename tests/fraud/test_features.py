from math import exp

import numpy as np
import pytest

from fourparty.core.units import DAY, HOUR
from fourparty.core.vocabulary import Category, Channel
from fourparty.fraud.features.catalogue import ATTEMPT, FEATURES, NEVER, POSITIONS
from fourparty.fraud.features.profiles import Profiles

SATURDAY = 20_456 * DAY  # 3 January 2026


def attempts_of(*rows):
    attempts = np.zeros(len(rows), ATTEMPT)
    for attempt, row in zip(attempts, rows, strict=True):
        for name, value in {"device": -1, "amount": 10, **row}.items():
            attempt[name] = value + SATURDAY if name == "time" else value
    return attempts


def replay(attempts, delay=DAY):
    return Profiles(50, 20, 50).replay(attempts, attempts, attempts["time"] + delay)


def last_of(*rows):
    return dict(zip(POSITIONS, replay(attempts_of(*rows))[-1].tolist(), strict=True))


def random_attempts(seed, count=3_000):
    random = np.random.default_rng(seed)
    attempts = np.zeros(count, ATTEMPT)
    attempts["time"] = SATURDAY + np.sort(random.uniform(0, 20 * DAY, count))
    for name, kinds in ("card", 50), ("merchant", 20), ("channel", 6), ("category", 18):
        attempts[name] = random.integers(kinds, size=count)
    attempts["device"] = random.integers(-1, 30, count)
    attempts["amount"] = random.lognormal(2, 2, count) * (random.random(count) < 0.9)
    attempts["distance_km"] = np.where(random.random(count) < 0.1, np.nan, random.random(count))
    attempts["is_reported"] = random.random(count) < 0.1
    return attempts


def test_a_first_attempt_has_only_itself():
    row = last_of({"time": 14.5 * HOUR, "amount": 25, "channel": Channel.ONLINE})
    assert (row["amount"], row["hour"], row["weekend"]) == (25, 14.5, 1)
    assert (row["channel_online"], row["channel_chip"], row["category_retail"]) == (1, 0, 1)
    assert (row["card_attempts_day"], row["card_amount_ratio"]) == (0, 1)
    assert (row["card_since_attempt"], row["card_new_merchant"]) == (NEVER, 1)


def test_counts_and_spending_fade():
    row = last_of({"time": 0, "amount": 30}, {"time": HOUR, "amount": 50}, {"time": 2 * HOUR})
    assert row["card_attempts_hour"] == pytest.approx(exp(-2) + exp(-1))
    assert row["card_spend_day"] == pytest.approx(30 * exp(-2 / 24) + 50 * exp(-1 / 24))
    assert (row["card_since_attempt"], row["card_new_merchant"]) == (HOUR, 0)
    assert row["merchant_amount_ratio"] == pytest.approx(10 / 30)


def test_habits_are_shares_of_earlier_attempts():
    fuel, retail = ({"time": 0, "category": kind} for kind in (Category.FUEL, Category.RETAIL))
    assert last_of(fuel, retail, retail, retail, fuel)["card_category_share"] == pytest.approx(0.25)


def test_a_thief_does_not_set_what_is_usual():
    trusted = [{"time": 0, "amount": 20}] * 9
    row = last_of(*trusted, {"time": 1, "amount": 350, "is_reported": True}, {"time": 5 * DAY})
    mean_of_all = (9 * 20 + 350 + 10) / 11
    assert row["card_usual_amount"] == pytest.approx((9 * 20 + mean_of_all) / 10)


def test_one_device_on_many_cards():
    row = last_of(*({"time": 0, "card": card, "device": 2**61} for card in (0, 1, 2, 2, 3)))
    assert (row["device_cards"], row["device_cards_day"], row["card_new_device"]) == (3, 3, 1)


def test_a_merchants_run_of_frauds_counts_only_labels_that_have_arrived():
    frauds = [{"time": hour * HOUR, "card": hour, "is_reported": True} for hour in (1, 2, 3)]
    assert last_of(*frauds, {"time": DAY})["merchant_fraud_run"] == 0
    assert last_of(*frauds, {"time": DAY + 2.5 * HOUR})["merchant_fraud_run"] == 2
    assert last_of(*frauds, {"time": 4 * HOUR}, {"time": 2 * DAY})["merchant_fraud_run"] == 0


def test_no_feature_is_missing_or_negative():
    features = replay(random_attempts(1))
    assert np.isfinite(features).all() and (features >= 0).all()
    assert (features.std(axis=0) > 0).all(), "a feature is named but never computed"


@pytest.mark.parametrize("seed", range(3))
def test_scrambling_the_future_moves_no_earlier_feature(seed):
    attempts, scrambled = random_attempts(seed), random_attempts(seed + 100)
    scrambled["time"] = attempts["time"]
    scrambled[:2_000] = attempts[:2_000]
    not_yet_known = attempts["time"] + DAY > attempts["time"][1_999]
    scrambled["is_reported"] ^= not_yet_known
    before, after = replay(attempts), replay(scrambled)
    assert np.array_equal(before[:2_000], after[:2_000])
    assert not np.array_equal(before[2_000:], after[2_000:])


def test_live_scoring_sees_exactly_what_a_replay_sees():
    attempts = random_attempts(2)
    log, live = np.zeros_like(attempts), np.zeros((len(attempts), len(FEATURES)), np.float32)
    observe = Profiles(50, 20, 50).observer(log, live)
    fields = "payment_id time card merchant amount channel category device distance_km"
    for row, attempt in enumerate(attempts[fields.split()].tolist()):
        observe(row, *attempt)
    replayed = Profiles(50, 20, 50).replay(attempts, attempts[:0], np.zeros(0))
    assert np.array_equal(live, replayed)
