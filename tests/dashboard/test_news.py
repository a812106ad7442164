"""One click starts one job, and no job, wait or stopped server goes unmentioned."""

import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect

from fourparty.dashboard.jobs import Job
from fourparty.dashboard.progress import status

TINY = "duration=1d&population.cardholders=100&fraud.model=none&name=tiny"
A_WHOLE_RUN_MS = 300_000


@pytest.fixture
def own_server(serve, small_run, tmp_path):
    shutil.copytree(small_run.folder, tmp_path / "runs" / "small")
    return serve(tmp_path)


def go_to(page, title):
    page.locator("nav").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("h1")).to_have_text(title)


def test_a_double_click_starts_one_job_which_compare_remembers(own_server, visit, tmp_path):
    page = visit("/compare?b=built-in:baseline", own_server)
    expect(page.get_by_role("textbox", name="B", exact=True)).to_have_value("baseline")
    page.get_by_role("button", name="Compare", exact=True).dblclick(delay=50)
    expect(page.get_by_role("progressbar")).to_have_count(1)
    go_to(page, "Learn")
    expect(page.locator("#under-way p")).to_have_text(
        ["Comparison of small vs baseline is under way"]
    )
    go_to(page, "Compare")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. Nothing was saved.")).to_be_visible()
    assert list((tmp_path / "comparisons").iterdir()) == []


def test_jobs_that_end_elsewhere_are_shown_and_listed(own_server, visit, page, tmp_path):
    visit(f"/runs?{TINY}", own_server)
    page.get_by_role("button", name="Run", exact=True).dblclick(delay=50)
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    page.reload()  # after which the card no longer opens the result
    expect(page.locator("#runs-earlier")).to_contain_text("tiny", timeout=A_WHOLE_RUN_MS)
    assert sorted(path.name for path in (tmp_path / "runs").iterdir()) == ["small", "tiny"]

    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text(re.compile(r" · \d+%"))).to_be_visible()
    go_to(page, "Learn")
    (scratch,) = (tmp_path / "runs").glob(".job-*")
    shutil.rmtree(scratch)
    scratch.touch()  # so that the result cannot be saved
    failure = page.get_by_role("alert")
    expect(failure).to_contain_text("It could not finish", timeout=A_WHOLE_RUN_MS)
    page.reload()
    expect(failure).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(failure).to_have_count(0)


def test_a_cancel_that_comes_too_late_says_that_the_result_was_saved(tmp_path):
    job = Job("Run", partial(print), tmp_path, state="done")
    job.cancelled.set()
    assert status(job).children[0].startswith("Too late to cancel: it finished and was saved")


def test_a_slow_answer_and_a_stopped_server_are_shown(browser, dashboard):
    with browser.new_context() as context:  # not `page`, which allows no failed request
        page, held = context.new_page(), []
        page.goto(f"{dashboard}/money?run=small")
        page.get_by_role("textbox", name="Show the books of").click()
        page.route("**/*", lambda route: held.append(route))
        page.get_by_role("option").last.click()
        page.wait_for_function(
            "getComputedStyle(document.querySelector('.shell'), '::after').visibility == 'visible'"
        )
        chosen = page.get_by_role("textbox", name="Show the books of").input_value()

        page.route("**/*", lambda route: route.abort())
        for route in held:
            route.abort()
        expect(page.get_by_role("alert")).to_contain_text("The dashboard has stopped")
        expect(page.locator("#page")).to_have_css("opacity", "0.45")

        page.unroute_all()
        expect(page.locator("#money-statement")).to_contain_text(chosen)
        expect(page.get_by_role("alert")).to_have_count(0)
