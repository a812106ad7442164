import csv
import json
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.core.money import major
from fourparty.fees import Plan, Tariff, quote
from fourparty.fees.explorer.offers import offered_plans

# Fees that providers and others have published, each with its source.
with (Path(__file__).parent / "worked-fees.csv").open(encoding="utf-8") as file:
    PUBLISHED = list(csv.DictReader(file))
ON_FILE = [row for row in PUBLISHED if row["on_file"]]


def fees(*arguments):
    result = CliRunner().invoke(app, ["fees", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def name_of(row):
    return f"{row['provider']} {row['plan']} {row['amount']}"


@pytest.mark.parametrize("row", PUBLISHED, ids=name_of)
def test_a_published_fee_follows_from_its_own_rate(row):
    """This checks the arithmetic and the rounding. The refunds are from when fees came back."""
    rate = f"{row['percent']}% + {row['fixed']}"
    priced = quote(row["amount"], rate=rate, currency=row["currency"], on_refund="return-fee")
    assert str(priced.merchant_fee) == row["fee"]


@pytest.mark.parametrize("row", ON_FILE, ids=name_of)
def test_a_published_fee_follows_from_the_prices_on_file(row):
    facts = dict(fact.split("=") for fact in row["circumstances"].split() if fact != "dispute")
    if row["circumstances"] == "dispute":
        fee = major(Tariff().plan(row["on_file"]).dispute_minor(won=False))
    elif row["on_file"] == "interchange":
        exact = quote(row["amount"], "helcim", **facts).interchange
        fee = exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
    else:
        fee = quote(row["amount"], row["on_file"], **facts).merchant_fee
    assert str(fee) == row["fee"]


def test_the_manual_counts_the_published_fees():
    manual = " ".join((Path(__file__).parents[2] / "docs" / "fees.md").read_text("utf-8").split())
    assert f"holds {len(PUBLISHED)} fees" in manual
    assert f"**{len(ON_FILE)} of them" in manual


@pytest.mark.parametrize("rate", ["2.9% + 0.30", "interchange + 0.3% + 8c"])
def test_a_typed_rate_treats_a_refund_as_it_does_in_a_comparison(rate):
    (offer,) = offered_plans([rate], ["USD"])
    assert quote(-21, rate=rate).merchant_fee == quote(-21, offer).merchant_fee >= 0


def test_a_typed_rate_keeps_its_fee_on_a_refund_unless_told_otherwise():
    refund = quote("-21.00", rate="2.9% + 0.30")
    assert (refund.merchant_fee, refund.fee_kept) == (0, Decimal("0.91"))
    text = fees("quote", "--rate", "2.9% + 0.30", "--", "-21.00")
    assert "no fee comes back. With the sale, the fees come to $0.91." in text
    returned = ["quote", "-21", "--rate", "2.9% + 0.30", "--on-refund", "return-fee"]
    assert "$0.91 of the fee comes back" in fees(*returned)
    assert "$0.61 of the fee comes back" in fees(*returned, "--partial")


@pytest.mark.parametrize(
    ("amount", "options", "cause"),
    [
        (-5, {"plan": "stripe", "on_refund": "return-fee"}, "its own policy"),
        (-5, {"rate": "3%", "on_refund": "return-interchange"}, "has interchange to return"),
        (5, {"rate": "3%", "partial": True}, "Only a refund"),
    ],
)
def test_an_option_that_could_not_count_is_refused(amount, options, cause):
    with pytest.raises(InputError, match=cause):
        quote(amount, **options)


def test_a_quote_says_what_its_fee_leaves_out():
    assert quote(100, "stripe").notes == []
    monthly, too_large = quote(100, "stax", volume=300_000).notes
    assert ("monthly charges" in monthly, "up to $250,000" in too_large) == (True, True)


@pytest.mark.parametrize("amount", ["0.37", "12.34", "87.13", "-87.13"])
@pytest.mark.parametrize("plan", ["square", "helcim", "merchant-account"])
def test_shares_in_whole_cents_add_up_to_the_fee(amount, plan):
    result = quote(amount, plan)
    assert sum(result.rounded_shares.values()) == result.merchant_fee
    for party, share in result.rounded_shares.items():
        assert share.as_tuple().exponent == -2
        assert abs(share - result.shares[party]) < Decimal("0.01")


def test_yen_have_no_cents():
    assert str(quote(4800, rate="3.6%", currency="JPY").merchant_fee) == "173"


def test_a_plan_is_never_applied_in_another_currency():
    with pytest.raises(InputError, match="only USD"):
        quote(4800, "stripe", currency="JPY")
    with pytest.raises(InputError, match="not in USD"):
        quote("€10", "stripe")


@pytest.mark.parametrize(
    ("wanted", "rate", "charge"),
    [("89.00", "1.75% + 0.30", "90.89"), ("100.00", "2.9% + 0.30", "103.30")],
)
def test_what_to_charge(wanted, rate, charge):
    result = quote(wanted, rate=rate, net=True)
    assert (str(result.amount), str(result.net)) == (charge, wanted)


def test_what_to_charge_finds_the_cheaper_band_above_a_threshold():
    large = {"name": "Large", "amount_over": "$100", "price": "1%"}
    plan = Plan.check({"name": "steps", "price": "10%", "rules": [large]})
    assert quote(99, plan, net=True).amount == Decimal("100.01")


def test_no_charge_nets_anything_at_a_hundred_percent():
    with pytest.raises(InputError, match="none nets that"):
        quote(5, rate="100%", net=True)


def test_a_rate_can_be_interchange_plus():
    assert quote(100, rate="interchange + 0.3% + 8c").merchant_fee == Decimal("2.29")


def test_the_command_prints_rule_arithmetic_source_and_shares():
    text = fees("quote", "100", "--plan", "square", "--category", "fuel")
    assert "the fee is $2.75 (2.75%) and the merchant keeps $97.25" in text
    assert "Visa fuel: $100.00 x 1.15% + $0.25 = $1.40, capped at $1.10" in text
    assert "2026-04-18, second-hand" in text
    assert "Payment provider           $1.49\n" in text


def test_the_command_prints_money_as_strings_in_json():
    result = json.loads(
        fees("quote", "100", "--plan", "Square", "--card", "Visa Signature", "--json")
    )
    assert (result["merchant_fee"], result["interchange"]) == ("2.75", "1.75")
    assert result["shares"] == {"issuer": "1.75", "network": "0.1595", "provider": "0.8405"}


def test_the_command_takes_a_refund():
    assert "$2.75 of the fee comes back" in fees("quote", "-100", "--plan", "square-original")


def test_plans_and_rules_are_listed_with_their_sources():
    assert "Subscription, a month, volume up to $12,500.00: $99.00" in fees("plans")
    assert all(plan["as_of"] for plan in json.loads(fees("plans", "--json"))["plans"])
    found = json.loads(fees("rules", "--card", "visa-infinite", "--category", "fuel", "--json"))
    names = [rule["name"] for rule in found["interchange"]]
    assert "Visa fuel" in names
    assert not any("Mastercard" in name or "restaurant" in name for name in names)
    assert "Regulated debit: set to 0.05% + $0.22" in fees("rules", "--card", "debit")


def test_a_quote_loads_no_heavy_library():
    code = (
        "import sys; from fourparty.cli.main import app\n"
        "app(['fees', 'quote', '5', '--plan', 'square'], standalone_mode=False)\n"
        "print({'pandas', 'pyarrow', 'numba', 'sklearn', 'plotly', 'dash'} & set(sys.modules))"
    )
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert output.stdout.splitlines()[-1] == "set()"
