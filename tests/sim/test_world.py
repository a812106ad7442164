"""The generator against the published figures that it is calibrated to."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fourparty.core.errors import InputError
from fourparty.core.units import DAY, HOUR
from fourparty.core.vocabulary import FUNDING_OF, BadDetails, Card, Category, Channel, Funding
from fourparty.core.world import Purchases
from fourparty.sim import load_scenario, run
from fourparty.sim.world import World
from fourparty.sim.world.weighted import WeightedDraws

START = load_scenario().start_time

# The Diary of Consumer Payment Choice, October 2019: percent of card payments, and median dollars.
DIARY = {
    ("supermarket",): (22.2, 29),
    ("retail", "electronics"): (20.1, 30),
    ("fast-food",): (15.4, 9),
    ("fuel",): (12.3, 27),
    ("restaurant",): (8.2, 32),
    ("telecom", "digital"): (4.1, 50),
    ("entertainment",): (3.3, 29),
    ("other", "charity"): (2.9, 46),
    ("services", "travel"): (3.9, 31),
    ("medical",): (2.2, 50),
    ("insurance",): (2.1, 120),
    ("utility",): (1.7, 94),
    ("transit",): (1.2, 6),
    ("hotel",): (0.4, 151),
}
DIARY_HOURS = {
    True: "0.5 0.4 0.3 0.4 0.4 1.0 1.6 2.8 3.8 3.5 5.8 8.4 10.1 8.1 7.9 7.4 8.6 8.8 7.6 5.8 3.0 1.6"
    " 0.9 1.4",
    False: "0.7 0.2 0.5 0.6 0.6 0.7 3.2 2.9 7.8 7.6 7.8 5.0 6.9 5.4 6.5 7.2 6.7 7.8 4.8 4.0 4.7 4.1"
    " 2.4 1.7",
}
DIARY_WEEKDAYS = [0.99, 0.95, 0.91, 1.01, 1.09, 1.17, 0.88]


def world_with(seed=1, **tables):
    return World(load_scenario("baseline", seed, tables))


def purchases(world, days=30, start=START):
    rows = pd.DataFrame(vars(Purchases.concat(list(world.purchases(start, start + days * DAY)))))
    category = np.array(Category.slugs())[world.population.merchants.category]
    return rows.assign(category=category[rows.merchant], present=rows.channel <= Channel.SWIPE)


def genuine_of(world, days=30):
    return purchases(world, days).query("episode < 0").reset_index(drop=True)


@pytest.fixture(scope="module")
def world():
    return world_with()


@pytest.fixture(scope="module")
def genuine(world):
    return genuine_of(world)


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    """The baseline's genuine attempts, as the actors answer them."""
    folder = tmp_path_factory.mktemp("calibration") / "run"
    return run("baseline", folder, overrides={"fraud.model": "none"}).payments.query("not is_fraud")


def test_baseline_volume_tickets_and_remote_share(attempts):
    assert 26 <= len(attempts) / 10_000 <= 36
    assert 2_400 <= attempts.amount_minor.median() <= 3_600
    assert 5_000 <= attempts.amount_minor.mean() <= 8_000
    assert 0.20 <= 1 - attempts.card_present.mean() <= 0.36


def test_baseline_approval_rates(attempts):
    approved = attempts.groupby("card_present").approved.mean()
    assert 0.95 <= approved[True] <= 0.99
    assert 0.85 <= approved[False] <= 0.94


def test_baseline_card_mix(attempts):
    assert (attempts.funding == "credit").mean() == pytest.approx(0.54, abs=0.02)
    debit = attempts[attempts.funding == "debit"]
    regulated = debit.cleared_minor[debit.card.str.endswith("regulated")].sum()
    assert regulated / debit.cleared_minor.sum() == pytest.approx(0.65, abs=0.03)


def test_sales_clear_for_about_what_was_authorized_and_restaurants_add_tips(attempts):
    sales = attempts[attempts.cleared_minor > 0]
    tipped_later = (sales.category == "restaurant") & (sales.channel != "contactless")
    sums = sales.groupby(tipped_later)[["cleared_minor", "amount_minor"]].sum()
    assert (sums.cleared_minor / sums.amount_minor).tolist() == pytest.approx([1, 1.18], abs=0.02)


def test_funds_start_at_their_steady_state(tmp_path):
    settings = {"duration": "360d", "population.cardholders": 400, "fraud.model": "none"}
    payments = run("baseline", tmp_path / "run", overrides=settings).payments
    quarter = (payments.time - payments.time[0]).dt.days // 90
    short = (payments.response_code == "51").groupby(quarter).mean()
    assert short.tolist() == pytest.approx([short.mean()] * 4, rel=0.25)


@pytest.mark.parametrize("names", DIARY, ids="+".join)
def test_category_share_follows_the_diary(genuine, names):
    share = 100 * genuine.category.isin(names).mean()
    assert share == pytest.approx(DIARY[names][0], rel=0.08, abs=0.1)


@pytest.mark.parametrize("names", list(DIARY)[:5], ids="+".join)
def test_median_ticket_is_the_diarys_raised_by_27_percent(genuine, names):
    median = genuine.amount_minor[genuine.category.isin(names)].median() / 100
    assert median == pytest.approx(1.27 * DIARY[names][1], rel=0.2)


def test_amount_percentiles_follow_the_diary(genuine):
    dollars = genuine.amount_minor.quantile([0.1, 0.25, 0.5, 0.75, 0.9, 0.99]) / 100
    assert dollars.tolist() == pytest.approx(
        1.27 * np.array([5.27, 11, 26, 52, 116, 488]), rel=0.15
    )


@pytest.mark.parametrize("present", [True, False])
def test_hours_follow_the_diary(genuine, present):
    rows = genuine[(genuine.present == present) & (genuine.channel != Channel.RECURRING)]
    percent = 100 * np.bincount((rows.time % DAY // HOUR).astype(int)) / len(rows)
    assert percent == pytest.approx(np.array(DIARY_HOURS[present].split(), float), abs=0.6)


def test_weekdays_follow_the_diary(genuine):
    days = pd.to_datetime(genuine.time, unit="s").dt.normalize().value_counts()
    index = days.groupby(days.index.day_of_week).mean()
    assert (index / index.mean()).tolist() == pytest.approx(DIARY_WEEKDAYS, abs=0.03)


def test_the_mix_stays_level_for_a_year(world):
    first, last = (
        purchases(world, 30, START + days * DAY).category.value_counts(normalize=True)
        for days in (0, 336)
    )
    assert (first - last).abs().max() < 0.005


def test_people_have_favourites_subscriptions_and_trips(world):
    rows = genuine_of(world, 60)
    rows["holder"] = world.population.cards.cardholder[rows.card]
    in_person = rows[rows.present]
    assert in_person.duplicated(["holder", "merchant"]).mean() > 0.5
    assert 0.02 < (in_person.distance_km > 100).mean() < 0.1
    bills = rows[rows.channel == Channel.RECURRING].groupby(["card", "merchant"])
    assert (bills.size() % 2 == 0).all()  # each is charged in both months


def test_the_score_sets_the_limit_and_the_tier(world):
    cards, holders = world.population.cards, world.population.cardholders
    credit = pd.DataFrame(vars(cards)).assign(score=holders.credit_score[cards.cardholder])
    credit = credit[FUNDING_OF[cards.product] == Funding.CREDIT]
    limits = credit.groupby(pd.cut(credit.score, [0, 580, 670, 740, 850])).limit_minor.median()
    assert limits.is_monotonic_increasing
    tiers = [Card.VISA_TRADITIONAL, Card.VISA_REWARDS, Card.VISA_SIGNATURE, Card.VISA_INFINITE]
    assert credit.groupby("product").score.median()[tiers].is_monotonic_increasing


def test_an_issuer_is_either_regulated_or_exempt_and_a_backup_is_ones_own(world):
    cards = world.population.cards
    regulated, exempt = (
        set(cards.issuer[(cards.product == product) & (cards.country == 0)])
        for product in (Card.VISA_DEBIT_REGULATED, Card.MASTERCARD_DEBIT_EXEMPT)
    )
    assert (regulated, exempt) == ({0, 1, 2, 3}, {4, 5, 6, 7})
    assert {world.population.issuers[i] for i in cards.issuer[cards.product == Card.AMEX]} == {
        "amex"
    }
    has = np.flatnonzero(cards.backup >= 0)
    assert (cards.cardholder[cards.backup[has]] == cards.cardholder[has]).all()
    assert (cards.backup[has] != has).all()


@pytest.mark.parametrize("cardholders", [100, 50_000])
def test_merchants_span_corner_shops_to_chains_whatever_the_sample(cardholders):
    merchants = world_with(population={"cardholders": cardholders}).population.merchants
    small, large = np.percentile(merchants.monthly_volume_minor / 100, [10, 99])
    assert small < 10_000 and large > 10_000_000
    assert (merchants.sampled_share > 0).all() and (merchants.sampled_share <= 1).all()


def test_expected_spending_is_what_gets_spent(world, genuine):
    merchants, cards = world.population.merchants, world.population.cards
    by_merchant = merchants.monthly_volume_minor * merchants.sampled_share
    spent = np.bincount(genuine.merchant, genuine.amount_minor, len(merchants))
    assert [by_merchant.sum(), cards.monthly_spend_minor.sum()] == pytest.approx(
        [spent.sum()] * 2, rel=0.05
    )
    assert np.corrcoef(by_merchant, spent)[0, 1] > 0.95


SMALL = {"cardholders": 500, "merchants": 250}


def test_a_day_is_the_same_whatever_period_asks_for_it():
    tables = {"population": SMALL, "fraud": {"rate": "5%"}}
    whole = purchases(world_with(**tables), 20)
    start = START + 15.25 * DAY
    part = purchases(world_with(**tables), 1.5, start)
    expected = whole[whole.time.between(start, start + 1.5 * DAY)].reset_index(drop=True)
    pd.testing.assert_frame_equal(part, expected)
    assert whole.time.is_monotonic_increasing and whole.purchase_id.is_unique


@pytest.mark.parametrize(
    "change",
    [
        {"fees": {"regulation": "eu-caps", "plan": "square"}},
        {"rewards": {"earn_scale": "50%"}},
        {"fraud": {"rate": "5%", "difficulty": "90%"}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_what_if_leaves_purchases_and_funds_alone(change):
    before, after = world_with(population=SMALL), world_with(population=SMALL, **change)
    pd.testing.assert_frame_equal(genuine_of(before, 5), genuine_of(after, 5))
    for name in ("limit_minor", "available_minor", "top_up_minor"):
        assert (vars(before.population.cards)[name] == vars(after.population.cards)[name]).all()


def test_another_process_draws_the_same_world():
    code = (
        "from fourparty.sim import load_scenario; from fourparty.sim.world import World;"
        f"day = next(World(load_scenario()).purchases({START}, {START + DAY}));"
        "print(day.purchase_id.sum(), day.amount_minor.sum(), day.device.sum())"
    )
    day = next(world_with().purchases(START, START + DAY))
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert printed.split() == [
        str(c.sum()) for c in (day.purchase_id, day.amount_minor, day.device)
    ]


def test_a_surge_multiplies_its_categories_in_its_period_only(world):
    surge = {"start": "1d 10h", "duration": "4h", "multiplier": 5, "categories": "retail, fuel"}
    usual, surged = genuine_of(world, 3), genuine_of(world_with(traffic={"surges": [surge]}), 3)
    extra = surged[~surged.purchase_id.isin(usual.purchase_id)]
    assert len(surged) - len(extra) == len(usual)
    assert set(extra.category) == {"retail", "fuel"}
    period = START + 34 * HOUR, START + 38 * HOUR
    assert extra.time.between(*period).all()
    base = usual.time.between(*period) & usual.category.isin(["retail", "fuel"])
    assert len(extra) / base.sum() == pytest.approx(4, rel=0.15)


def test_a_group_deal_signs_up_its_share_and_charges_all_at_the_close():
    deal = {"start": "12h", "duration": "2d", "share": "30%", "price": "$25", "category": "travel"}
    world = world_with(traffic={"group_deals": [deal]})
    rows = purchases(world, 4).query("charge_delay > 0")
    assert len(rows) == pytest.approx(3_000, rel=0.05)
    assert len(set(world.population.cards.cardholder[rows.card])) == len(rows)
    assert (rows.time + rows.charge_delay - START).to_numpy() == pytest.approx(2.5 * DAY)
    assert len(rows.drop_duplicates(["merchant", "amount_minor", "channel"])) == 1
    assert rows.iloc[0][["category", "amount_minor"]].tolist() == ["travel", 2_500]
    assert (rows.flaw != BadDetails.NONE).mean() == pytest.approx(0.045, abs=0.012)


@pytest.mark.parametrize("share", [0, 0.1, 0.8, 1])
def test_credit_and_remote_shares_are_honoured(share):
    percent = f"{share:.0%}"
    world = world_with(population={"credit_share": percent}, traffic={"remote_share": percent})
    rows = genuine_of(world, 7)
    on_credit = FUNDING_OF[world.population.cards.product[rows.card]] == Funding.CREDIT
    assert [on_credit.mean(), 1 - rows.present.mean()] == pytest.approx([share] * 2, abs=0.02)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_tiny_and_odd_worlds_hold_together(seed):
    pick = np.random.default_rng(seed).choice
    world = world_with(
        seed,
        population={"cardholders": pick([1, 2, 30]), "merchants": pick([1, 3, 230]), "issuers": 2},
        traffic={"payments_a_month": pick([0.01, 30, 900]), "remote_share": pick(["0", "100%"])},
        fraud={"rate": pick(["0%", "20%", "50%"]), "difficulty": pick(["0%", "100%"])},
    )
    days = pick([5 / 1_440, 3])
    rows, cards = purchases(world, days), world.population.cards
    assert rows.time.between(START, START + days * DAY, "left").all()
    assert rows.card.between(0, len(cards) - 1).all() and (rows.amount_minor > 0).all()
    assert (rows.details_age >= 0).all()
    assert ((rows.device >= 0) == (rows.channel == Channel.ONLINE)).all()
    assert ((cards.available_minor >= 0) & (cards.available_minor <= cards.limit_minor)).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"population.cardholders": 10**9}, "limit of 2,000,000"),
        ({"population.merchants": 0}, "population.merchants"),
        (
            {"population.brands": dict.fromkeys(["visa", "mastercard", "discover", "amex"], 0)},
            "is 0",
        ),
        ({"traffic.wrong_code": "99%"}, "over 100%"),
        ({"traffic.surges": [{"start": 0, "duration": "1d", "multiplier": 900}]}, "in a day"),
        ({"population.cardholders": "2m", "fraud.rate": "50%"}, "in a week"),
    ],
)
def test_impossible_worlds_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        load_scenario(overrides=settings)


def test_a_lottery_keeps_to_its_groups_and_weights():
    lottery = WeightedDraws(np.array([1.0, 0, 3, 0, 0]), np.array([0, 0, 0, 1, 1]))
    luck = np.array([0, 0.24, 0.26, 0.999999999999])
    assert lottery.pick(luck, 0).tolist() == [0, 0, 2, 2]
    assert lottery.pick(luck, 1).tolist() == [3, 3, 3, 4]
