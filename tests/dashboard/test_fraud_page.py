import shutil

import pytest
from playwright.sync_api import expect

from fourparty.sim.fraud_review import review_fraud
from fourparty.sim.running import run
from fourparty.sim.store.run import Run

TINY = {"duration": "2d", "population.cardholders": 60, "fraud.rate": "5%"}


def cell(page, matrix, name):
    return page.locator("table.matrix").nth(matrix).locator(f"[data-cell={name}] .count")


@pytest.fixture
def add_run(dashboard_folder):
    """Puts a tiny run where the shared dashboard finds it, until the test ends."""
    runs = dashboard_folder / "runs"
    before = set(runs.iterdir())
    yield lambda name, changes: run("baseline", runs / name, overrides=TINY | changes)
    for folder in set(runs.iterdir()) - before:
        shutil.rmtree(folder)


def test_the_page_shows_the_runs_matrix_and_every_part(visit, small_run):
    page = visit("/fraud")
    for name, count in small_run.summary["fraud"]["confusion"].items():
        expect(cell(page, 0, name)).to_have_text(f"{count:,}")
    parts = "Specificity|accuracy means nothing|ignores feedback|Recall by attack|Leaderboard|Drift"
    more = "Precision-recall curves|ROC curves|The decision tree as rules|have in common|Raised it"
    for words in f"{parts}|{more}".split("|"):
        expect(page.get_by_text(words).first).to_be_visible()
    expect(page.locator("figure.plot .main-svg").first).to_be_visible()


def test_the_slider_moves_the_matrix_and_the_money(visit, small_run):
    page, payments = visit("/fraud"), small_run.payments
    expect(page.get_by_text("the cheapest threshold", exact=True)).to_be_visible()
    page.get_by_role("slider").press("End")
    missed = payments.amount_minor[payments.is_fraud & (payments.fraud_score < 0.95)]
    expect(cell(page, 1, "fn")).to_have_text(f"{len(missed):,}")
    cost = page.locator(".headline", has_text="Missed fraud")
    expect(cost).to_contain_text(f"${((missed + 2_500).sum() + 50) // 100:,}")


def test_any_payment_is_explained_and_a_bad_id_is_refused(visit, small_run):
    payment = small_run.payments.dropna(subset="fraud_score").iloc[40]
    page = visit(f"/fraud?payment={payment.payment_id}")
    reasons = page.locator("#fraud-reasons")
    expect(reasons).to_contain_text(f"${payment.amount_minor / 100:,.2f}")
    for typed, message in ("99999999", "There is no payment"), ("<b>x", "must be a whole number"):
        page.get_by_label("Or any payment id").fill(typed)
        expect(reasons).to_contain_text(message)
    page.locator("#fraud-example").click()
    page.get_by_role("option", name="Worst false alarm").click()
    expect(reasons).to_contain_text("Genuine")


def test_the_victims_of_one_attack_can_be_chosen(visit):
    page = visit("/fraud")
    before = page.locator("#fraud-common-points").text_content()
    page.locator("#fraud-victims").click()
    page.get_by_role("option", name="Skimming").click()
    expect(page.locator("#fraud-common-points")).not_to_have_text(before)


def test_a_rerun_uses_the_chosen_threshold(visit, add_run, dashboard_folder):
    add_run("ruled", {"name": "ruled", "fraud.model": "rules"})
    page = visit("/fraud?run=ruled")
    page.get_by_role("slider").press("End")
    expect(page.locator("#fraud-cut-off .headline").first).to_contain_text("95%")
    page.get_by_role("button", name="Rerun with this threshold").click()
    page.wait_for_url("**/fraud?run=ruled-2")
    assert Run(dashboard_folder / "runs" / "ruled-2").scenario.fraud.threshold == 0.95
    expect(page.get_by_text("it declines from a score of 95%")).to_be_visible()
    for name, policy in ("ruled", "Least expected cost"), ("ruled-2", "Decline from 95%"):
        cost_minor = review_fraud(Run(dashboard_folder / "runs" / name)).in_force.cost_minor
        row = page.get_by_role("row").filter(has_text=policy)
        expect(row).to_contain_text(f"${(cost_minor + 50) // 100:,}")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"fraud.model": "none"}, "No model judged this run"),
        ({"fraud.rate": "0%", "fraud.warm_up": "5d"}, "had no fraud to catch"),
        ({"fraud.warm_up": 0}, "Gradient boosting had nothing to learn from"),
        ({"fraud.model": "none", "fraud.challengers": ["rules"]}, "Leaderboard"),
        (
            {"fraud.model": "rules", "fraud.challengers": ["svm"], "duration": "1s"},
            "No payment reached",
        ),
    ],
)
def test_runs_with_little_to_show(visit, add_run, changes, words):
    add_run("sparse", changes)
    page = visit("/fraud?run=sparse")
    expect(page.get_by_text(words).first).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
