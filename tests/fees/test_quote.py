import csv
import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.fees import Plan, quote

# Fees that providers and others have published, each with its source.
with (Path(__file__).parent / "worked-fees.csv").open(encoding="utf-8") as file:
    PUBLISHED = list(csv.DictReader(file))


def fees(*arguments):
    result = CliRunner().invoke(app, ["fees", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("row", PUBLISHED, ids=lambda row: f"{row['provider']} {row['amount']}")
def test_published_fees_reproduce_to_the_cent(row):
    rate = f"{row['percent']}% + {row['fixed']}"
    assert str(quote(row["amount"], rate=rate, currency=row["currency"]).merchant_fee) == row["fee"]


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
    assert "Payment provider           $1.4905" in text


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
