"""Bad input is worded by its field's label, and marks that field."""

import pytest
from playwright.sync_api import expect

from fourparty.core.errors import InputError
from fourparty.dashboard import kit


def test_a_label_replaces_the_key_and_the_file_before_it():
    with pytest.raises(InputError) as refusal, kit.labelled({"fee": "Monthly fee"}, "Quote 2"):
        raise InputError('fee: "a: b" is not an amount.', "other: is missing.", source="quote 2")
    assert refusal.value.problems == [
        'Quote 2, Monthly fee: "a: b" is not an amount.',
        "quote 2: other: is missing.",
    ]


def test_a_refused_field_is_marked_until_it_is_mended(visit):
    page = visit("/learn?lesson=purchase&amount=plenty")
    expect(page.get_by_role("alert")).to_contain_text('Amount: "plenty" is not an amount')
    expect(page.locator("[aria-invalid=true]")).to_have_value("plenty")
    page.get_by_label("Amount").fill("5")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)
