"""The frame around the pages, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from fourparty.dashboard.pages import PAGES

# Text that a page shows only when a value was not formatted.
RAW = re.compile(r"\b(nan|NaN|undefined|null|Decimal)\b|\d\.\d{7}|\de[-+]\d|[a-z]_(minor|ms)\b")
BAR_COLOUR = "getComputedStyle(document.querySelector('.barlayer .point path')).fill"
ON_PAPER = f"""{{
  folded: document.querySelectorAll('details:not([open])').length,
  misfits: [...document.querySelectorAll('figure.plot')].filter((figure) =>
    figure.querySelector('.main-svg')?.clientWidth !== figure.clientWidth).length,
  cut: [...document.querySelectorAll('.scroller')].filter((table) =>
    table.scrollWidth > table.clientWidth).length,
  bar: {BAR_COLOUR},
}}"""


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.module)
def test_every_page_is_whole_on_a_phone_in_the_dark(page, visit, entry):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    visit(entry.path)
    expect(page).to_have_title(f"{entry.title} · fourparty")
    expect(page.locator("nav [aria-current]")).to_have_text(entry.title)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert not RAW.search(page.inner_text("main"))


def test_the_open_run_is_in_the_address_and_follows_the_menu(visit, dashboard):
    page = visit("/")
    expect(page).to_have_url(f"{dashboard}/?run=small")
    page.get_by_role("link", name="Money").click()
    expect(page.locator("h1")).to_have_text("Money")
    expect(page).to_have_url(f"{dashboard}/money?run=small")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Overview")


def test_the_keyboard_alone_reaches_a_page_and_lands_on_its_heading(visit):
    page = visit("/")
    for _ in range(3):  # the switch for light and dark, Overview, Network
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Network", level=1)).to_be_focused()


def test_charts_turn_dark_without_asking_the_server(visit):
    page, requests = visit("/"), []
    assert page.evaluate(BAR_COLOUR) == "rgb(23, 105, 181)"
    page.on("request", lambda request: requests.append(request))
    page.get_by_label("Switch between light and dark").click()
    page.wait_for_function(f"{BAR_COLOUR} === 'rgb(90, 167, 238)'")
    asked = [request.post_data_json for request in requests if "_dash" in request.url]
    by_the_clock = {"pulse.data", "arrived.data"}  # the news of jobs may come at any moment
    assert not [call for call in asked if not (call and by_the_clock & {*call["changedPropIds"]})]


def test_the_report_prints_unfolded_with_each_chart_in_its_place(page, small_run):
    page.emulate_media(color_scheme="dark")
    page.goto((small_run.folder / "report.html").as_uri())
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {ON_PAPER}))")
    page.pdf()
    assert page.evaluate("printed") == {
        "folded": 0,
        "misfits": 0,
        "cut": 0,
        "bar": "rgb(23, 105, 181)",
    }
    assert page.locator("details:not([open])").count() > 0


def test_an_unknown_page_or_run_says_so(visit, small_run):
    expect(visit("/nowhere").locator("h1")).to_have_text("No such page")
    page = visit(f"/?run={small_run.folder.as_posix()}")
    expect(page.get_by_role("alert")).to_contain_text("There is no run called")
