"""A scenario's text: editing it, placing its mistakes, and what it may name."""

from pathlib import Path
from typing import get_args

import pytest

from fourparty.core.errors import InputError
from fourparty.core.settings import table_of
from fourparty.dashboard.drafts.editing import edited, parsed
from fourparty.dashboard.drafts.loading import FILE_KEYS, scenario_of, settings_of
from fourparty.dashboard.drafts.marks import marks
from fourparty.dashboard.drafts.opening import opening_text
from fourparty.dashboard.workspace import Workspace
from fourparty.sim.scenario.files import BUILT_IN, built_in_scenarios, load_scenario
from fourparty.sim.scenario.schema import Scenario

BASELINE = BUILT_IN / "baseline.toml"
INCIDENT = '[[incidents]]\nactor = "{}"\nstart = "{}"\nduration = "1h"\ndown = true\n'


@pytest.fixture
def place(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return Workspace.at(None)


def load(text, place, source=BASELINE):
    return scenario_of(settings_of(text, source, place), source)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("", "1%", 'fraud.rate = "1%"\n'),
        ("[Fraud]\nRate = 0 # none\n", "1%", '[Fraud]\nRate = "1%" # none\n'),
        ("[fraud]\n\n[pos]\n", "1%", '[fraud]\nrate = "1%"\n\n[pos]\n'),
        ("seed = 2\n[pos]", "1%", 'seed = 2\nfraud.rate = "1%"\n[pos]\n'),
        ("fraud = {rate = 0, x = 1}", "1%", 'fraud = {rate = "1%", x = 1}'),
        ("fraud = {x = 1}", "1%", '[fraud]\nx = 1\nrate = "1%"\n'),
        ('a = """\nfraud.rate = 1"""\nfraud.rate = 2\n', None, 'a = """\nfraud.rate = 1"""\n'),
    ],
)
def test_one_key_is_changed_and_the_rest_is_left_as_written(before, value, after):
    assert edited(before, {"fraud.rate": value}) == after


def test_what_is_written_stays_a_value():
    changes = {"name": 'a"\nextends = "b', "traffic.answers": {"Type:a.b": "sale"}}
    assert parsed(edited("", changes)) == {
        "name": 'a"\nextends = "b',
        "traffic": {"answers": {"Type:a.b": "sale"}},
    }


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("seed = 1\nduration = 30d", [2]),
        ("seed = 1\nincidents = [\n", [2]),
        ('# seed = 1\nseed = -1\n\n[Network.Stand-In]\nlimit = "lots"', [2, 5]),
        (INCIDENT.format("visa", "1d") + INCIDENT.format("visa", "soon"), [8]),
        (INCIDENT.format("visa", "1d") + INCIDENT.format("visa", "99d"), [8]),
        (INCIDENT.format("visa", "1d") + INCIDENT.format("vasa", "1d"), [7]),
        ('seed = 1\n[[merchants]]\nname = "A"\nticket = "$5"', [2]),
        ('background = [\n{duration = "1s", rate = 1},\n{duration = "1s", rate = -1},\n]', [3]),
        ('traffic.scale = 2\nseed = 1\ntraffic.encoding = "cp1250"', [1, 3]),
        ('seed = 1\nextends = "nothing"', [2]),
    ],
)
def test_each_mistake_has_its_line(place, text, lines):
    with pytest.raises(InputError) as refusal:
        load(text, place)
    assert [mark.line for mark in marks(text, refusal.value.problems)] == lines


@pytest.mark.parametrize("name", built_in_scenarios())
def test_a_built_in_scenario_opens_as_itself(place, name):
    text = opening_text(f"built-in:{name}", place)
    assert load(text, place, BUILT_IN / f"{name}.toml") == load_scenario(name)


def test_a_run_opens_as_what_sets_it_apart(small_run):
    assert parsed(opening_text("run:small", Workspace.at(small_run.folder))) == {
        "name": "small",
        "duration": "7d",
        "population": {"cardholders": 1000},
        "fraud": {"rate": "2%"},
    }


@pytest.mark.parametrize(
    "line",
    [
        'fees.files = ["PATH"]',
        'Fees = {FILES = "PATH"}',
        '[traffic]\nFile = "PATH"',
        'traffic.file = "uploaded-logs/../../outside.toml"',
        'extends = "PATH"',
        'Extends = "../outside"',
        '[[changes]]\nstart = "1d"\nset = {fees.files = ["PATH"]}',
    ],
)
def test_the_text_cannot_name_a_file(place, tmp_path, line):
    (tmp_path / "outside.toml").touch()
    with pytest.raises(InputError, match=r"cannot be set here|not in the list|no longer|on a date"):
        load(line.replace("PATH", (tmp_path / "outside.toml").as_posix()), place)


def test_a_listed_file_keeps_the_files_that_it_names(place, tmp_path):
    (tmp_path / "outside.toml").write_text("seed = 7")
    (mine := Path("mine.toml")).write_text('extends = "../outside.toml"')
    assert load('extends = "../outside.toml"', place, mine).seed == 7
    assert load('extends = "mine"', place).seed == 7


def test_every_setting_that_holds_a_path_is_guarded():
    def holds_path(annotation):
        return annotation is Path or any(map(holds_path, get_args(annotation)))

    def paths(model, prefix=""):
        for key, field in model.keys_by_name().items():
            yield from [prefix + key] * holds_path(field.annotation)
            if inner := table_of(field.annotation):
                yield from paths(inner, f"{prefix}{key}.")

    assert set(paths(Scenario)) == set(FILE_KEYS)
