"""The parts of the world that a payments expert would check first."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from fourparty.core.units import DAY, YEAR
from fourparty.core.vocabulary import Category, Channel
from fourparty.core.world import Purchases
from fourparty.fees.tariff import Tariff
from fourparty.sim import load_scenario, write_dataset
from fourparty.sim.world import World
from fourparty.sim.world.turnover import draw_turnover

START = load_scenario().start_time
RAW = [
    *("card_bin", "card_country", "ip_country", "address_check", "code_check"),
    *("email_domain", "email_age_days", "shipping"),
]


def world_with(**settings):
    return World(load_scenario(overrides=settings))


@pytest.fixture(scope="module")
def world():
    return world_with(**{"population.cardholders": 4_000})


@pytest.fixture(scope="module")
def genuine(world):
    rows = pd.DataFrame(vars(Purchases.concat([*world.purchases(START, START + 60 * DAY)])))
    category = np.array(Category.slugs())[world.population.merchants.category[rows.merchant]]
    holder = world.population.cards.cardholder[rows.card]
    return rows.assign(category=category, holder=holder).query("episode < 0")


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    path = tmp_path_factory.mktemp("realism") / "attempts.parquet"
    return pd.read_parquet(write_dataset("baseline", path, overrides={"duration": "60d"}).path)


@pytest.mark.parametrize(
    "population", [{"cardholders": 200}, {"cardholders": 60_000}, {"merchants": 150}]
)
def test_the_size_mix_is_the_markets_and_most_merchants_pay_a_flat_price(population):
    merchants = world_with(population=population).population.merchants
    sales = merchants.monthly_volume_minor * merchants.sampled_share
    size = np.digitize(merchants.monthly_volume_minor * 12 / 100, [1e6, 1e8])
    assert (np.bincount(size, sales) / sales.sum()).tolist() == pytest.approx(
        [0.16, 0.28, 0.56], abs=0.03
    )
    is_flat = np.array([plan.kind.slug == "flat" for plan in Tariff().plans])
    assert is_flat[merchants.plan].mean() > 0.5


def test_more_cardholders_change_no_merchant():
    few, many = (world_with(population={"cardholders": n, "merchants": 300}) for n in (50, 50_000))
    for name in ("name", "plan", "monthly_volume_minor"):
        assert (vars(few.population.merchants)[name] == vars(many.population.merchants)[name]).all()


def test_merchants_have_names_of_their_own_and_codes_of_their_trade():
    merchants = world_with(population={"cardholders": 10, "merchants": 5_000}).population.merchants
    assert len(set(merchants.name)) == 5_000
    assert set(merchants.mcc[merchants.category == Category.SUPERMARKET]) == {5411}
    assert set(merchants.mcc[merchants.category == Category.FUEL]) == {5541, 5542}


def test_hotels_and_flights_belong_to_trips(genuine):
    stays = genuine[(genuine.category == "hotel") & (genuine.channel <= Channel.SWIPE)]
    assert (stays.distance_km > 50).mean() > 0.95
    assert 300_00 < genuine.amount_minor[genuine.category == "travel"].median() < 600_00


def test_a_tank_lasts_some_days(genuine):
    gaps = genuine[genuine.category == "fuel"].groupby("holder").time.diff().dropna()
    assert (gaps < DAY).mean() < 0.05 and 4 * DAY < gaps.median() < 9 * DAY


def test_a_bus_line_has_few_fares_and_a_utility_bill_varies(genuine):
    assert (
        genuine[genuine.category == "transit"].groupby("merchant").amount_minor.nunique().max() < 9
    )
    bills = genuine[genuine.channel == Channel.RECURRING].groupby(["card", "merchant", "category"])
    varies = (bills.amount_minor.nunique() > 1)[bills.size() == 2].groupby("category").mean()
    assert varies["utility"] > 0.95 and varies["digital"] == varies["insurance"] == 0


@pytest.mark.parametrize("turnover", [0, 0.25, 1])
def test_cards_turn_over_at_the_rate_that_is_set(turnover):
    expires, changes = draw_turnover(1, 20_000, turnover, START, START + 2 * YEAR)
    assert (changes.time >= START).sum() / 20_000 / 2 == pytest.approx(turnover, abs=0.01)
    assert (changes.expires > changes.time).all() and (expires > START - YEAR).all()
    assert turnover == 0 or pd.to_datetime(changes.expires, unit="s").is_month_end.all()


def test_there_is_fraud_in_every_channel_and_some_labels_are_wrong(attempts):
    assert set(attempts.channel[attempts.is_fraud]) == set(Channel.slugs())
    assert attempts.label_time[~attempts.is_fraud].notna().mean() == pytest.approx(1e-4, rel=0.4)


@pytest.mark.parametrize("field", RAW)
def test_no_raw_field_gives_fraud_away(attempts, field):
    remote = attempts[~attempts.card_present]
    values = remote[field] // 7 if field == "email_age_days" else remote[field].astype(object)
    groups = remote.is_fraud.groupby(values.fillna(-1))
    assert groups.mean()[groups.size() >= 20].max() < 0.35
    assert average_precision_score(remote.is_fraud, groups.transform("mean")) < 0.12


def test_raw_fields_point_the_way_that_fraud_teams_know(attempts):
    online = attempts[attempts.channel == "online"]
    signs = [
        online.address_check == "fail",
        online.email_age_days < 30,
        online.shipping == "elsewhere",
        online.ip_country != online.card_country,
    ]
    assert all(online.is_fraud[sign].mean() > 1.5 * online.is_fraud[~sign].mean() for sign in signs)
    assert attempts[attempts.card_present][RAW[2:]].isna().all(axis=None)
    assert (attempts.groupby("card_bin")[["funding", "card_country"]].nunique() == 1).all(axis=None)
