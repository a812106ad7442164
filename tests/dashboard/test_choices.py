"""What the user chose survives a reload and a trip through the menu, and a link carries it."""

import pytest
from playwright.sync_api import expect

from fourparty.dashboard.pages import PAGES

# These have no list to choose from, as a test below checks.
WITHOUT_LISTS = ("overview", "validation", "learn")
WITH_CHOICES = [entry for entry in PAGES if entry.module not in WITHOUT_LISTS]
IDLE = "!document.querySelector('[data-dash-is-loading=true]')"
# What a page's controls hold, and what it says.
SHOWN = """() => [...document.querySelectorAll('#page :is(input, textarea, [role=slider])')]
  .map((control) => control.ariaValueNow ?? control.value)
  .concat([...document.querySelectorAll('#page :is(.answer, .value, h3)')].map((e) => e.innerText))
  .join('|')"""


def choose(page, label, option):
    page.get_by_role("textbox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def go_to(page, title):
    page.locator("nav").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("h1")).to_have_text(title)


def settled(page):
    """What is shown, once no answer is on its way."""
    before = None
    while before != (shown := page.evaluate(SHOWN)):
        before = shown
        page.wait_for_timeout(500)  # longer than the editor's pause
        page.wait_for_function(IDLE)
    return shown


@pytest.mark.parametrize("entry", WITH_CHOICES, ids=lambda entry: entry.module)
def test_a_pages_choices_outlast_the_menu_and_a_reload(visit, entry):
    page = visit(f"{entry.path}?run=small")
    untouched = settled(page)
    lists = page.locator("#page .mantine-Select-input:visible")
    lists.first.click()
    page.get_by_role("option").nth(1).click()
    settled(page)
    lists.last.click()
    page.get_by_role("option").last.click()
    for slider in page.get_by_role("slider").all():
        slider.press("ArrowLeft")
    chosen = settled(page)
    assert chosen != untouched

    go_to(page, "Learn")
    go_to(page, entry.title)
    assert settled(page) == chosen
    page.reload()
    expect(page.locator("h1")).to_have_text(entry.title)
    assert settled(page) == chosen


@pytest.mark.parametrize("path", [e.path for e in PAGES if e.module in WITHOUT_LISTS])
def test_a_page_that_is_left_out_has_nothing_to_choose(visit, path):
    expect(visit(f"{path}?run=small").locator("#page .mantine-Select-input")).to_have_count(0)


def test_a_sales_file_and_what_was_said_of_it_stay_until_the_page_is_reset(visit):
    page = visit("/fees?run=small&source=file")
    sales = b"Amount,Fee\n100,9\n200,18\n"
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "", "buffer": sales})
    expect(page.locator("#fees-answer")).to_contain_text("$300 of card sales a month")
    page.get_by_label("Months in the file").fill("2")
    expect(page.locator("#fees-answer")).to_contain_text("$150 of card sales a month")
    go_to(page, "Learn")
    go_to(page, "Fees")
    expect(page.locator("#fees-answer")).to_contain_text("$150 of card sales a month")
    page.reload()
    expect(page.locator("#fees-understood")).to_contain_text("a.csv")
    page.get_by_label("Months in the file").fill("3")
    expect(page.locator("#fees-answer")).to_contain_text("$100 of card sales a month")
    page.get_by_role("button", name="Reset page").click()
    page.get_by_text("My sales file").click()
    expect(page.get_by_text("No sales yet")).to_be_visible()


def test_a_link_is_copied_and_a_page_is_reset(visit, dashboard):
    page = visit("/compare?run=small&runs=many")
    expect(page.get_by_role("textbox", name="Pairs of runs")).to_have_value("5")
    choose(page, "Pairs of runs", "10")
    expect(page).to_have_url(f"{dashboard}/compare?run=small&runs=10")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.get_by_role("button", name="Reset page").click()
    expect(page.get_by_role("textbox", name="Pairs of runs")).to_have_value("5")


def test_another_scenario_keeps_nothing_typed_for_the_last_until_back(visit):
    page = visit("/runs")
    editor = page.get_by_label("The whole scenario")
    editor.fill('pos.timeout = "45s"')
    page.get_by_label("Seed").fill("77")
    page.wait_for_url("**text=*77*")
    choose(page, "Scenario", "skimmer")
    expect(page.get_by_label("Name", exact=True)).to_have_value("skimmer")
    expect(page.get_by_label("Seed")).to_have_value("1")
    assert "45s" not in editor.input_value()
    page.go_back()
    expect(page.get_by_label("Seed")).to_have_value("77")
    expect(editor).to_have_value('pos.timeout = "45s"\nseed = 77\n')


def test_a_lesson_is_played_again_around_an_open_list(visit):
    page = visit("/learn?run=small&lesson=purchase#step=last")
    page.get_by_label("Amount", exact=True).fill("200")
    plan = page.get_by_role("textbox", name="Merchant's plan")
    plan.click()
    expect(page.locator(".totals")).to_contain_text("+$195.50")
    page.wait_for_timeout(300)
    expect(plan).to_be_focused()
    page.get_by_role("option", name="Square Free").click(timeout=2_000)
    expect(page.locator(".totals")).to_contain_text("+$194.65")  # 2.6% + $0.15

    page.get_by_label("Amount", exact=True).press("PageUp")
    expect(page.locator(".player.ended")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator(".player.ended")).to_have_count(1)
