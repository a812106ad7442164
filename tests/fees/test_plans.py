"""Every built-in plan, with fees worked out from its price list."""

from decimal import Decimal

import numpy as np
import pytest

from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Card, Category
from fourparty.fees import FeeSettings, Plan, Sales, Tariff, quote
from fourparty.fees.rules import Event

ONLINE, KEYED = {"channel": "online"}, {"channel": "keyed"}

# $100 on Visa Signature costs the acquirer $1.9095 in a shop and $2.3095 remotely.
FEES_ON_100 = [
    ("square", {}, "2.75"),
    ("square", ONLINE, "3.60"),
    ("square", KEYED, "3.65"),
    ("square", {"foreign": True}, "4.25"),
    ("square-plus", {}, "2.65"),
    ("square-plus", ONLINE, "3.20"),
    ("square-premium", {}, "2.55"),
    ("square-original", {"card": "amex"}, "2.75"),
    ("paypal", {}, "2.38"),
    ("paypal", ONLINE, "3.48"),
    ("paypal", KEYED, "3.88"),
    ("paypal-checkout", ONLINE, "3.98"),
    ("paypal-checkout", {"foreign": True, **ONLINE}, "5.48"),
    ("paypal-micropayments", ONLINE, "5.08"),
    ("stripe", {}, "2.75"),
    ("stripe", ONLINE, "3.20"),
    ("stripe", KEYED, "3.70"),
    ("helcim", {}, "2.39"),
    ("helcim", ONLINE, "3.06"),
    ("helcim", {"channel": "recurring"}, "3.46"),
    ("helcim", {"volume": 80_000}, "2.33"),
    ("helcim", {"volume": 100_000}, "2.23"),
    ("helcim", {"volume": 500_000}, "2.17"),
    ("helcim", {"volume": 1_000_000}, "2.12"),
    ("helcim", {"volume": 80_000, **ONLINE}, "2.96"),
    ("helcim", {"volume": 100_000, **ONLINE}, "2.86"),
    ("helcim", {"volume": 500_000, **ONLINE}, "2.71"),
    ("helcim", {"volume": 1_000_000, **ONLINE}, "2.61"),
    ("helcim", {"card": "amex"}, "2.70"),  # 2.05 + 0.165 + 0.48
    ("helcim", {"card": "amex", "volume": 900_000}, "2.30"),  # too large for OptBlue
    ("adyen", {}, "2.64"),
    ("adyen", {"card": "amex"}, "3.53"),
    ("adyen", {"card": "discover-core"}, "4.08"),
    ("stax", {}, "1.99"),
    ("stax", ONLINE, "2.46"),
    ("tiered", {"card": "visa-traditional"}, "1.89"),
    ("tiered", {"card": "visa-debit-regulated"}, "1.89"),
    ("tiered", {"card": "visa-traditional", **KEYED}, "2.55"),
    ("tiered", {}, "2.55"),
    ("tiered", {"card": "visa-infinite"}, "3.45"),
    ("tiered", {"card": "visa-commercial"}, "3.45"),
    ("tiered", {"card": "visa-traditional", "address_checked": False, **ONLINE}, "3.45"),
    ("merchant-account", {}, "2.41"),
    ("merchant-account", {"card": "amex", "category": "restaurant"}, "3.50"),
    ("enterprise", {}, "1.96"),
    ("negotiated", {}, "2.05"),  # 0.07% and 2 cents more
]


@pytest.mark.parametrize(("plan", "facts", "expected"), FEES_ON_100)
def test_the_fee_on_a_hundred_dollars(plan, facts, expected):
    assert quote(100, plan, **facts).merchant_fee == Decimal(expected)


def test_every_plan_has_a_worked_case():
    assert {plan.name for plan in Tariff().plans} == {case[0] for case in FEES_ON_100}


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("stripe", "0.00"),
        ("square-original", "-2.75"),
        ("helcim", "0.02"),  # the network's fee on the refund; the interchange stays with Helcim
        ("merchant-account", "-1.64"),  # 0.10 gateway + 0.0195 network - 1.76 interchange
    ],
)
def test_what_a_refund_costs(plan, expected):
    assert quote(-100, plan).merchant_fee == Decimal(expected)


def test_a_fee_is_kept_on_a_full_refund():
    sale, refund = (quote(amount, "stripe", **ONLINE) for amount in (21, -21))
    assert sale.merchant_fee + refund.merchant_fee == Decimal("0.91")
    assert sale.net + refund.net == Decimal("-0.91")


def test_a_plan_can_return_only_its_percentage():
    plan = Plan.check({"name": "old", "price": "2.9% + $0.30", "on_refund": "return percentage"})
    assert quote(-100, plan).merchant_fee == Decimal("-2.90")


def test_each_sale_is_rounded_and_not_the_total():
    plan = Plan.check({"name": "mine", "price": "2.9% + $0.30"})
    assert Tariff().price_plan(plan, Sales.of([500] * 100)).merchant_fee_minor.sum() == 4500


def test_sales_take_names_but_not_fractions_of_a_cent():
    sales = Sales.of(
        [10_000] * 2, card=["Visa Signature", "visa-debit-regulated"], channel="online"
    )
    assert Tariff().costs(sales).interchange_micro.tolist() == [2_150_000, 270_000]
    for amount in (8.29, -100, float("nan")):
        with pytest.raises(InputError, match="whole minor units"):
            Sales.of([amount])


def test_a_plan_can_round_ties_to_even():
    plan = Plan.check({"name": "even", "price": "2.9% + $0.30", "rounding": "half-even"})
    # 0.445, 0.735 and 0.474
    assert Tariff().price_plan(plan, Sales.of([500, 1500, 600])).merchant_fee_minor.tolist() == [
        44,
        74,
        47,
    ]


def positions(*names):
    return np.array([list(Tariff().book.plans).index(name) for name in names])


def test_declines_cost_the_authorization_fee():
    fees = Tariff().price(
        Sales.of([900] * 3, plan=positions("square", "helcim", "merchant-account")), Event.DECLINE
    )
    assert fees.network_micro.tolist() == [19_500] * 3
    assert fees.interchange_micro.tolist() == [0] * 3
    assert fees.merchant_fee_minor.tolist() == [0, 2, 22]
    assert fees.gateway_minor.tolist() == [0, 0, 10]


def test_amex_keeps_the_whole_fee_when_dealt_with_directly():
    sales = Sales.of([10_000] * 2, card=Card.AMEX, plan=positions("merchant-account", "square"))
    fees = Tariff().price_sales(sales)
    assert fees.direct.tolist() == [True, False]
    assert fees.merchant_fee_minor.tolist() == [299, 275]
    assert fees.interchange_micro.tolist() == [0, 2_050_000]


@pytest.mark.parametrize(
    ("plan", "volume", "paid", "expected"),
    [
        ("square", 10_000, 280, 0),
        ("square-plus", 10_000, 280, 49),
        ("square-premium", 10_000, 280, 149),
        ("stax", 12_500, 280, 99),
        ("stax", 20_000, 280, 139),
        ("stax", 21_000, 280, 199),
        ("tiered", 10_000, 280, 20),
        ("tiered", 300, 9, 36),  # 16 short of the minimum
        ("merchant-account", 0, 0, 105),
    ],
)
def test_monthly_fees(plan, volume, paid, expected):
    facts = (np.array([fact]) for fact in (volume * 100, paid * 100, True))
    due = Tariff().monthly_fees(positions(plan), *facts)
    assert due.tolist() == [expected * 100]


def test_a_shop_that_is_only_online_rents_no_terminal():
    lines = Tariff().plan("merchant-account").monthly_lines(10**6, 10**4, in_person=False)
    assert (lines["Point-of-sale terminal"], lines["Gateway"]) == (0, 2500)


def test_dispute_fees():
    plans = positions("square", "stripe", "stripe", "helcim", "helcim", "paypal")
    won = np.array([False, True, False, True, False, False])
    assert Tariff().dispute_fees(plans, won).tolist() == [0, 1500, 1500, 0, 1500, 2000]


def test_merchants_take_plans_that_suit_their_size():
    tariff, luck = Tariff(), np.linspace(0, 1, 1000, endpoint=False)

    def chosen(volume, tariff=tariff):
        picks = tariff.choose_plans(
            np.full(1000, Category.RETAIL), np.full(1000, volume * 100), luck
        )
        return [tariff.plans[position].name for position in picks]

    assert set(chosen(10**9)) == {"enterprise"}
    # 40 of the weights 40 + 14 + 6 + 25 + 12 + 7 + 9 that are open to a small shop
    assert chosen(5_000).count("square") == pytest.approx(1000 * 40 / 113, abs=1)
    assert set(chosen(5_000, Tariff(FeeSettings.check({"plan": "Stax"})))) == {"stax"}


def test_a_typed_quote_in_yen_has_its_own_minimum():
    plan = Plan.check(
        {"name": "x", "currency": "jpy", "price": "3.6% + 40", "monthly_minimum": "¥3,000"}
    )
    assert quote(4800, plan).merchant_fee == 213
    assert sum(plan.monthly_lines(4800, 213).values()) == 2787


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({}, "no price covers every payment"),
        ({"remote_price": "3%"}, "no price covers a payment with channel chip"),
        ({"price": "-3%"}, "below zero"),
        ({"price": "3%", "kind": "tiered"}, "needs its mid-qualified"),
        (
            {"price": "0.3%", "kind": "interchange plus", "currency": "EUR"},
            "must be flat or tiered",
        ),
        ({"price": "3%", "monthly_fee": "€10"}, "not in USD"),
        ({"price": "3%", "monthly_fee": "1%"}, "not an amount of money"),
    ],
)
def test_an_unusable_plan_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        Plan.check({"name": "mine", **typed})


def test_a_gap_in_a_plan_is_named_in_its_own_currency():
    small = {"name": "Small sales", "price": "1%", "amount_up_to": "¥500"}
    with pytest.raises(InputError, match="no price covers a payment with amount over ¥500"):
        Plan.check({"name": "mine", "currency": "JPY", "rules": [small]})
