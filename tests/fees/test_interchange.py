"""Interchange, network fees and regulation, each case worked out from the published rate."""

from decimal import Decimal

import pytest

from fourparty.fees import FeeSettings, Tariff, quote

LATE, NO_ADDRESS = {"days_to_clear": 2}, {"channel": "online", "address_checked": False}


def interchange(amount, card, category="retail", tariff=None, **facts):
    return quote(amount, "stripe", card=card, category=category, tariff=tariff, **facts).interchange


@pytest.mark.parametrize(
    ("amount", "card", "category", "facts", "expected"),
    [
        # By tier, category and channel
        (100, "visa-traditional", "retail", {}, "1.61"),
        (100, "visa-signature", "retail", {}, "1.75"),
        (100, "visa-infinite", "retail", {"channel": "online"}, "2.70"),
        (100, "visa-signature", "restaurant", {}, "2.60"),
        (100, "visa-rewards", "supermarket", {}, "1.57"),
        (100, "visa-signature-preferred", "hotel", {}, "2.50"),
        (100, "visa-infinite", "utility", {"channel": "recurring"}, "0.75"),
        (100, "visa-infinite", "charity", {"channel": "online"}, "1.40"),
        (100, "visa-signature", "digital", {"channel": "recurring"}, "2.15"),
        (100, "visa-signature", "telecom", {"channel": "recurring"}, "1.58"),
        (100, "mastercard-core", "retail", {}, "1.75"),
        (100, "mastercard-world-elite", "retail", {"channel": "keyed"}, "2.70"),
        (100, "mastercard-core", "restaurant", {}, "1.75"),
        (100, "discover-premium", "retail", {}, "1.85"),
        # Each side of a threshold
        (15, "visa-signature", "retail", {}, "0.33"),
        ("15.01", "visa-signature", "retail", {}, "0.347665"),
        (5, "mastercard-world", "retail", {}, "0.115"),
        ("5.01", "mastercard-world", "retail", {}, "0.19519"),
        (5, "mastercard-core", "digital", {"channel": "online"}, "0.1175"),
        (10, "visa-debit-exempt", "fast-food", {}, "0.195"),
        (60, "mastercard-world", "restaurant", {}, "1.21"),
        (61, "mastercard-world", "restaurant", {}, "1.4725"),
        (99, "visa-signature", "services", {}, "1.7335"),
        (100, "visa-signature", "services", {}, "1.95"),
        (500, "visa-signature", "medical", {}, "7.20"),
        (75, "amex", "retail", {}, "1.30"),
        (100, "amex", "retail", {}, "2.05"),
        (2000, "amex", "retail", {}, "48.10"),
        (100, "amex", "restaurant", {}, "2.55"),
        # The merchant's size
        (100, "visa-signature", "retail", {"volume": 70_000}, "1.53"),
        (100, "visa-signature", "retail", {"volume": 70_001}, "1.75"),
        (100, "visa-rewards", "retail", {"volume": 3 * 10**9}, "1.53"),
        (100, "visa-rewards", "supermarket", {"volume": 8 * 10**9}, "1.23"),
        (100, "mastercard-world", "retail", {"volume": 3 * 10**9}, "1.63"),
        (100, "mastercard-world", "supermarket", {"volume": 8 * 10**9}, "1.30"),
        # Caps
        (50, "visa-infinite", "fuel", {}, "0.825"),
        (100, "visa-infinite", "fuel", {}, "1.10"),
        (40, "mastercard-core", "fuel", {}, "0.76"),
        (100, "mastercard-core", "fuel", {}, "0.95"),
        (100, "mastercard-world", "fuel", {}, "0.95"),
        (150, "visa-debit-exempt", "fuel", {}, "0.95"),
        (150, "visa-prepaid", "fuel", {}, "0.95"),
        (150, "mastercard-debit-exempt", "fuel", {}, "0.95"),
        (100, "visa-prepaid", "supermarket", {}, "0.35"),
        (100, "mastercard-debit-exempt", "supermarket", {}, "0.35"),
        (500, "visa-debit-exempt", "charity", {"channel": "online"}, "2.00"),
        # Minimums
        (1, "visa-traditional", "retail", {}, "0.04"),
        (1, "visa-signature", "retail", {}, "0.04"),
        (1, "visa-traditional", "restaurant", {}, "0.04"),
        (1, "visa-signature", "restaurant", {}, "0.04"),
        (2, "visa-traditional", "restaurant", {"channel": "online"}, "0.08"),
        (2, "visa-signature", "restaurant", {"channel": "online"}, "0.08"),
        # Debit, prepaid and commercial
        (100, "visa-debit-regulated", "retail", {}, "0.27"),
        (2, "mastercard-debit-regulated", "fast-food", {}, "0.221"),
        (100, "visa-debit-regulated", "retail", {"foreign": True}, "0.95"),
        (50, "visa-debit-exempt", "retail", {}, "0.55"),
        (50, "mastercard-debit-exempt", "retail", {}, "0.675"),
        (100, "visa-debit-exempt", "retail", {"channel": "online"}, "1.80"),
        (100, "visa-debit-exempt", "supermarket", {}, "0.30"),
        (100, "mastercard-prepaid", "retail", {"channel": "online"}, "1.96"),
        (100, "visa-commercial", "retail", {"channel": "online"}, "2.80"),
        (100, "mastercard-commercial", "hotel", {}, "2.75"),
        # Downgrades
        (100, "visa-traditional", "retail", LATE, "3.25"),
        (100, "visa-traditional", "retail", NO_ADDRESS, "3.25"),
        (100, "visa-traditional", "retail", {"address_checked": False}, "1.61"),
        (100, "visa-commercial", "retail", LATE, "3.05"),
        (100, "visa-commercial", "retail", NO_ADDRESS, "3.05"),
        (100, "visa-debit-exempt", "retail", LATE, "1.95"),
        (100, "visa-debit-exempt", "retail", NO_ADDRESS, "1.95"),
        (100, "visa-debit-exempt", "retail", {"days_to_clear": 3}, "2.15"),
        (100, "visa-prepaid", "retail", LATE, "2.00"),
        (100, "visa-prepaid", "retail", NO_ADDRESS, "2.00"),
        (100, "visa-prepaid", "retail", {"days_to_clear": 3}, "2.15"),
        (100, "visa-signature", "fuel", LATE, "1.10"),
        (100, "visa-debit-exempt", "fuel", LATE, "0.95"),
        (100, "visa-debit-exempt", "fuel", {"days_to_clear": 3}, "2.15"),
        (100, "visa-debit-regulated", "retail", {"days_to_clear": 9, **NO_ADDRESS}, "0.27"),
        (100, "visa-signature", "hotel", {"days_to_clear": 9}, "2.35"),
        (100, "mastercard-core", "retail", {"days_to_clear": 3}, "1.75"),
        (100, "mastercard-core", "retail", {"days_to_clear": 4}, "3.25"),
        (100, "mastercard-core", "retail", NO_ADDRESS, "2.05"),
        (100, "mastercard-commercial", "retail", {"days_to_clear": 4}, "3.05"),
        (100, "mastercard-debit-exempt", "retail", {"days_to_clear": 4}, "2.15"),
        (100, "mastercard-prepaid", "retail", {"days_to_clear": 4}, "2.15"),
        (100, "discover-core", "retail", {"days_to_clear": 4}, "3.25"),
        # Refunds
        (-100, "visa-infinite", "retail", {}, "-1.76"),
        (-100, "visa-traditional", "retail", {"channel": "online"}, "-2.05"),
        (-100, "visa-commercial", "retail", {}, "-2.35"),
        (-100, "visa-debit-exempt", "retail", {}, "0"),
        (-100, "mastercard-debit-regulated", "retail", {}, "0"),
    ],
)
def test_interchange(amount, card, category, facts, expected):
    assert interchange(amount, card, category, **facts) == Decimal(expected)


@pytest.mark.parametrize(
    ("amount", "card", "foreign", "expected"),
    [
        (100, "visa-signature", False, "0.1595"),  # 0.14% + 1.95c
        (100, "visa-debit-regulated", False, "0.1455"),  # 0.13% + 1.55c
        (100, "visa-signature", True, "1.6295"),  # 0.14% + 1.45% + 3.95c
        (100, "mastercard-core", False, "0.167"),  # 0.1475% + 1.95c
        (1000, "mastercard-core", False, "1.5945"),  # 0.1575% + 1.95c
        (-100, "mastercard-core", False, "0.0195"),  # the assessment is not returned
    ],
)
def test_network_fees(amount, card, foreign, expected):
    assert quote(amount, "stripe", card=card, foreign=foreign).network_fees == Decimal(expected)


@pytest.mark.parametrize(
    ("regulation", "amount", "card", "facts", "expected"),
    [
        ("us-uncapped-debit", 100, "visa-debit-regulated", {}, "0.95"),
        ("us-debit-proposal", 100, "visa-debit-regulated", {}, "0.197"),
        ("us-debit-proposal", 100, "visa-debit-exempt", {}, "0.95"),
        ("us-debit-proposal", 100, "visa-prepaid", {}, "1.30"),
        ("us-settlement", 100, "visa-traditional", {}, "1.25"),
        ("us-settlement", 100, "visa-infinite", {}, "2.30"),
        ("us-settlement", 100, "amex", {}, "2.05"),
        ("us-settlement", 100, "visa-debit-regulated", {}, "0.27"),
        ("eu-caps", 100, "visa-infinite", {}, "0.30"),
        ("eu-caps", -100, "visa-infinite", {}, "-0.30"),
        ("eu-caps", 100, "mastercard-debit-regulated", {}, "0.20"),
        ("eu-caps", 100, "visa-prepaid", {}, "0.20"),
        ("eu-caps", 100, "visa-commercial", {}, "2.60"),
        ("eu-caps", 100, "amex", {}, "2.05"),
        ("eu-caps", 100, "visa-infinite", {"foreign": True}, "0.30"),
        ("eu-caps", 100, "visa-infinite", {"foreign": True, "channel": "online"}, "1.50"),
        ("eu-caps", 100, "visa-debit-exempt", {"foreign": True, "channel": "online"}, "1.15"),
    ],
)
def test_regulations_and_their_exemptions(regulation, amount, card, facts, expected):
    assert interchange(amount, card, tariff=Tariff.of(regulation), **facts) == Decimal(expected)


def shifted(**shift):
    return Tariff(FeeSettings.check({"shifts": {"trial": shift}}))


def test_a_shift_moves_its_group_from_its_date():
    tariff = shifted(cards="premium", add="10bp", starts="2026-04-01")
    assert interchange(100, "visa-signature", tariff=tariff, date="2026-03-31 23:59") == Decimal(
        "1.75"
    )
    assert interchange(100, "visa-signature", tariff=tariff, date="2026-04-01") == Decimal("1.85")
    assert interchange(100, "visa-rewards", tariff=tariff, date="2026-04-01") == Decimal("1.75")


def test_a_shift_scales_but_cannot_pass_the_law_or_zero():
    assert interchange(100, "visa-signature", tariff=shifted(scale="80%")) == Decimal("1.40")
    assert interchange(100, "visa-debit-regulated", tariff=shifted(add="1%")) == Decimal("0.27")
    assert interchange(100, "visa-signature", tariff=shifted(add="-5%")) == 0


def test_a_shift_can_move_network_fees():
    result = quote(100, "stripe", tariff=shifted(fee="network", add="1c"))
    assert (result.network_fees, result.interchange) == (Decimal("0.1695"), Decimal("1.75"))
