from datetime import datetime

import numpy as np
import pytest

from fourparty.core.units import seconds_at
from fourparty.core.vocabulary import Card, Category
from fourparty.core.world import Cardholders, Cards, Population
from fourparty.fees import FeeSettings, Rewards, RewardsSettings
from fourparty.fees.programmes import Programme
from fourparty.fees.rewards import Earnings, Portfolio

MARCH, APRIL = seconds_at(datetime(2026, 3, 31)), seconds_at(datetime(2026, 4, 1))
NAMES = [programme.name for programme in Rewards().programmes]


def portfolio(*programmes, product=Card.VISA_SIGNATURE, **settings):
    """A card in each programme: a score of 700, a $10,000 limit and $20 of spending a day."""

    def all_are(value):
        return np.full(len(programmes), value)

    cards = Cards(
        cardholder=all_are(0),
        product=all_are(product),
        issuer=all_are(0),
        programme=np.array([NAMES.index(name) for name in programmes]),
        backup=all_are(-1),
        limit_minor=all_are(1_000_000),
        available_minor=all_are(1_000_000),
        monthly_spend_minor=all_are(60_000),
        top_up_minor=all_are(60_000),
        top_up_every_days=all_are(30),
        top_up_day=all_are(0),
    )
    holders = Cardholders(all_are(0), all_are(700))
    return Portfolio(Rewards(RewardsSettings.check(settings)), Population(holders, cards, None, []))


def earn(accounts, *rows):
    """Dollars of rewards and of partner's share for rows of card, category, dollars and time."""
    card, category, amount, time = map(np.array, zip(*rows, strict=True))
    return [(micro / 1e6).tolist() for micro in accounts.earn(card, category, amount * 100, time)]


@pytest.mark.parametrize(
    ("programme", "category", "rewards", "partner"),
    [
        ("none", Category.RETAIL, 0, 0),
        ("cash-1", Category.RETAIL, 1, 0),
        ("cash-2", Category.FUEL, 2, 0),
        ("cash-5", Category.RETAIL, 1, 0),
        ("cash-5", Category.SUPERMARKET, 5, 0),
        ("business-cash", Category.RETAIL, 1.5, 0),
        ("points", Category.RESTAURANT, 3, 0),
        ("airline-miles", Category.TRAVEL, 3, 0.2),  # 200 miles at 1.5 cents
        ("affinity", Category.RETAIL, 1, 0.4),
    ],
)
def test_what_a_hundred_dollars_earns_and_a_refund_claws_back(
    programme, category, rewards, partner
):
    earned = earn(portfolio(programme), (0, category, 100, MARCH), (0, category, -100, APRIL))
    assert earned == [[rewards, -rewards], [partner, -partner]]


def test_the_bonus_stops_at_each_cards_cap_and_returns_with_the_quarter():
    accounts, fuel = portfolio("cash-5", "cash-5"), Category.FUEL
    first = earn(accounts, (1, fuel, 1000, MARCH), (0, fuel, 1400, MARCH), (1, fuel, 1000, MARCH))
    assert first[0] == [50, 70, 25 + 5]
    later = earn(accounts, (0, fuel, 200, MARCH), (1, fuel, -600, MARCH), (0, fuel, 200, APRIL))
    assert later[0] == [5 + 1, -(5 + 5), 10]


def test_the_earn_scale_multiplies_every_rate():
    assert earn(portfolio("cash-2", earn_scale="150%"), (0, Category.RETAIL, 100, MARCH))[0] == [3]


def test_a_year_of_a_co_brand_card():
    yearly = portfolio("airline-miles").yearly
    # A prime cardholder borrows 30% of the limit, at 22%, and 4% of it is lost.
    # With $600 of purchases that is a balance of $3,600, funded at 4% and serviced at 2% + $110.
    assert [column.item() for column in vars(yearly).values()] == [
        *(360_000, 9_900, 66_000, 12_000, 4_000, 14_400, 18_200)
    ]


def test_a_debit_card_bears_no_interest():
    yearly = portfolio("none", product=Card.VISA_DEBIT_EXEMPT).yearly
    assert (yearly.interest_minor.item(), yearly.credit_loss_minor.item()) == (0, 0)


def test_the_opening_liability_is_at_steady_state():
    accounts, miles = portfolio("airline-miles"), NAMES.index("airline-miles")
    owed = accounts.opening_liability_micro[miles] / 1e6
    assert owed == 219  # 30 cents a day, held for 730 days
    assert owed * accounts.redeemed_ppm_a_day[miles] / 1e6 == pytest.approx(0.30 * 0.85, rel=0.01)
    assert owed * accounts.broken_ppm_a_day[miles] / 1e6 == pytest.approx(0.30 * 0.15, rel=0.01)


@pytest.mark.parametrize(
    ("product", "score", "limit", "expected"),
    [
        (Card.VISA_DEBIT_REGULATED, 800, 20_000, {"none"}),
        (Card.VISA_TRADITIONAL, 800, 20_000, {"none"}),
        (Card.VISA_REWARDS, 800, 300, {"none"}),
        (Card.VISA_REWARDS, 620, 20_000, {"cash-1"}),
        (Card.VISA_INFINITE, 800, 20_000, {"cash-2", "points", "airline-miles"}),
    ],
)
def test_score_and_limit_decide_what_is_offered(product, score, limit, expected):
    columns = (np.full(100, value) for value in (product, score, limit * 100))
    offered = Rewards().offer(*columns, np.linspace(0, 1, 100, endpoint=False))
    assert {NAMES[position] for position in offered} == expected


def test_a_bonus_with_no_categories_is_earned_everywhere():
    flat = {"name": "starter", "earn": "1%", "bonus_earn": "5%", "bonus_cap": "$100"}
    rewards = Rewards(fees=FeeSettings.check({"rates": [{"programmes": [flat]}]}))
    one = np.zeros(1, int)
    earnings = Earnings(rewards, one + len(rewards.programmes) - 1)
    earned_micro, _ = earnings.earn(one, one + Category.HOTEL, one + 300_00, one * 1.0)
    assert earned_micro.tolist() == [7_000_000]  # 5% of $100 and 1% of $200


def test_a_paid_partner_with_no_name_takes_the_programmes():
    assert Programme.check({"name": "club", "partner_share": "0.4%"}).payee == "club"
