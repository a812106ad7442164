from decimal import Decimal

import pytest

from fourparty.core.errors import InputError
from fourparty.fees import FeeSettings, Tariff, quote
from fourparty.fees.rate_files import built_in

OWN = """
as_of = 2026-10-24

[[interchange]]
name = "New Signature"
cards = "visa-signature"
price = "1.9% + $0.10"

[[interchange]]
name = "New Signature at the pump"
cards = "visa-signature"
categories = "fuel"
price = "1%"

[[network_fees]]
name = "Clearing"
fee = "clearing"
price = "$0.0025"

[[plans]]
name = "My Bank"
kind = "interchange-plus"
price = "0.25% + $0.05"

[[plans]]
name = "square"
price = "3%"
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "own.toml").write_bytes(text.encode(encoding))
        return [tmp_path / "own.toml"]

    return save


def test_every_built_in_figure_has_a_source_a_date_and_a_status():
    book = built_in()
    rules = [entry.rule for entry in (*book.interchange, *book.network_fees, *book.amex_direct)]
    named = (book.plans, book.regulations, book.programmes, book.score_bands)
    for item in (*rules, *(item for items in named for item in items.values())):
        assert item.source and item.as_of and item.status is not None, item.name


def test_the_built_in_tables_leave_no_sale_out():
    assert built_in().check_complete() is None


def test_an_own_file_adds_and_replaces(saved):
    tariff = Tariff.of(files=saved(OWN))
    result = quote(100, "my-bank", tariff=tariff)
    assert result.merchant_fee == Decimal("2.46")  # 2.00 + 0.162 + 0.30
    assert result.working["interchange"][0].source == "own.toml"
    assert quote(100, "square", tariff=tariff, category="fuel").interchange == 1
    assert quote(100, "square", tariff=tariff, card="visa-traditional").interchange == Decimal(
        "1.61"
    )
    assert quote(100, "square", tariff=tariff).merchant_fee == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_reads_the_same(saved, encoding):
    typed = OWN.upper().replace("\n", "\r\n").replace("0.25% + $0.05", "0,25 % + 5¢")
    assert quote(
        100, "my bank", tariff=Tariff.of(files=saved(typed, encoding))
    ).merchant_fee == Decimal("2.46")


def test_settings_keep_a_file_after_it_is_gone(saved):
    (path,) = saved(OWN)
    settings = FeeSettings.check({"files": [path], "plan": "my-bank"})
    path.unlink()
    assert FeeSettings.check(settings.model_dump(mode="json", exclude_none=True)) == settings


def rule(name, *lines):
    return "\n".join(["[[interchange]]", f'name = "{name}"', 'price = "1%"', *lines, ""])


def test_a_file_can_start_a_section_afresh(saved):
    tariff = Tariff.of("us-uncapped-debit", saved('replaces = ["interchange"]\n' + rule("All")))
    assert [rule.name for rule in tariff.rules] == ["All"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rule("A") + rule("B"), '"A" and "B" overlap: both match every payment'),
        (
            rule("A", 'cards = "amex"') + rule("B", 'categories = "fuel"'),
            "overlap: both match a payment with card amex, category fuel",
        ),
        (
            rule("A", 'amount_up_to = "$20"') + rule("B", 'amount_over = "$10"'),
            r"overlap: both match a payment with amount up to \$20",
        ),
        (
            'replaces = "interchange"\n' + rule("A", 'cards = "not amex"'),
            "no interchange rule covers a payment with card amex",
        ),
        (
            'replaces = "interchange"\n'
            + rule("A", 'amount_up_to = "$10"')
            + rule("B", 'amount_over = "$20"'),
            r"no interchange rule covers a payment with amount up to \$20",
        ),
        (rule("A") + rule("A"), '"A" is there twice'),
        (rule("A", 'cards = "visa-signatur"'), 'Did you mean "visa-signature"'),
        (rule("A", 'amount_over = "$9"', 'amount_up_to = "$5"'), "ends before it starts"),
        (rule("A", 'catgories = "fuel"'), 'Did you mean "categories"'),
        ('[[interchange]]\nname = "A"', "needs either price"),
        ('replaces = "amex-direct"', "no amex_direct rule covers a payment with card amex"),
        ("", "is empty"),
    ],
)
def test_a_faulty_file_is_reported_on_load(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        Tariff.of(files=saved(text))


def test_a_file_of_many_narrow_rules_loads(saved):
    bands = (
        rule(n, f"amount_over = {n}", f"amount_up_to = {n + 1}", f"monthly_volume_over = {n}")
        for n in range(500)
    )
    result = quote("321.50", "square", tariff=Tariff.of(files=saved("".join(bands))), volume=999)
    assert result.working["interchange"][0].rule == "321"


def test_a_priority_settles_an_overlap(saved):
    text = rule("A", 'cards = "amex"') + rule("B", 'categories = "fuel"', "priority = 1")
    result = quote(9, "square", tariff=Tariff.of(files=saved(text)), card="amex", category="fuel")
    assert result.working["interchange"][0].rule == "B"


def test_an_own_rate_is_still_downgraded(saved):
    tariff = Tariff.of(files=saved(OWN))
    assert quote(100, "square", tariff=tariff).interchange == 2
    assert quote(100, "square", tariff=tariff, days_to_clear=3).interchange == Decimal("3.25")
    late = '[[interchange]]\nname = "Late"\ndays_to_clear_over = 2\nprice = "4%"'
    tariff = Tariff.of(files=saved(OWN + late))
    assert quote(100, "square", tariff=tariff, days_to_clear=3).interchange == 4


def test_a_rule_of_the_same_name_keeps_its_place_among_the_others(saved):
    own = """
    [[interchange]]
    name = "Visa retail (Product 2)"
    channels = "present"
    prices.visa-signature = "1.9% + $0.10"
    """
    tariff = Tariff.of(files=saved(own))
    assert quote(100, "square", tariff=tariff).interchange == 2
    assert quote(100, "square", tariff=tariff, category="restaurant").interchange == Decimal("2.6")


def test_a_monthly_fee_is_never_charged_on_each_sale(saved):
    with pytest.raises(InputError, match="not a price for one sale"):
        Tariff.of(files=saved('[[plans]]\nname = "x"\nprice = "2.6% + $15/month"'))


def test_a_plans_prices_tell_its_kind(saved):
    own = """
    plans = [
        { name = "bank", Price = "interchange + 0.3% + 8c" },
        { name = "agent", price = "1.5%", mid_qualified = "2.4%" },
    ]
    """
    tariff = Tariff.of(files=saved(own))
    assert quote(100, "bank", tariff=tariff).merchant_fee == Decimal("2.29")  # 1.75 + 0.1595 + 0.38
    assert tariff.plan("agent").kind.slug == "tiered"
