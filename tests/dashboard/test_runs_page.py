"""Starting, cancelling and saving runs from the browser."""

import shutil

import pytest
from playwright.sync_api import expect

from fourparty.core.errors import InputError
from fourparty.dashboard.scenario_form import changed, typed_changes
from fourparty.sim.scenario.files import load_scenario
from fourparty.sim.store.run import Run

A_WHOLE_RUN_MS = 300_000


def choose(page, label, option):
    page.get_by_role("textbox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_a_new_user_sees_progress_and_then_the_baseline(serve, visit, tmp_path):
    folder = tmp_path / "mes données"
    folder.mkdir()
    page = visit("/", serve(folder))
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("True positives")).to_be_visible(timeout=A_WHOLE_RUN_MS)
    expect(page.locator(".context")).to_contain_text("baseline · 10,000 cardholders · 30 days")
    assert [path.name for path in (folder / "runs").iterdir()] == ["baseline"]


def test_cancelling_the_first_run_leaves_nothing_and_a_way_on(serve, visit, tmp_path):
    server = serve(tmp_path)
    page = visit("/", server)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. Nothing was saved.")).to_be_visible()
    assert list((tmp_path / "runs").iterdir()) == []
    visit("/money", server).get_by_role("link", name="Choose a scenario").click()
    expect(page.get_by_text("There is no finished run yet")).to_be_visible()


def test_a_file_is_chosen_changed_and_run(serve, visit, small_run, tmp_path):
    shutil.copytree(small_run.folder, tmp_path / "runs" / "small")
    (tmp_path / "mine.toml").write_text('duration = "2d"\nfraud.model = "none"', encoding="utf-8")
    page = visit("/runs", serve(tmp_path))
    choose(page, "Scenario", "mine.toml")
    expect(page.get_by_label("Length of the run")).to_have_value("2d")
    page.get_by_label("Cardholders").fill("200")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("h1")).to_have_text("Overview", timeout=A_WHOLE_RUN_MS)
    expect(page.locator(".context")).to_contain_text("mine · 200 cardholders · 2 days")
    assert Run(tmp_path / "runs" / "mine").summary["audit"]["passed"]

    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="small").click()
    expect(page.locator(".context")).to_contain_text("small · 1,000 cardholders")


def test_the_saved_file_holds_the_changes(visit, small_run):
    page = visit("/")
    page.get_by_role("link", name="Change settings").click()
    editor = page.get_by_label("The whole scenario")
    editor.fill('# a slow till\npos.timeout = "45 seconds"\n' + editor.input_value())
    page.get_by_label("Fraud rate").fill("1,5 %")
    choose(page, "Stand-in", "Off")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save scenario file").click()
    changes = {"fraud.rate": "1.5%", "network.stand_in.enabled": False, "pos.timeout": "45s"}
    assert saved.value.suggested_filename == "small.toml"
    assert load_scenario(saved.value.path()) == load_scenario(small_run.scenario, None, changes)


def test_every_mistake_is_reported_and_nothing_typed_is_lost(visit):
    page = visit("/runs")
    page.get_by_label("Length of the run").fill("30")
    page.get_by_label("Cardholders").fill("1,000,000,000")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("is not a length of time")
    expect(page.get_by_role("alert")).to_contain_text("is over the limit")
    expect(page.get_by_label("Length of the run")).to_have_value("30")
    expect(page.locator("[data-refused] label")).to_have_text(["Length of the run", "Cardholders"])


def test_the_fields_and_the_text_follow_each_other(visit):
    page = visit("/runs")
    editor = page.get_by_label("The whole scenario")
    editor.fill('[fraud]\nrate = "2%"  # high\n')
    expect(page.get_by_label("Fraud rate")).to_have_value("2%")
    page.get_by_label("Fraud rate").fill("3%")
    page.get_by_label("Cardholders").fill("2,000")
    expect(editor).to_have_value('population.cardholders = 2000\n[fraud]\nrate = "3%"  # high\n')
    page.get_by_label("Cardholders").fill("")
    expect(editor).to_have_value('[fraud]\nrate = "3%"  # high\n')
    expect(page.get_by_label("Cardholders")).to_have_attribute("placeholder", "10,000")
    editor.fill("seed = ")
    expect(page.get_by_label("Seed")).to_be_disabled()


def test_a_mistake_is_marked_at_its_line_and_a_click_goes_there(visit):
    page = visit("/runs")
    editor = page.get_by_label("The whole scenario")
    editor.fill('seed = 2\n[pos]\ntimeout = "<b>soon</b>"\n')
    expect(page.locator(".gutter .marked")).to_have_text(["3"])
    expect(page.get_by_role("alert")).to_contain_text('"<b>soon</b>" is not a length of time')
    page.get_by_role("button", name="Line 3").click()
    expect(editor).to_be_focused()
    assert editor.evaluate("box => box.selectionStart") == 9 + 6
    editor.fill("seed = 2")
    expect(page.locator(".gutter .marked")).to_have_count(0)


def test_named_merchants_alone_have_no_cardholders_field(visit):
    page = visit("/runs?scenario=built-in:my-shop")
    expect(page.get_by_label("Length of the run")).to_have_value("30d")
    expect(page.get_by_label("Cardholders")).to_be_hidden()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("pos.timeout = soon", 'More: pos.timeout: "soon" is not a length of time'),
        ("nonsense", 'More: "nonsense" has no value'),
    ],
)
def test_a_box_of_changes_owns_its_mistakes(text, problem):
    with pytest.raises(InputError, match=f"^{problem}"):
        changed(load_scenario(), {"More": text})


def test_tables_can_be_pasted_from_a_scenario_file():
    typed = 'seed = 2\n[fees.shifts.more]\nadd = "10bp"\n[[incidents]]\nactor = "visa"'
    assert typed_changes(typed) == {
        "seed": "2",
        "fees.shifts.more.add": "10bp",
        "incidents": [{"actor": "visa"}],
    }
