"""Whatever is missing from a run folder, its reader is told which file and what to do."""

import json
import shutil

import pytest

from fourparty import sim
from fourparty.core.errors import InputError
from fourparty.sim.report import write_report


@pytest.fixture
def folder(small_run, tmp_path):
    return shutil.copytree(small_run.folder, tmp_path / "run")


@pytest.mark.parametrize("key", ["seed", "latency.p99_ms", "fraud.losses.total"])
def test_a_figure_that_is_gone_is_named(folder, key):
    summary = table = json.loads((folder / "summary.json").read_bytes())
    *tables, name = key.split(".")
    for inner in tables:
        table = table[inner]
    del table[name]
    (folder / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
    with pytest.raises(
        InputError, match=f'summary.json: is damaged: it has no "{name}". Make the run again'
    ):
        write_report(sim.Run(folder))


def test_a_column_that_is_gone_is_named(folder, small_run):
    small_run.table("timeline").drop(columns="failed").to_parquet(folder / "timeline.parquet")
    with pytest.raises(InputError, match=r'timeline\.parquet: is damaged: it has no "failed"'):
        write_report(sim.Run(folder))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "",
        lambda text: text.partition("[issuer]")[0],
        lambda text: text.replace("seed = 1", "seed = 2"),
    ],
    ids=["empty", "cut short", "edited"],
)
def test_a_changed_scenario_is_not_taken_for_the_runs(folder, small_run, tmp_path, change):
    path = folder / "scenario.toml"
    path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match="is not the one that this run was made from"):
        sim.compare(folder, small_run, out=tmp_path / "comparison")


def test_an_unreadable_or_missing_scenario_is_named(folder, small_run, tmp_path):
    (folder / "scenario.toml").write_text('name = "sm', encoding="utf-8")
    with pytest.raises(InputError, match=r"scenario\.toml: is damaged"):
        sim.compare(folder, small_run, out=tmp_path / "comparison")
    (folder / "scenario.toml").unlink()
    with pytest.raises(InputError, match=r"scenario\.toml: is missing"):
        sim.compare(folder, small_run, out=tmp_path / "comparison")
