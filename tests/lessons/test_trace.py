import json
import shutil
import sys
from decimal import Decimal

import pytest

from fourparty.cli.main import main


@pytest.fixture
def trace(monkeypatch, capsys):
    def trace(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["fourparty", "trace", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        assert exit.value.code == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return trace


def test_no_argument_lists_the_lessons(trace):
    assert "timeout-reversal" in trace()
    assert json.loads(trace("--json"))["lessons"][0]["name"] == "purchase"


def test_the_terminal_masks_the_number(trace):
    printed = trace("Purchase", "--fields")
    assert "400000******0002" in printed and "Retrieval reference" in printed
    assert "4000000000000002" not in printed


def test_json_has_the_fixed_names(trace):
    steps = json.loads(trace("purchase", "--set", "purchase.amount=200", "--json"))["steps"]
    assert [steps[0][key] for key in ("from", "to", "iso8583")] == ["cardholder", "merchant", None]
    assert steps[1]["iso8583"].startswith("0100") and steps[1]["title"]
    assert steps[-1]["balances"]["merchant:0:bank"] == "195.50"
    assert sum(map(Decimal, steps[-1]["balances"].values())) == 0


def test_any_payment_of_a_run(trace, small_run):
    story = json.loads(trace(small_run.folder, "1,200", "--json"))
    assert 1200 in story["payment_ids"]
    assert "chose to" in story["details"][1]["note"]


def test_mermaid_keeps_a_name_as_text(trace):
    lines = trace("purchase", "--mermaid", "--set", "merchant.name=<b>A; B</b> #1").splitlines()
    assert lines[0] == "sequenceDiagram"
    assert "    participant merchant as #60;b#62;A#59; B#60;/b#62; #35;1" in lines
    assert "    acquirer->>issuer: The issuer keeps $1.75" in lines
    assert "    acquirer->>gateway: The suppliers are paid" in lines
    assert "    Note over merchant: +$97.59" in lines


def test_an_export_works_offline_and_keeps_text_as_text(trace, tmp_path, page):
    name, path = "</script><img src=x>", tmp_path / "slides" / "lesson.html"
    trace("purchase", "--html", path, "--set", f"merchant.name={name}", "--set", f"title={name}")
    assert "4000000000000002" not in path.read_text(encoding="utf-8")
    page.goto(f"{path.as_uri()}#step=8")
    assert page.inner_text(".words .text").startswith(name)
    page.keyboard.press("End")
    assert "+$97.59" in page.inner_text(".totals")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollHeight") <= 720


def test_mistakes_are_named(trace, small_run):
    folder = small_run.folder
    for arguments, message in [
        (["purchas"], 'Did you mean "purchase"?'),
        (["baseline"], "is a scenario"),
        ([folder], "Add a payment's id"),
        ([folder, "first"], "is not an id"),
        ([folder, 10**9], "has no payment"),
        ([folder, 0, "--set", "seed=2"], "cannot be changed"),
        (["purchase", "--html", "purchase.toml"], "ends in .html"),
        (["--mermaid"], "Name a lesson first"),
    ]:
        assert message in trace(*arguments, status=2)


def test_checking_a_lesson_says_what_it_is(tmp_path, monkeypatch, capsys):
    path = tmp_path / "coffee.toml"
    path.write_text('extends = "purchase"', encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["fourparty", "scenarios", "check", str(path)])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "is a valid lesson" in capsys.readouterr().out


def test_a_column_that_is_gone_is_named(trace, small_run, tmp_path):
    folder = shutil.copytree(small_run.folder, tmp_path / "run")
    small_run.table("merchants").drop(columns="mcc").to_parquet(folder / "merchants.parquet")
    assert 'merchants.parquet: is damaged: it has no "mcc"' in trace(folder, 0, status=2)
