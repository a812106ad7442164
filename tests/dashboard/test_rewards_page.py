"""The Rewards page in a real browser."""

from playwright.sync_api import expect

from fourparty.core import formats
from fourparty.sim.economics import economics


def headline(page, label):
    return page.locator(".headline", has=page.get_by_text(label, exact=True)).locator(".value")


def choose(page, control, option):
    page.locator(f"#{control}").click()
    page.get_by_role("option", name=option, exact=True).click()


def test_the_page_opens_on_the_runs_own_totals(visit, small_run):
    page = visit("/rewards")
    expect(page.locator(".answer")).to_contain_text("Of $100 spent on a rewards card")
    paid = formats.round_money(small_run.summary["fees"]["merchant_fees"])
    expect(headline(page, "Merchant fees")).to_have_text(paid)
    expect(page.get_by_role("row", name="Pays by credit card")).to_contain_text("+$1,133")
    expect(page.get_by_role("heading", name="Who gains and who loses")).to_have_count(0)


def test_a_regulation_and_an_earn_rate_price_the_same_payments_again(visit, small_run):
    page = visit("/rewards")
    choose(page, "rewards-regulation", "EU caps")
    capped = economics(small_run, "eu-caps", adjusted=True).totals
    expect(headline(page, "Interchange")).to_have_text(formats.round_money(capped.interchange))
    expect(page.get_by_role("row", name="Card issuers")).to_contain_text("-$")

    choose(page, "rewards-when", "After adjusting")
    expect(headline(page, "Rewards")).to_have_text(formats.round_money(capped.rewards))

    page.get_by_role("slider").press("Home")
    expect(page.locator(".answer")).to_contain_text("earns $0.00 in rewards")


def test_the_choices_are_kept_in_the_address(visit):
    page = visit("/rewards?earn=50&when=adjusted")
    choose(page, "rewards-regulation", "EU caps")
    expect(page.locator(".answer")).to_contain_text("adjust as assumed")
    answer = page.locator(".answer").inner_text()
    page.reload()
    expect(page.locator(".answer")).to_have_text(answer)
    expect(page.locator("#rewards-regulation")).to_have_value("EU caps")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "50")


def test_a_bad_choice_in_the_address_marks_its_field(visit):
    page = visit("/rewards?earn=1001")
    expect(page.get_by_role("alert")).to_contain_text("Earn rates: ")
    expect(page.get_by_role("alert")).to_contain_text("000%")
    expect(page.locator("[data-refused]")).to_contain_text("Earn rates")
    expect(page.locator(".answer")).to_contain_text("Of $100")
