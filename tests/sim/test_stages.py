"""A run is a line of stages, each of which depends only on the settings that it names."""

import random

import numpy as np

from fourparty import sim
from fourparty.core.settings import all_keys
from fourparty.sim.defence import build_detector
from fourparty.sim.simulation import Simulation
from fourparty.sim.stages import STAGES, WORLD
from fourparty.sim.store.tables import TABLES
from fourparty.sim.world import World

SMALL = {
    "duration": "3d",
    "population.cardholders": 300,
    "fraud.rate": "5%",
    "fraud.model": "rules",
}


def test_every_setting_is_read_before_the_report():
    read = tuple(f"{key}." for stage in STAGES[:-1] for key in stage.reads)
    unread = [key for key in all_keys(sim.Scenario) if not f"{key}.".startswith(read)]
    assert unread == ["format_version", "name", "description", "fraud"]  # "fraud" is only a table


def test_a_stage_is_handed_no_other_setting():
    changes = {"fraud.rate": "2%", "fraud.threshold": "50%", "pos.retries": 9}
    handed = WORLD.settings(sim.load_scenario(overrides=changes))
    assert (handed.fraud.rate, handed.fraud.threshold, handed.pos.retries) == (0.02, None, 1)


def test_a_run_advanced_in_any_steps_gives_the_same_tables(tmp_path):
    whole = sim.run(out=tmp_path / "whole", overrides=SMALL)
    scenario, folder, steps = whole.scenario, tmp_path / "steps", random.Random(1)
    world = World(scenario)
    folder.mkdir()
    with Simulation(scenario, world, build_detector(scenario, world), folder) as simulation:
        for _ in range(50):
            simulation.advance(steps.choice([0, 0.1, 60, 20_000]))
        stepped = simulation.finish()
    assert [name for name in TABLES if not stepped.table(name).equals(whole.table(name))] == []


def test_other_fees_change_the_books_and_nothing_before_them(tmp_path):
    prices = {
        "fees.regulation": "eu-caps",
        "rewards.earn_scale": "50%",
        "settlement.payout_days": 5,
    }
    usual, capped = (
        sim.run(out=tmp_path / name, overrides=SMALL | changes)
        for name, changes in (("usual", {}), ("capped", prices))
    )
    moved = [
        name for name in usual.payments if not usual.payments[name].equals(capped.payments[name])
    ]
    assert moved == ["rule", "interchange_micro", "merchant_fee_minor", "rewards_micro"]
    assert usual.table("holds").equals(capped.table("holds"))


def test_the_typed_reader_gives_back_what_the_table_holds(small_run):
    rows, table = small_run.read("payments"), small_run.payments
    choices = TABLES["payments"].columns["channel"].type.choices
    assert list(vars(rows)) == list(table)
    assert list(np.take(choices, rows.channel)) == list(table.channel)
    assert list(rows.decision < 0) == list(table.decision.isna())
    assert rows.time[0] == table.time[0].timestamp()
