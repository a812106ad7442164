"""Each attack leaves the signs that its page describes, and nothing else gives it away."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from fourparty.core.errors import InputError
from fourparty.core.units import DAY, HOUR
from fourparty.core.vocabulary import Category, Channel, FraudType
from fourparty.core.world import Purchases
from fourparty.fraud.attacks.fraudsters import Fraudsters
from fourparty.fraud.attacks.settings import AttackSettings
from fourparty.sim import Scenario, load_scenario
from fourparty.sim.world import World

START = load_scenario().start_time
ATTACKS = [kind for kind in FraudType.slugs() if kind not in ("none", "labelled")]


def traffic(days=28, cardholders=3_000, since=0, seed=1, **fraud):
    settings = {"population.cardholders": cardholders, "fraud": fraud}
    world = World(load_scenario(seed=seed, overrides=settings))
    batches = world.purchases(START + since * DAY, START + days * DAY)
    rows = pd.DataFrame(vars(Purchases.concat(list(batches))))
    return rows.assign(
        kind=np.array(FraudType.slugs())[rows.fraud_type],
        category=world.population.merchants.category[rows.merchant],
        day=(rows.time - START) / DAY,
        is_fraud=rows.episode >= 0,
    )


@pytest.fixture(scope="module")
def mixed():
    return traffic(rate="5%")


@pytest.fixture(scope="module")
def careless():
    return traffic(since=-21, rate="2%", difficulty="0%")


def of(rows, kind):
    return rows[(rows.kind == kind) & (rows.day >= 0)]


@pytest.mark.parametrize("rate", [0, 0.003, 0.02, 0.2])
def test_the_rate_is_honoured(rate):
    assert traffic(rate=f"{rate:.1%}").is_fraud.mean() == pytest.approx(rate, rel=0.15)


def test_the_mix_is_honoured(mixed):
    shares = mixed.kind[mixed.is_fraud].value_counts(normalize=True)
    weights = {attack.kind.slug: attack.weight / 100 for attack in AttackSettings().attacks}
    assert shares.to_dict() == pytest.approx(weights, abs=0.02)
    assert set(weights) == set(ATTACKS)


def test_a_fifth_of_fraud_is_two_dollars_or_less(mixed):
    assert (mixed.amount_minor[mixed.is_fraud] <= 200).mean() >= 0.2


def test_no_merchant_id_predicts_fraud():
    """A few chains take most payments, so one world's figure strays by about 0.04 either way."""
    worlds = (traffic(seed=seed, rate="5%") for seed in range(1, 13))
    areas = [roc_auc_score(rows.is_fraud, rows.merchant) for rows in worlds]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("name", ["purchase_id", "card", "device", "time"])
def test_no_id_or_order_predicts_fraud(mixed, name):
    rows = mixed[mixed[name] >= 0]
    assert roc_auc_score(rows.is_fraud, rows[name]) == pytest.approx(0.5, abs=0.06)


def test_blanks_follow_from_the_channel_alone(mixed):
    assert ((mixed.device < 0) == (mixed.channel != Channel.ONLINE)).all()
    assert (mixed.distance_km.isna() == (mixed.channel == Channel.RECURRING)).all()


def test_every_sign_is_more_often_genuine_than_fraud():
    rows = traffic(since=-28, cardholders=10_000)
    online = rows.channel == Channel.ONLINE
    signs = {
        "tiny and online": online & (rows.amount_minor <= 200),
        "large and online": online & (rows.amount_minor > 50_000),
        "at night": rows.time % DAY < 5 * HOUR,
        "far and online": online & (rows.distance_km > 500),
        "far and swiped": (rows.channel == Channel.SWIPE) & (rows.distance_km > 500),
        "a new device": online & ~rows.duplicated(["card", "device"]),
        "a shared device": online & (rows.groupby("device").card.transform("nunique") > 10),
        "the same address again": online & rows.duplicated(["card", "distance_km"]),
        "a spree": rows.groupby("card").time.diff(3) < HOUR,
        "a rush at one merchant": online & (rows.groupby("merchant").time.diff(5) < 120),
        "flawed details": rows.flaw > 0,
    }
    precision = {name: rows.is_fraud[sign & (rows.day > 0)].mean() for name, sign in signs.items()}
    assert all(0 < share < 0.5 for share in precision.values()), precision


def test_an_episode_is_one_card_and_ends_at_the_first_attempt_after_its_report(mixed):
    frauds = mixed[mixed.is_fraud]
    assert (frauds.groupby("episode")[["card", "kind", "report_time"]].nunique() == 1).all().all()
    assert (frauds.time > frauds.report_time).groupby(frauds.episode).sum().max() == 1
    assert 0.02 < np.isinf(frauds.report_delay).mean() < 0.3


def test_card_tests_come_in_bursts_and_a_third_of_live_cards_are_spent():
    rows = traffic(since=-7, rate="5%", difficulty="0%").query("kind == 'card-testing'")
    tests = rows.drop_duplicates("episode").query("0 <= day < 21")
    assert tests.amount_minor.max() <= 200
    assert tests.groupby("merchant").time.diff().median() < 15
    assert tests.groupby("device").size().median() == pytest.approx(15, abs=2)
    later = rows[rows.duplicated("episode")]
    spent = tests.episode.isin(later.episode)
    assert spent[tests.flaw == 0].mean() == pytest.approx(1 / 3, abs=0.06)
    assert not spent[tests.flaw > 0].any()
    assert np.isinf(tests.report_time[tests.flaw > 0]).all()


def test_skimmed_cards_really_were_used_at_a_pump(careless):
    copies = of(careless, "skimming")
    visits = careless[~careless.is_fraud].round({"time": 3}).set_index(["card", "time"])
    copied = (copies.time - copies.details_age).round(3)
    skimmed = visits.loc[list(zip(copies.card, copied, strict=True))]
    assert (skimmed.category == Category.FUEL).all() and (skimmed.channel <= Channel.SWIPE).all()
    assert skimmed.merchant.nunique() <= 15
    assert (copies.channel == Channel.SWIPE).all() and (copies.distance_km > 100).mean() > 0.7


def test_lost_cards_are_spent_fast_and_near_home(careless):
    rows = of(careless, "lost-or-stolen")
    assert (rows.channel <= Channel.SWIPE).all() and rows.distance_km.median() < 30
    assert rows.groupby("episode").time.diff().median() < HOUR / 2


@pytest.mark.parametrize("kind", ["stolen-details", "account-takeover"])
def test_careless_thieves_bring_their_own_devices(careless, kind):
    rows = of(careless, kind).query("device >= 0")
    assert not rows.device.isin(careless.device[~careless.is_fraud]).any()
    assert rows.amount_minor.median() > 10_000 and rows.distance_km.median() > 500


def test_first_party_fraud_comes_from_the_holders_own_device(careless):
    rows = of(careless, "first-party")
    assert rows.device.isin(careless.device[~careless.is_fraud]).mean() > 0.7
    assert np.isfinite(rows.report_time).all()


def test_at_full_difficulty_stolen_details_look_like_the_victims_own_purchases():
    rows = traffic(rate="5%", difficulty="100%").query("kind in ('none', 'stolen-details')")
    online = rows[rows.channel == Channel.ONLINE]
    for sign in (online.amount_minor, online.distance_km, online.category):
        assert roc_auc_score(online.is_fraud, sign) == pytest.approx(0.5, abs=0.06)


def test_a_wave_adds_its_own_rate_and_tactics_in_its_period():
    wave = {"attack": "lost-or-stolen", "start": "5d", "duration": "10d", "rate": "4%"}
    wave["tactics"] = {"categories": "fuel"}
    rows = traffic(rate="0%", difficulty="0%", waves=[wave])
    assert rows.is_fraud[rows.day.between(5, 15)].mean() == pytest.approx(0.04, rel=0.1)
    frauds = rows[rows.is_fraud]
    assert frauds.drop_duplicates("episode").day.between(5, 15).all()
    assert set(frauds.category) == {Category.FUEL}


def test_changes_apply_from_their_dates_and_build_on_each_other():
    changes = [
        {"start": "2026-06-21", "tactics": {"lost_or_stolen": {"amount": "$900"}}},
        {"start": "10d", "tactics": {"rate": "6%", "lost_or_stolen": {"weight": 10_000}}},
    ]
    rows = traffic(rate="1%", difficulty="0%", changes=changes)
    era = pd.cut(rows.day, [0, 10, 20, 28])
    assert rows.groupby(era).is_fraud.mean().tolist() == pytest.approx([0.01, 0.06, 0.06], rel=0.2)
    medians = of(rows, "lost-or-stolen").groupby(era).amount_minor.median()
    assert medians.tolist()[1:] == pytest.approx([7_500, 90_000], rel=0.15)


@pytest.mark.parametrize("name", ["card-testing-attack", "skimmer", "concept-drift"])
def test_waves_and_changes_survive_being_saved(name):
    scenario = load_scenario(name)
    assert Scenario.check(scenario.model_dump(mode="json", exclude_none=True)) == scenario


WAVE = {"attack": "skimming", "start": 0, "duration": "1d", "rate": "1%"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rate": "80%"}, "limit of 50%"),
        ({name: {"weight": 0} for name in ATTACKS}, "weight of 0"),
        ({"waves": [WAVE | {"attack": "none"}]}, "needs an attack"),
        ({"waves": [WAVE | {"tactics": {"amont": 1}}]}, r'waves\[1\].*Did you mean "amount"'),
        ({"changes": [{"start": 0, "tactics": {"skiming": {}}}]}, 'Did you mean "skimming"'),
        ({"skimming": {"amount": "$1,000,000"}}, r"limit of \$100,000"),
    ],
)
def test_bad_attack_settings_name_their_fix(settings, message):
    with pytest.raises(InputError, match=message):
        AttackSettings.check(settings)


def test_fraudsters_go_lower_after_a_decline_and_stop_on_a_blocked_card():
    fraudsters = Fraudsters(AttackSettings.check({"give_up": "0%"}), seed=1)
    asked = []
    for planned, approved, blocked in [
        (40_000, False, False),
        (50_000, True, False),
        (5_000, False, True),
        (5_000, False, False),
    ]:
        asked.append(fraudsters.amount(7, planned))
        fraudsters.learn(7, approved, blocked)
    assert asked == [40_000, 20_000, 5_000, 0]
    assert fraudsters.amount(8, 5_000) == 5_000


@pytest.mark.parametrize(("declined_minor", "giving_up"), [(100, 1), (40_000, 0.25)])
def test_a_declined_test_ends_an_episode_and_a_declined_purchase_may(declined_minor, giving_up):
    fraudsters = Fraudsters(AttackSettings(), seed=1)
    for episode in range(2_000):
        fraudsters.amount(episode, declined_minor)
        fraudsters.learn(episode, approved=False, card_blocked=False)
    gone = [fraudsters.amount(episode, 9_000) == 0 for episode in range(2_000)]
    assert np.mean(gone) == pytest.approx(giving_up, abs=0.03)
