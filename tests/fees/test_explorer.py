"""Expected costs are worked out by hand from the prices in each test, or the published ones."""

import json
from decimal import Decimal

import numpy as np
import pytest
from typer.testing import CliRunner

from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Card
from fourparty.fees import Trade, compare_plans, read_sales, ticket_curve, volume_curve
from fourparty.fees.batches import Sales
from fourparty.fees.explorer.businesses import presets
from fourparty.fees.tariff import Tariff
from fourparty.sim.report.fees.wording import comparison_csv, describe_bill, describe_price

NO_CREDIT = {"debit": "100%", "premium": "0%", "commercial": "0%", "amex": "0%"}


def own(text, **options):
    return Trade.recorded(read_sales(text.encode()), **options)


def cafe(**options):
    return Trade.typical("cafe", **{"volume": "$20,000", "ticket": 8} | options)


def cost_of(comparison, name="quote-1"):
    return next(cost for cost in comparison.costs if cost.plan.name == name)


def test_a_cafe_gets_one_sentence_and_a_ranking():
    comparison = compare_plans(cafe(), current="Square Free")
    # 2,500 sales: Stripe is $540 + $125, and Square Free is $520 + $375.
    assert float(cost_of(comparison, "stripe").monthly) == pytest.approx(665, abs=0.5)
    assert float(cost_of(comparison, "square").monthly) == pytest.approx(895, abs=0.5)
    assert float(comparison.yearly_saving) == pytest.approx(230 * 12, abs=6)
    assert comparison.answer.startswith("Stripe is cheapest at about $665 a month (3.33% of sales)")
    assert comparison.answer.endswith("a year less than Square Free, which you use now.")


@pytest.mark.parametrize("business", presets().businesses)
def test_every_bill_adds_up_and_only_a_real_offer_wins(business):
    comparison = compare_plans(Trade.typical(business, mix={"disputes": 2, "declines": 50}))
    for cost in comparison.costs:
        assert sum(cost.lines.values()) == cost.monthly
        assert cost.interchange + cost.network + cost.provider == cost.monthly
        assert cost.low <= cost.monthly <= cost.high
    on_sale = [cost.monthly for cost in comparison.costs if cost.available]
    assert on_sale == sorted(on_sale)
    assert comparison.cheapest.monthly == on_sale[0]
    examples = ("square-original", "enterprise", "tiered", "merchant-account")
    assert comparison.cheapest.plan.name not in examples


def test_each_sale_is_rounded_by_itself():
    comparison = compare_plans(own("Amount\n" + "5.00\n" * 100), ["2.9% + $0.30"])
    assert cost_of(comparison).monthly == Decimal("45.00")


def test_a_flat_plan_is_right_to_the_cent_on_any_sales():
    cents = np.random.default_rng(1).integers(1, 90_000, 5_000).tolist()
    trade = own("Amount\n" + "\n".join(str(Decimal(c) / 100) for c in cents), months=3)
    cost = cost_of(compare_plans(trade, ["2.9% + $0.30"]))
    fees = sum((c * Decimal("0.029") + 30).quantize(1, "ROUND_HALF_UP") for c in cents) / 100
    assert cost.period_fees_on_sales == fees
    assert cost.low == cost.high == round(fees / 3, 2)


def test_pooling_stays_close_to_pricing_every_sale_on_every_card():
    cents = np.random.default_rng(2).lognormal(3.2, 0.9, 3_000).astype(int) * 100 + 99
    trade = own("Amount\n" + "\n".join(f"{c / 100:.2f}" for c in cents))
    tariff, volume = Tariff(), cents.sum()
    sales = [Sales.of(cents, card=card, monthly_volume_minor=volume) for card in Card]
    by_card = [tariff.price_plan(tariff.plan("helcim"), s).merchant_fee_minor.sum() for s in sales]
    monthly = float(cost_of(compare_plans(trade), "helcim").monthly)
    assert monthly == pytest.approx(by_card @ trade.mix.card_shares() / 100, rel=0.001)


def test_what_the_file_says_of_a_card_overrides_the_mix():
    # $100 on Visa debit in person: 46 parts regulated at $0.27 to 23 exempt at 0.80% + $0.15.
    trade = own("Amount,Card brand,Card funding\n" + "100,Visa,Debit\n" * 300, mix={"debit": "0%"})
    assert cost_of(compare_plans(trade), "helcim").interchange == Decimal("149.00")


def test_unknown_cards_give_a_range_only_where_the_card_matters():
    comparison = compare_plans(own("Amount\n" + "80\n" * 100))
    helcim, stripe = cost_of(comparison, "helcim"), cost_of(comparison, "stripe")
    assert helcim.low < helcim.monthly < helcim.high
    assert stripe.low == stripe.high == Decimal("221.00")


def test_a_bad_month_is_itemised():
    quote = "2% + 10c; monthly_fee=15; statement fee=$5; dispute_fee=20; decline_fee=10c"
    trade = own("Amount\n21\n-21\n", mix={"disputes": 5, "declines": "5,000"})
    assert cost_of(compare_plans(trade, [f"{quote}; monthly_minimum=600"])).lines == {
        "Fees on sales": Decimal("0.52"),  # kept, although the sale was refunded
        "Fees on declined attempts": Decimal("500"),
        "Monthly fee": Decimal("15"),
        "Statement fee": Decimal("5"),
        "Top-up to the monthly minimum": Decimal("99.48"),
        "Dispute fees": Decimal("100"),
    }


def test_a_qualified_rate_is_not_the_true_rate():
    quote = {"price": "1.5%", "mid_qualified": "2.5%", "non_qualified": "3.5%"}
    mix = NO_CREDIT | {"debit": "80%", "commercial": "20%", "online": "25%"}
    cost = cost_of(compare_plans(Trade.typical(volume=100_000, ticket=100, mix=mix), [quote]))
    assert cost.tiers == {"1.5%": 0.6, "2.5%": 0.2, "3.5%": 0.2}
    assert cost.effective_rate == pytest.approx(0.021, abs=1e-5)


def test_interchange_plus_passes_the_costs_on():
    cost = cost_of(compare_plans(cafe(mix={"refunds": 0}), ["interchange + 0.3% + 10c"]))
    assert float(cost.provider) == pytest.approx(60 + 250, abs=1)


def test_break_even_points():
    quotes = ["3%", "2.5%; monthly_fee=$50", "2% + $0.30", "3.1%"]
    comparison = compare_plans(Trade.typical(volume=5_000, ticket=60), quotes)
    flat, monthly, fixed, dear = (cost_of(comparison, f"quote-{n}").plan for n in (1, 2, 3, 4))
    by_volume, by_ticket = volume_curve(comparison), ticket_curve(comparison)
    assert by_volume.when_cheaper(monthly, than=flat) == "above $10,000"  # $50 / 0.5%
    assert by_ticket.when_cheaper(fixed, than=flat) == "above $30"  # $0.30 / 1%
    assert by_ticket.when_cheaper(flat, than=fixed) == "below $30"
    assert by_volume.when_cheaper(dear, than=flat) == "never"


def test_a_break_even_at_the_edge_of_the_curve_is_none():
    comparison = compare_plans(Trade.typical(ticket=500), ["3%", "2%; monthly_fee=$10.30"])
    flat, monthly = (cost_of(comparison, f"quote-{n}").plan for n in (1, 2))
    assert volume_curve(comparison).when_cheaper(monthly, than=flat) == "always"  # from $1,030


def test_a_break_even_at_a_step_in_price_is_at_the_step():
    trade = Trade.typical(volume=30_000, ticket=100, mix={"refunds": 0})
    comparison = compare_plans(trade, ["interchange + 0.38% + 8c"])  # Helcim: 0.40%, then 0.35%
    helcim, quote = cost_of(comparison, "helcim").plan, cost_of(comparison).plan
    assert volume_curve(comparison).when_cheaper(helcim, than=quote) == "above $50,000"


def test_a_plan_is_never_applied_in_another_currency():
    trade = own("Amount,Currency\n4800,JPY\n")
    assert "No plan on file is priced in JPY" in compare_plans(trade).answer
    assert [cost.monthly for cost in compare_plans(trade, ["3.6%"]).costs] == [173]
    with pytest.raises(InputError, match="is not in JPY"):
        compare_plans(trade, ["2.9% + $0.30"])


def test_the_saving_is_measured_from_what_was_really_paid():
    assert compare_plans(own("Amount,Fee\n100,9.00\n"), ["1%"]).yearly_saving == 96
    assert "already pay no more" in compare_plans(own("Amount,Fee\n100,0.10\n")).answer


def test_a_quote_named_like_a_formula_downloads_as_text():
    download = comparison_csv(compare_plans(cafe(), [{"name": "=1+1", "price": "1%"}]))
    assert download.decode("utf-8-sig").splitlines()[1].startswith("'=1+1,flat,200.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"volume": "20.000"}, "thousands or a fraction"),
        ({"volume": 0}, "above zero"),
        ({"volume": "lots"}, "Monthly card sales"),
        ({"volume": "€900"}, "not in USD"),
        ({"ticket": "30k"}, "more than a whole month"),
        ({"mix": {"debit": "95%", "amex": "6%"}}, "add up to 101.0%"),
        ({"mix": {"debt": "5%"}}, 'Did you mean "debit"'),
    ],
)
def test_bad_figures_are_named(options, message):
    with pytest.raises(InputError, match=message):
        cafe(**options)


def command(*arguments):
    return CliRunner().invoke(
        app, ["fees", "compare", *map(str, arguments)], catch_exceptions=False
    )


def test_the_command_keeps_currencies_apart(tmp_path):
    file = tmp_path / "sales.csv"
    file.write_text("Amount,Fee,Currency\n8.29,.54,usd\n-1,0,usd\n5,1,usd\n10,.4,eur\n", "utf-8")
    document = json.loads(command(file, "--quote", "1% + €0.20", "--json").stdout)
    fixed = ("currency", "count", "gross", "refund_count", "refund_gross", "fees_paid")
    assert [[item[key] for key in fixed] for item in document["sales"]] == [
        ["USD", 2, "13.29", 1, "1.00", "1.54"],
        ["EUR", 1, "10.00", 0, "0.00", "0.40"],
    ]
    dollars, euros = document["comparisons"]
    assert "quote-1" not in [plan["plan"] for plan in dollars["plans"]]
    assert [(plan["plan"], plan["monthly"]) for plan in euros["plans"]] == [("quote-1", "0.30")]
    with pytest.raises(InputError, match="another name"):
        command(file, "--csv", file)


def test_the_command_answers_and_saves_the_table(tmp_path):
    saved = tmp_path / "plans.csv"
    printed = command("--business", "Café", "--volume", "20k", "--ticket", 8, "--csv", saved).stdout
    assert printed.strip().startswith("Stripe is cheapest")
    assert saved.read_text("utf-8-sig").splitlines()[1].startswith("Stripe,flat,665.")


def test_a_plan_never_wins_past_the_volume_that_it_lists_prices_for():
    large = compare_plans(Trade.typical("cafe", volume="$2,000,000", ticket=120))
    assert not cost_of(large, "stax").available
    growing = volume_curve(compare_plans(Trade.typical("cafe", volume="$100,000", ticket=120)))
    (stax,) = (stretch for stretch in growing.cheapest() if stretch.plan.name == "stax")
    assert stax.end == 250_000


def test_assumed_shares_make_room_for_a_typed_one():
    mix = Trade.typical("cafe", mix={"premium": "67%"}).mix  # 33% is left of the others' 66%
    assert (mix.debit, mix.commercial, mix.amex) == pytest.approx((0.29, 0.01, 0.03))
    assert Trade.typical("trades", mix={"online": "100%"}).mix.keyed == 0


@pytest.mark.parametrize(
    ("typed", "kind", "monthly_fee"),
    [
        ("2.6% + $15/month", "flat", 15),
        ("2.6% & 10c per swipe + $15 a month", "flat", 15),
        ("2.6% + 10c, monthly_fee=15", "flat", 15),
        ("Interchange-plus 0.3% + 8c", "interchange-plus", None),
        ("0.3% + 8c over interchange", "interchange-plus", None),
        ("interchange; $99 monthly", "interchange-plus", 99),
        ({"kind": "flat", "price": "cost + 8c + $99/mo"}, "interchange-plus", 99),
    ],
)
def test_a_quote_in_a_salespersons_words(typed, kind, monthly_fee):
    cost = compare_plans(Trade.typical(volume="$20K/month"), [typed], current="quote-1").current
    assert (cost.plan.kind.slug, cost.lines.get("Monthly fee")) == (kind, monthly_fee)


def test_a_quote_below_cost_is_doubted():
    assert "Quote 1 would lose $" in compare_plans(Trade.typical("cafe"), ["1.5%"]).caveat


def test_an_advertised_tier_that_no_sale_reaches_is_still_shown():
    shop = Trade.typical("online-shop")
    cost = compare_plans(shop, ["1.5% + 20c; mid_qualified=2.4%"], current="quote-1").current
    assert cost.tiers == {"1.5% + $0.20": 0, "2.4%": 1}
    assert shop.usual_channel.slug == "online"


def test_an_online_price_is_enough_only_for_a_merchant_who_sells_only_online():
    shop = Trade.typical("online-shop", volume=10_000, ticket=100, mix={"online": "100%"})
    assert cost_of(compare_plans(shop, ["remote_price=1%"]), "quote-1").monthly == pytest.approx(
        100, abs=1
    )
    with pytest.raises(InputError, match="Quote 1: price: is missing, and some of your sales"):
        compare_plans(cafe(), ["remote_price=1%"])


def test_no_part_of_a_quote_is_dropped():
    def plan(**keys):
        return cost_of(compare_plans(cafe(), [keys]), "quote-1").plan

    with pytest.raises(InputError, match=r'monthly_fee: is "10" here but "\$25" in the price'):
        plan(price="2% + $25/mo", monthly_fee="10")
    assert (
        describe_price(plan(price="2% + $25/mo", monthly_fee="25.00"), cafe()) == "2%; $25 a month"
    )
    both = plan(price="interchange + 0.3%", remote_price="interchange + 0.5% + 25c")
    assert describe_price(both, cafe()) == "interchange + 0.3%; online interchange + 0.5% + $0.25"
    with pytest.raises(InputError, match="adds interchange, but the main price does not"):
        plan(price="2%", remote_price="interchange + 0.5%")


@pytest.mark.parametrize(("volume", "fee"), [("10000", "$99"), ("30000", "$199")])
def test_a_price_includes_the_subscription_for_this_volume(volume, fee):
    price = describe_price(Tariff().plan("stax"), Trade.typical(volume=volume, ticket="45"))
    assert price == f"interchange + $0.08; online interchange + $0.15; {fee} a month"


def test_a_bill_gives_the_count_and_rate_to_check_it_by():
    cost = cost_of(compare_plans(cafe(), ["2% + 10c"]), "quote-1")
    assert "(2,500 sales for $20,000, at 2% + $0.10)" in describe_bill(cost, cafe())
