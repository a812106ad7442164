"""The Overview, Network and Money pages and the report, against the run's own tables."""

import csv
import json
import shutil

import pytest
from playwright.sync_api import expect

from fourparty.sim.running import run

SCRIPT = "<script>alert(1)</script>"
OUTAGE = {
    "name": SCRIPT,
    "description": "<img src=x>",
    "start": "2026-06-05 10:00",
    "duration": "4h",
    "population.cardholders": 5_000,
    "fraud": {"rate": "0%", "model": "none"},
    "issuer": {"servers": 1, "service": "9s"},
    "incidents": [{"actor": "issuer-1", "start": "2h", "duration": "30min", "down": True}],
}
SILENCE = {"duration": "1s", "population.cardholders": 1, "fraud.model": "none"}


@pytest.fixture(scope="module", autouse=True)
def more_runs(dashboard_folder, small_run):
    runs = dashboard_folder / "runs"
    run("baseline", runs / "outage", overrides=OUTAGE)
    run("baseline", runs / "silence", overrides=SILENCE)
    for name in ("=1+1", "torn", "failed"):
        shutil.copytree(small_run.folder, runs / name)
    (runs / "torn" / "timeline.parquet").write_bytes(b"torn")
    (runs / "=1+1" / "summary.json").write_bytes(b"{")
    check = {"title": "Books balance", "passed": False, "problem": "Entry 7 is a cent out."}
    failed = small_run.summary | {"audit": {"passed": False, "checks": [check]}}
    (runs / "failed" / "summary.json").write_text(json.dumps(failed), encoding="utf-8")


def headline(page, label):
    return page.locator(f".headline:has(dt:text-is('{label}')) .value").first


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def saved_rows(page, title):
    with page.expect_download() as saved:
        card(page, title).get_by_role("button").click()
    return list(csv.reader(saved.value.path().read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("where", ["dashboard", "report"])
def test_the_headlines_agree_with_the_payments(page, visit, small_run, where):
    visit("/") if where == "dashboard" else page.goto((small_run.folder / "report.html").as_uri())
    payments = small_run.payments
    expect(headline(page, "Attempts")).to_have_text(f"{len(payments):,}")
    expect(headline(page, "Approved")).to_have_text(f"{payments.approved.mean():.1%}")
    expect(headline(page, "Sales")).to_have_text(f"${payments.cleared_minor.sum() / 100:,.0f}")
    frauds = sum(int(page.inner_text(f"[data-cell={cell}] .count")) for cell in ("tp", "fn"))
    assert frauds == (payments.is_fraud & payments.fraud_score.notna()).sum()
    expect(card(page, "Throughput over time").locator(".js-fill").first).to_be_visible()


def test_an_incident_is_shaded_at_its_own_hour_in_any_time_zone(visit):
    page = visit("/network?run=outage")
    shape = page.evaluate("document.querySelector('.js-plotly-plot').layout.shapes[0]")
    assert (shape["x0"], shape["x1"]) == ("2026-06-05T12:00:00.000", "2026-06-05T12:30:00.000")
    expect(page.locator(".answer")).to_contain_text("was down for 30 min from 5 Jun 2026, 12:00")
    expect(page.locator(".answer")).to_contain_text("Issuer 1 was the bottleneck")


def test_any_actor_can_be_looked_at(visit):
    page = visit("/network?run=outage")
    expect(card(page, "Issuer 1: queue depth").locator(".js-line")).to_be_visible()
    page.get_by_role("textbox", name="Actor").click()
    page.get_by_role("option", name="Gateway").click()
    expect(card(page, "Gateway: queue depth")).to_contain_text("No message had to wait")
    expect(card(page, "Gateway: latency").locator(".scatterlayer .trace")).to_have_count(3)


def test_the_money_adds_up_to_the_cent(visit):
    page = visit("/money")
    page.get_by_role("textbox", name="Show the books of").click()
    page.get_by_role("option", name="Acquirer").click()
    page.get_by_text("Every party in one table").click()
    for title in (
        "From authorized to paid out",
        "Profit and loss: Acquirer",
        "Every party's books",
    ):
        *lines, total = [round(float(row[-1]) * 100) for row in saved_rows(page, title)[1:]]
        assert sum(lines) == total
    assert total == 0


@pytest.mark.parametrize("path", ["/", "/network", "/money"])
def test_a_run_with_no_payments_says_so(visit, path):
    page = visit(f"{path}?run=silence")
    expect(page.locator(".empty").first).to_be_visible()
    expect(page.locator("figure, [role=alert]:visible")).to_have_count(0)


def test_markup_in_a_name_stays_text(visit, dashboard_folder):
    page = visit("/?run=outage")
    expect(page.locator(".context")).to_contain_text(SCRIPT)
    page.goto((dashboard_folder / "runs" / "outage" / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text(SCRIPT)
    expect(page.locator(".lead")).to_have_text("<img src=x>")
    expect(page.locator("pre")).to_contain_text("incidents[1].actor = issuer-1")


def test_a_damaged_run_names_its_file_and_spoils_no_other(visit):
    expect(visit("/?run=torn").get_by_role("alert")).to_contain_text("timeline.parquet: is damaged")
    rows = {row[0]: row[-1] for row in saved_rows(visit("/runs"), "Earlier runs")}
    assert (rows["'=1+1"], rows["failed"], rows["small"]) == ("Damaged", "Failed", "Passed")


@pytest.mark.parametrize("path", ["/", "/money"])
def test_a_failed_audit_is_the_first_thing_said(visit, path):
    page = visit(f"{path}?run=failed")
    expect(page.get_by_role("alert")).to_contain_text("Entry 7 is a cent out.")


def test_the_arrow_keys_show_a_charts_values(visit):
    chart = visit("/").get_by_role("img", name="Throughput over time")
    reading = chart.locator(".hoverlayer")
    chart.press("ArrowRight")
    expect(reading).to_contain_text("1 Jun")
    chart.press("ArrowLeft")  # round to the last point
    expect(reading).to_contain_text("7 Jun")
    chart.press("Tab")
    expect(reading).to_have_text("")
