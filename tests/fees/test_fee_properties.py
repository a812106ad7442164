"""The column-wise engine against a plain calculation, one sale and one Decimal at a time."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from fourparty.core.vocabulary import Card, Category, Channel
from fourparty.fees import Sales, Tariff, quote
from fourparty.fees.groups import members
from fourparty.fees.rules import Event


def random_sales(seed, size, plans):
    luck = np.random.default_rng(seed)
    edges = luck.choice([1, 500, 501, 1500, 1501, 6000, 9999, 10_000, 100_000, 10**11], size)
    return Sales.of(
        np.where(luck.random(size) < 0.3, edges, luck.lognormal(8, 1.5, size).astype(int) + 1),
        card=luck.integers(len(Card), size=size, dtype=np.int8),
        category=luck.integers(len(Category), size=size, dtype=np.int8),
        channel=luck.integers(len(Channel), size=size, dtype=np.int8),
        days_to_clear=luck.choice([0, 1, 1, 1, 1, 2, 3, 4], size),
        address_checked=luck.random(size) < 0.8,
        foreign=luck.random(size) < 0.1,
        monthly_volume_minor=(10 ** luck.uniform(5, 12, size)).astype(np.int64),
        plan=luck.integers(plans, size=size, dtype=np.int8),
    )


def dollars(micro):
    return Decimal(int(micro)) / 10**6


def covers(rule, sale):
    def within(value_minor, over, up_to):
        value = Decimal(value_minor) / 100
        return (not over or value > dollars(over.fixed_micro)) and (
            not up_to or value <= dollars(up_to.fixed_micro)
        )

    return (
        "sale" in rule.on
        and sale["card"] in members(Card, rule.cards)
        and sale["category"] in members(Category, rule.categories)
        and sale["channel"] in members(Channel, rule.channels)
        and within(sale["amount_minor"], rule.amount_over, rule.amount_up_to)
        and within(
            sale["monthly_volume_minor"], rule.monthly_volume_over, rule.monthly_volume_up_to
        )
        and (rule.days_to_clear_over is None or sale["days_to_clear"] > rule.days_to_clear_over)
        and rule.address_checked in (None, sale["address_checked"])
        and rule.foreign in (None, sale["foreign"])
    )


def cost(price, sale):
    fee = Decimal(sale["amount_minor"]) / 100 * price.rate_ppm / 10**6 + dollars(price.fixed_micro)
    if price.minimum_micro is not None:
        fee = max(fee, dollars(price.minimum_micro))
    return fee if price.cap_micro is None else min(fee, dollars(price.cap_micro))


def total(entries, sale):
    winners = {entry.rule.fee: entry for entry in reversed(entries) if covers(entry.rule, sale)}
    return sum((cost(entry.rule.price, sale) for entry in winners.values()), Decimal(0))


def plain_fees(tariff, sale):
    plan, book = tariff.plans[sale["plan"]], tariff.book
    interchange, network = total(book.interchange, sale), total(book.network_fees, sale)
    for change in (c for c in tariff.regulation.changes if covers(c, sale)):
        interchange = cost(change.price, sale) if change.price else interchange
        interchange += cost(change.add, sale) if change.add else 0
        interchange = max(
            0, min(interchange, cost(change.cap, sale)) if change.cap else interchange
        )
    interchange, network = (
        Decimal(fee).quantize(Decimal("0.000001"), ROUND_HALF_UP) for fee in (interchange, network)
    )
    fee = total(plan.entries, sale)
    if plan.passes_costs and Card(sale["card"]).brand.slug not in plan.all_in_cards:
        fee += interchange + network
    over = plan.amex_direct_over
    if sale["card"] == Card.AMEX and over and sale["monthly_volume_minor"] > plan.minor(over):
        interchange, network, fee = 0, 0, total(book.amex_direct, sale)
    return interchange, network, fee.quantize(Decimal("0.01"), ROUND_HALF_UP)


@pytest.mark.parametrize(("seed", "regulation"), list(enumerate(Tariff().book.regulations)))
def test_columns_equal_plain_decimals(seed, regulation):
    tariff = Tariff.of(regulation)
    sales = random_sales(seed, 600, len(tariff.plans))
    fees = tariff.price_sales(sales)
    for row in range(len(sales)):
        sale = {name: column[row].item() for name, column in vars(sales).items()}
        assert plain_fees(tariff, sale) == (
            dollars(fees.interchange_micro[row]),
            dollars(fees.network_micro[row]),
            Decimal(int(fees.merchant_fee_minor[row])) / 100,
        ), sale


@pytest.mark.parametrize("event", Event)
def test_one_plan_at_a_time_equals_all_plans_at_once(event):
    tariff = Tariff()
    sales = random_sales(7, 40_000, len(tariff.plans))
    together, costs = tariff.price(sales, event), tariff.costs(sales, event)
    for position, plan in enumerate(tariff.plans):
        rows = sales.plan == position
        alone = tariff.price_plan(plan, sales, costs, event)
        for name, column in vars(alone).items():
            assert (column[rows] == getattr(together, name)[rows]).all(), (plan.name, name)


def test_shares_and_working_add_up_to_the_fee():
    tariff = Tariff.of("us-settlement")
    sales = random_sales(11, 250, len(tariff.plans))
    for row in range(len(sales)):
        result = quote(
            Decimal(int(sales.amount_minor[row])) / (-100 if row % 5 == 0 else 100),
            tariff.plans[sales.plan[row]],
            tariff=tariff,
            card=Card(sales.card[row]),
            category=Category(sales.category[row]),
            channel=Channel(sales.channel[row]),
            foreign=bool(sales.foreign[row]),
        )
        worked = {fee: sum(step.amount for step in steps) for fee, steps in result.working.items()}
        assert sum(result.shares.values()) == result.merchant_fee == result.amount - result.net
        assert abs(
            worked["merchant_fee"] + result.costs_passed_on - result.merchant_fee
        ) <= Decimal("0.005")
        assert abs(worked["interchange"] - result.interchange) <= Decimal("0.0000005")
        assert abs(worked["network_fees"] - result.network_fees) <= Decimal("0.0000005")
