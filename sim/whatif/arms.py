"""The two sides of a comparison before they are run: which scenario, seed and saved run."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...core import formats
from ...core.errors import InputError
from ..scenario.differences import Data
from ..scenario.files import find_scenario, load_scenario
from ..scenario.schema import Scenario
from ..store.reader import SUMMARY, is_run
from ..store.run import Run
from ..store.versions import installed, made_with
from .measures import read_row
from .study import replicate

LONGEST_NAME = 50

Source = str | Path | Scenario | Run


@dataclass(frozen=True)
class Arm:
    """One side, and the saved run that it came from, if any."""

    name: str
    scenario: Scenario
    saved: Run | None


@dataclass(frozen=True)
class ArmRuns:
    """A side's runs, one a seed. If it `is_saved`, its one run is not made again."""

    arm: Arm
    scenarios: list[Scenario]
    is_saved: bool


def load_arms(a: Source, b: Source | None, both: Data, only_b: Data) -> list[Arm]:
    if b is None and not only_b:
        raise InputError(
            "There is nothing to compare with. Give a second scenario or run,"
            " or a change to try, as in --change fees.regulation=eu-caps."
        )
    if "seed" in map(str.lower, only_b):
        raise InputError("seed: both sides share their seeds. Add pairs of runs to see the noise.")
    first = _load(a, both)
    second = _load(a if b is None else b, {k: both[k] for k in both if k not in only_b} | only_b)
    if second.name == first.name and only_b:
        change = ", ".join(f"{key} = {value}" for key, value in only_b.items())
        if len(change) > LONGEST_NAME:
            change = formats.counted(len(only_b), "change")
        second = replace(second, name=f"{first.name} with {change}")
    if second.name == first.name and first.saved and second.saved:  # old/baseline, new/baseline
        first = replace(first, name=str(first.saved.folder))
        second = replace(second, name=str(second.saved.folder))
    return [first, second]


def plan_runs(arms: list[Arm], runs: int, seed: int | None) -> list[ArmRuns]:
    shared = _shared_seed(arms, runs, seed)
    plans = [_plan(arm, arm.scenario.seed if shared is None else shared, runs) for arm in arms]
    if all(plan.is_saved for plan in plans):
        return plans
    # Against a new run, one of other versions would pass off their differences as the change's.
    return [replace(plan, is_saved=False) if _is_outdated(plan.arm) else plan for plan in plans]


def _load(source: Source, overrides: Data) -> Arm:
    if isinstance(source, str | Path):
        folder = Path(source).expanduser()
        if is_run(folder) and find_scenario(source).parent == folder:
            source = Run(folder)
    if not isinstance(source, Run):
        scenario = load_scenario(source, None, overrides)
        return Arm(scenario.name, scenario, None)
    scenario = load_scenario(source.scenario, None, overrides)
    with source.reading(SUMMARY):
        read_row(source.summary, scenario)  # damage shows now, before anything is run
    return Arm(source.folder.resolve().name, scenario, source)


def _shared_seed(arms: list[Arm], runs: int, seed: int | None) -> int | None:
    """Both sides start from a saved run's seed, or else from A's. Two saved runs keep their own."""
    if seed is not None:
        return seed
    as_saved = [arm for arm in arms if arm.saved and arm.saved.scenario == arm.scenario]
    return None if len(as_saved) == 2 and runs == 1 else (as_saved or arms)[0].scenario.seed


def _plan(arm: Arm, seed: int, runs: int) -> ArmRuns:
    scenarios, saved = replicate(arm.scenario, seed, runs), arm.saved
    is_saved = saved is not None and scenarios == [saved.scenario]
    if saved and not is_saved and _has_own_model(saved):
        raise InputError(
            "was scored by a model of your own, which a run does not keep, so it cannot be"
            " run again. Compare it as it is, without --runs, --seed, --set or --change.",
            source=saved.folder,
        )
    return ArmRuns(arm, scenarios, is_saved)


def _is_outdated(arm: Arm) -> bool:
    """True of a saved run of other versions that can be made again."""
    if arm.saved is None or _has_own_model(arm.saved):
        return False
    return made_with(arm.saved.summary) != made_with(installed())


def _has_own_model(run: Run) -> bool:
    return run.summary["fraud"]["model"] == "own"
