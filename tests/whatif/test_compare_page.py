"""The Compare page and the two reports, in a real browser."""

import pytest
from playwright.sync_api import expect

from fourparty import sim

HOSTILE = "<script>alert(1)</script>"


def open_report(page, folder):
    page.goto((folder / "report.html").resolve().as_uri())
    page.wait_for_selector("figure svg")
    page.wait_for_function("!document.querySelector('figure[aria-busy]')")


def test_the_page_compares_and_hands_over_the_report(serve, page, folder):
    sim.run("tiny", folder / "runs" / "tiny")
    page.goto(f"{serve(folder)}/compare")
    start = page.get_by_role("button", name="Compare", exact=True)
    for typed, message in (("", "A and B are the same"), ("fees.files = x.toml", "cannot be set")):
        page.get_by_label("Change in B only").fill(typed)
        start.click()
        expect(page.get_by_role("alert")).to_contain_text(message)

    page.get_by_label("Change in B only").fill("fees.regulation = eu-caps")
    start.click()
    page.wait_for_selector(".answer", timeout=180_000)
    expect(page.locator(".answer")).to_contain_text("more than noise")
    expect(page.get_by_role("row").filter(has_text="Issuers' profit")).to_contain_text("Lower")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    (saved,) = (folder / "comparisons").iterdir()
    assert download.value.path().read_bytes() == (saved / "report.html").read_bytes()

    page.get_by_role("link", name="New comparison").click()
    expect(page.get_by_role("link", name=saved.name)).to_be_visible()
    page.goto(page.url.partition("?")[0] + f"?result=../comparisons/{saved.name}")
    expect(page.get_by_text("There is no comparison called")).to_be_visible()


def test_a_comparisons_report_stands_alone_and_shows_names_as_text(page):
    changes = {"fees.regulation": "eu-caps", "name": "=1+1"}
    result = sim.compare("tiny", overrides={"name": HOSTILE}, changes=changes, runs=2, workers=1)
    open_report(page, result.folder)
    expect(page.locator("h1")).to_have_text(f"=1+1 against {HOSTILE}")
    for words in ("seeds 1 to 2", "Interchange as of", "Passed by every run", "Student's t"):
        expect(page.locator("main")).to_contain_text(words)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download Fees as CSV").click()
    interchange = result.as_json()["measures"]["interchange"]
    assert f"Interchange,dollars,{interchange['a']}," in download.value.path().read_text("utf-8")
    assert ",'=1+1," in (result.folder / "results.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("vary", "drawn"),
    [
        (["fraud.rate=1%,5%"], ".scatterlayer .js-fill"),
        (["fraud.rate=1%,5%", "fees.regulation=us,eu-caps"], ".heatmaplayer image"),
    ],
)
def test_a_sweeps_report_has_a_band_or_a_heat_map(page, vary, drawn):
    result = sim.sweep("tiny", vary, "out", runs=2, measures=["approval_rate"], workers=1)
    open_report(page, result.folder)
    assert page.locator("figure").first.locator(drawn).count() == 1
