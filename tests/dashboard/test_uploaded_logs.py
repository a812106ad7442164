"""A log is uploaded, understood, replayed and compared, and is kept apart from its runs."""

import os
import shutil
import sys

import pyarrow.parquet as parquet
import pytest
from playwright.sync_api import expect

from fourparty.dashboard import uploads
from fourparty.dashboard.uploads import Uploads
from fourparty.sim.scenario.files import load_scenario

A_WHOLE_RUN_MS = 300_000
SALES = """Date,Type,Amount,Paid by,Customer email
2026-03-02,Sale,10,Card,ann@example.com
2026-03-03,Sale,20,Card,bob@example.com
2026-03-04,Zap,5,Card,cy@example.com
2026-03-05,Sale,7,Cash,di@example.com
"""


@pytest.fixture
def runs_page(serve, visit, small_run, tmp_path):
    shutil.copytree(small_run.folder, tmp_path / "runs" / "small")
    return visit("/runs", serve(tmp_path))


def drop(page, text, name="shop.csv"):
    file = {"name": name, "mimeType": "", "buffer": text.encode()}
    page.set_input_files("input[type=file]", file)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, label, option):
    page.get_by_role("textbox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_a_log_is_asked_about_replayed_compared_and_deleted(runs_page, tmp_path):
    page = runs_page
    drop(page, SALES)
    step = page.get_by_role("group", name="Questions about the file")
    step.get_by_label("Card sales").first.check()
    click(page, "Continue")
    expect(page.locator("#runs-log")).to_contain_text("3 of its 4 rows are attempts")
    expect(page.get_by_label("Length of the run")).to_have_value("3d")
    expect(page.get_by_label("Cardholders")).to_be_hidden()
    click(page, "Run")
    expect(page.locator("h1")).to_have_text("Overview", timeout=A_WHOLE_RUN_MS)
    run = tmp_path / "runs" / "shop"
    amounts = parquet.read_table(run / "payments.parquet")["amount_minor"].to_pylist()
    assert amounts == [1000, 2000, 500]
    for file in filter(os.path.isfile, run.rglob("*")):
        is_table = file.suffix == ".parquet"
        held = parquet.read_table(file).to_pydict() if is_table else file.read_bytes()
        assert "ann@example" not in str(held)

    def compare():
        page.locator("nav").get_by_role("link", name="Compare").click()
        choose(page, "Pairs of runs", "1 (cannot tell noise)")
        page.get_by_label("Change in B only").fill("fees.plan = stripe")
        click(page, "Compare")

    page.get_by_role("link", name="Change settings").click()
    expect(page.locator("#runs-log")).to_contain_text("3 of its 4 rows are attempts")
    click(page, "Delete the uploaded log")
    expect(page.get_by_label("Cardholders")).to_be_visible()
    assert [path.name for path in (tmp_path / "uploaded-logs").iterdir()] == [".gitignore"]
    compare()
    expect(page.get_by_role("alert")).to_contain_text("shop.csv is no longer kept")

    page.locator("nav").get_by_role("link", name="Runs").click()
    drop(page, SALES)
    expect(step).to_be_visible()
    compare()
    expect(page.locator(".lead")).to_contain_text("A is shop. B is", timeout=A_WHOLE_RUN_MS)


def test_columns_and_the_order_of_dates_are_chosen_on_the_page(runs_page):
    page, told = runs_page, runs_page.locator("#runs-log")
    drop(page, "a,b,c,is_fraud\n01/02/2026 10:00,7,12.50,0\n02/02/2026 11:00,8,30.00,1\n")
    expect(told).to_contain_text("looks like the amount. Choose the columns below.")
    choose(page, "Amount", "c")
    choose(page, "Order of dates", "Day first: 31/01/2026")
    page.get_by_label("One step").fill("long")
    click(page, "Read again")
    expect(page.locator("[data-refused] label")).to_have_text(["One step"])
    page.get_by_label("One step").fill("")
    click(page, "Read again")
    expect(told).to_contain_text("from 2026-02-01 to 2026-02-02, 1 labelled as fraud")
    assert "--" not in page.locator("#page .card").first.inner_text()
    with page.expect_download(timeout=A_WHOLE_RUN_MS) as saved:
        click(page, "Download a fitted scenario")
    assert load_scenario(saved.value.path()).merchants[0].ticket_minor == 2125


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_an_upload_is_private_and_its_name_is_no_path(tmp_path):
    kept = Uploads(tmp_path / "logs").keep("../../<a>.csv", b"abc")
    assert kept == tmp_path / "logs" / "ba7816bf8f01" / "_a_.csv"  # the SHA-256 of "abc"
    modes = [path.stat().st_mode & 0o777 for path in (kept, *kept.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]


def test_the_oldest_uploads_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_KEPT", 3)
    monkeypatch.setattr(uploads, "MOST_BYTES", 10)
    logs = Uploads(tmp_path / "logs")
    for second, name in enumerate("abcd"):
        os.utime(logs.keep(name, name.encode()), (second, second))
    assert [path.name for path in logs.files()] == ["d", "c", "b"]
    logs.keep("e", b"123456789")
    assert [path.name for path in logs.files()] == ["e", "d"]
