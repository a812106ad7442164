"""Named merchants give the figures that they ask for, and named banks have their own settings."""

import re

import pytest

from fourparty import sim
from fourparty.core.errors import InputError

CALM = {"fraud.model": "none", "duration": "30d"}
SMALL = {"duration": "3d", "population.cardholders": 400, "fraud.model": "none", "fraud.rate": 0}


def test_my_shop_sells_what_it_says_at_stripes_price(tmp_path):
    run = sim.run("my-shop", tmp_path, overrides=CALM)
    sales = run.payments.query("cleared_minor > 0")
    assert sales.cleared_minor.sum() / 100 == pytest.approx(200_000, rel=0.05)
    assert sales.cleared_minor.mean() / 100 == pytest.approx(30, rel=0.05)
    assert set(sales.channel) == {"online"} and set(sales.plan) == {"stripe"}
    at_home = sales.query("card_country == 'US'")
    published = at_home.cleared_minor * 0.029 + 30
    assert (at_home.merchant_fee_minor - published).abs().max() <= 0.5
    assert run.table("merchants").name.tolist() == ["My shop"]
    assert run.table("merchants").sampled_share.tolist() == [1]
    assert run.summary["audit"]["passed"]


@pytest.mark.parametrize(
    ("category", "volume", "ticket", "more"),
    [
        ("fast-food", 30_000, 6, {}),
        ("restaurant", 250_000, 55, {}),  # whose tips count
        ("hotel", 2_000_000, 400, {}),  # whose estimates do not
        ("utility", 400_000, 90, {"remote_share": "100%", "subscriptions": "80%"}),
        ("retail", 3_000_000, 700, {"remote_share": "100%"}),  # often declined
    ],
)
def test_any_business_meets_its_volume_and_ticket(category, volume, ticket, more, tmp_path):
    own = {"name": "Mine", "category": category, "monthly_volume": volume, "ticket": ticket}
    changes = CALM | {"population.merchants": 0, "merchants": [own | more]}
    sales = sim.run(out=tmp_path, seed=3, overrides=changes).payments.query("cleared_minor > 0")
    assert sales.cleared_minor.sum() / 100 == pytest.approx(volume, rel=0.05)
    assert sales.cleared_minor.mean() / 100 == pytest.approx(ticket, rel=0.05)


def test_three_d_secure_costs_a_shop_sales():
    week = {"duration": "7d", "fraud.model": "none"}
    change = ["merchants[My shop].uses_3ds=true"]
    both = sim.compare("my-shop", changes=change, overrides=week, runs=1, workers=1)
    assert both.b.runs[0]["lost_sales"] * 2 > both.a.runs[0]["lost_sales"] * 3


def test_a_named_merchant_is_whole_among_sampled_ones(tmp_path):
    own = {"name": "Mine", "monthly_volume": "$300,000", "ticket": "$20", "credit_share": "100%"}
    run = sim.run(out=tmp_path, overrides=SMALL | {"duration": "7d", "merchants": [own]})
    mine = sim.breakdown(run, "merchant").find("Mine")
    assert mine.totals["sales_minor"] / 100 == pytest.approx(300_000 * 7 / 30, rel=0.05)
    assert run.table("merchants").sampled_share.median() < 0.1


def test_a_named_issuer_has_its_share_its_size_and_its_own_outage(tmp_path):
    changes = {
        "population.cardholders": 2_000,
        "issuers": [{"name": "Union", "share": "40%", "size": "small"}],
        "incidents": [{"actor": "Union", "start": "1d", "duration": "1d", "down": True}],
        "network.stand_in.enabled": False,
    }
    run = sim.run(out=tmp_path, overrides=SMALL | changes)
    cards = run.table("cards")
    banks = cards[cards.issuer.str.contains("issuer|Union")]
    assert (banks.issuer == "Union").mean() == pytest.approx(0.4, abs=0.04)
    assert not cards.query("issuer == 'Union'").card.str.contains("-regulated").any()
    failed = run.payments.query("response_code == '91'")
    assert len(failed) > 500 and set(cards.issuer[failed.card_id]) == {"Union"}


def test_a_processors_price_is_added_to_each_sale(tmp_path):
    def sales(price):
        changes = SMALL | {"processors": [{"name": "Acme", "price": price}]}
        return sim.run(out=tmp_path / "run", overrides=changes).payments.query("cleared_minor > 0")

    free, dear = sales("$0"), sales("$0.07")
    assert set(dear.processor) == {"Acme"}
    assert set(dear.merchant_fee_minor - free.merchant_fee_minor) == {7}


def test_a_party_with_its_own_settings_acts_as_if_its_kind_had_them(tmp_path):
    own = {"servers": 1, "queue": 0, "service": "20s", "link": "9ms", "distribution": "fixed"}
    risk = {"risk": {"enabled": False}, "hold_validity": "1d"}
    base = SMALL | {"population.issuers": 2}
    issuers = "issuer-1", "issuer-2", "amex", "discover"
    of_kinds = {"processor": own, "issuer": risk}
    of_parties = {
        "processors": [{"name": name} | own for name in ("processor", "backup-processor")],
        "issuers": [{"name": name} | risk for name in issuers],
    }
    usual, kinds, parties = (
        sim.run(out=tmp_path / str(n), overrides=base | changes).payments
        for n, changes in enumerate([{}, of_kinds, of_parties])
    )
    assert parties.equals(kinds) and not parties.equals(usual)


SHOP = {"name": "Shop", "monthly_volume": "$9,000", "ticket": "$30"}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"population.merchants": 0}, "Add a [[merchants]] table"),
        ({"merchants": [SHOP, SHOP | {"name": "shop"}]}, '"shop" is the name of 2'),
        ({"merchants": [SHOP | {"plan": "strype"}]}, "stripe"),
        ({"merchants": [SHOP | {"ticket": "$10,000"}]}, "more than its monthly_volume"),
        ({"merchants": [SHOP | {"subscriptions": "50%", "remote_share": "10%"}]}, "Lower them"),
        ({"traffic.scale": 10}, "multiplies named merchants"),
        ({"issuers": [{"name": "Bank", "risk": {"variety": 0}}]}, "risk.variety does nothing"),
        ({"issuers": [{"name": "gateway"}]}, "already names another actor"),
        ({"issuers": [{"name": n, "share": "60%"} for n in "AB"]}, "over 100%"),
        ({"gateway.prefer": "Acne", "processors": [{"name": "Acme"}]}, "acme"),
        (
            {"merchants": [SHOP], "population.merchants": 0, "traffic.remote_share": "90%"},
            "Set it on a named one",
        ),
    ],
)
def test_a_mistake_in_a_party_is_named(changes, said):
    with pytest.raises(InputError, match=re.escape(said)):
        sim.load_scenario(overrides=changes)


def test_issuers_get_only_a_shops_part_of_its_customers_interest(tmp_path):
    """Whole accounts would bring them about a quarter of this shop's sales."""
    run = sim.run("my-shop", tmp_path, overrides=CALM | {"duration": "7d"})
    issuers = sim.breakdown(run, "issuer").groups
    profit, sales = (
        sum(g.totals[k] for g in issuers) for k in ("issuer_profit_minor", "sales_minor")
    )
    assert abs(profit) < 0.04 * sales
