"""The Fees page in a real browser."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from fourparty.dashboard.dropping import LIMIT_BYTES
from fourparty.fees import compare_plans
from fourparty.sim.economics.merchant_trade import merchant_trade, merchants_with_sales


def drop(page, text, name="sales.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("input[type=file]", file)


def choose(page, label, option):
    page.get_by_label(label, exact=True).and_(page.locator("input:visible")).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_a_cafe_gets_an_answer_that_can_be_shared_and_downloaded(visit):
    page = visit("/fees")
    choose(page, "Kind of business", "Café or takeaway")
    page.get_by_label("Card sales a month").fill("40,000")
    answer = "Stripe is cheapest at about $1,330 a month"  # 2.7% and 5 cents on 5,000 sales
    expect(page.locator(".answer")).to_contain_text(answer)
    page.reload()
    expect(page.locator(".answer")).to_contain_text(answer)
    expect(page.locator("figure .main-svg").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_label("Download the plans as CSV").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].startswith("Stripe,flat,13")


def test_a_typed_quote_is_ranked_and_its_name_stays_text(visit):
    page = visit("/fees?volume=10000&ticket=100&quote1.name=<b>Bank</b>&quote2.price=cheap")
    expect(page.get_by_role("alert")).to_contain_text("Quote 2, Price of a sale:")
    expect(page.get_by_label("Price of a sale").first).to_be_visible()  # the error unfolds it
    expect(page.get_by_label("Mid-qualified price").first).to_be_hidden()
    page.get_by_label("Price of a sale").first.fill("1,0 %")
    page.get_by_label("Monthly fee").first.fill("15")
    expect(page.locator(".answer")).to_contain_text("<b>Bank</b> is cheapest at about $115 a month")
    expect(page.locator(".ranking").first).to_contain_text("1%; $15 a month")
    page.get_by_label("Who it is from").first.fill("Acme")
    choose(page, "What you use now", "Acme")
    choose(page, "Kind of plan", "Tiered")
    expect(page.get_by_label("Mid-qualified price").first).to_be_visible()


def test_what_to_charge_and_whether_the_winner_changes(visit):
    page = visit("/fees?business=cafe&online=100&quote1.price=1.75%25%2B0.30&plan=quote-1")
    expect(page.locator(".verdict")).to_contain_text("change the winner, which was Stripe")
    page.get_by_label("Amount", exact=True).fill("89")
    choose(page, "The amount is", "What I want to keep")
    expect(page.locator("#fees-sale")).to_contain_text("Charge $90.89")


def test_a_bad_figure_is_named(visit):
    page = visit("/fees?debit=lots")
    expect(page.get_by_role("alert")).to_contain_text('Debit cards: "lots')
    expect(page.get_by_text("One plan up close")).to_be_hidden()


def test_two_browsers_see_only_their_own_sales(visit, browser, dashboard):
    first = visit("/fees?source=file")
    with browser.new_context() as context:
        second = context.new_page()
        second.goto(first.url)
        drop(first, "Amount,Fee\n100,9\n200,18\n")
        expect(first.locator("#fees-understood")).to_contain_text("2 card sales for $300.00")
        expect(second.get_by_text("No sales yet")).to_be_visible()
        drop(second, "Amount,Fee\n7000,210\n")
        drop(first, "Amount,Fee\n100,9\n200,18\n")
        for page, volume in [(first, "$300"), (second, "$7,000")]:
            choose(page, "What you use now", "Square Premium")
            expect(page.locator(".answer")).to_contain_text("which you use now")
            expect(page.locator("#fees-answer")).to_contain_text(f"{volume} of card sales a month")


def test_columns_are_chosen_where_they_are_not_recognised(visit):
    page = visit("/fees?source=file")
    drop(page, "Buyer,Code\nA Buyer,€10\nA Buyer,€20\n")
    expect(page.get_by_role("alert")).to_contain_text("Its columns are: Buyer, Code")
    choose(page, "Amount charged", "Code")
    expect(page.locator("#fees-understood")).to_contain_text("2 card sales for €30.00")
    expect(page.locator(".answer")).to_contain_text("No plan on file is priced in EUR")
    assert "A Buyer" not in page.content()


def test_a_doubt_is_one_step_and_nothing_carries_to_the_next_file(visit):
    page = visit("/fees?source=file")
    drop(page, "Type,Amount,Paid by\nSale,10,Card\nSale,20,Card\nZap,5,Card\nSale,7,Cash\n")
    step = page.get_by_role("group", name="Questions about the file")
    expect(step).to_contain_text("Row 4")
    expect(step.get_by_label("Neither").first).to_be_checked()
    expect(page.locator(".answer")).to_have_count(0)
    step.get_by_label("Card sales").first.check()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#fees-understood")).to_contain_text("Counted 3 Card; left out 1 Cash.")
    page.get_by_label("Months in the file").fill("5")
    expect(page.locator("#fees-answer")).to_contain_text("$7 of card sales a month")
    drop(page, "Amount\n100\n")
    expect(page.locator("#fees-answer")).to_contain_text("$100 of card sales a month")


def test_a_file_one_byte_over_the_limit_gets_a_message(visit, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(LIMIT_BYTES + 1)
    page = visit("/fees?source=file")
    page.set_input_files("input[type=file]", tmp_path / "big.csv")
    expect(page.get_by_role("alert")).to_contain_text(f"limit of {LIMIT_BYTES / 1e6:g} MB")


def test_a_simulated_merchant_is_loaded(visit, small_run):
    merchant, label = list(merchants_with_sales(small_run).items())[1]
    page = visit(f"/fees?source=run&merchant={merchant}")
    volume = label.partition(", ")[2].removesuffix(" a month")
    expect(page.locator("#fees-answer")).to_contain_text(f"{volume} of card sales a month")
    expect(page.locator("#fees-answer")).to_contain_text("you use this")


@pytest.mark.parametrize("plan", ["square", "stripe"])
def test_a_merchants_own_plan_reprices_to_what_the_run_charged(small_run, plan):
    merchants = small_run.table("merchants").set_index("merchant_id")["plan"]
    merchant = next(m for m in merchants_with_sales(small_run) if merchants[m] == plan)
    trade, name = merchant_trade(small_run, merchant)
    payments = small_run.payments.query(f"merchant_id == {merchant} and cleared_minor > 0")
    charged = Decimal(int(payments["merchant_fee_minor"].sum())) / 100
    assert compare_plans(trade, current=name).current.period_fees_on_sales == charged
