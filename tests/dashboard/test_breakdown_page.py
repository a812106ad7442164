"""The Breakdown page, and the same controls on a comparison, in a real browser."""

from playwright.sync_api import expect

from fourparty import sim


def choose_kind(page, kind):
    page.locator("input[id$='-by']").click()
    page.get_by_role("option", name=kind, exact=True).click()


def test_a_click_narrows_the_page_and_the_address_keeps_it(visit, small_run):
    page = visit("/breakdown")
    choose_kind(page, "Channel")
    page.get_by_role("button", name="Online", exact=True).click()
    attempts = (small_run.payments.channel == "online").sum()
    expect(page.locator(".answer")).to_contain_text(f"of {attempts:,} attempts")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("Online (channel)")
    choose_kind(page, "Issuer")
    expect(page.get_by_role("heading", name="By issuer")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="By issuer")).to_be_visible()
    expect(visit("/breakdown?by=category&only=fuell").get_by_role("alert")).to_contain_text(
        'Did you mean "fuel"?'
    )


def test_a_comparison_is_broken_down_on_its_page(serve, visit, small_run, tmp_path):
    changes = {"fees.regulation": "eu-caps", "fraud.model": "none"}
    sim.compare(small_run, changes=changes, out=tmp_path / "comparisons" / "caps", workers=1)
    page = visit("/compare?result=caps", serve(tmp_path))
    choose_kind(page, "Issuer")
    expect(page.get_by_role("heading", name="Issuer's profit, by issuer")).to_be_visible()
    page.get_by_role("button", name="Issuer 1").first.click()
    expect(page.get_by_role("row").filter(has_text="51 Insufficient funds")).to_be_visible()
